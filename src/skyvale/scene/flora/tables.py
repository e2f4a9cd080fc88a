"""What the tables of species share."""

from __future__ import annotations

from typing import Any

from skyvale.scene.species import Growth

LOW_PLANT: dict[str, Any] = {"label": "shrub", "gloss": 0.35, "shade": 0.0}


def forms(
    habit: str, names: str, rows: list[tuple[Any, ...]], **shared: Any
) -> tuple[Growth, ...]:
    """A form for each row, whose columns are the settings in `names`."""
    return tuple(
        Growth(habit, **shared, **dict(zip(names.split(), row, strict=True))) for row in rows
    )
