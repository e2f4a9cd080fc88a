"""What the tables of species share."""

from __future__ import annotations

from typing import Any

from skyvale.scene.species import Growth


def low_plant(gloss: float = 0.35) -> dict[str, Any]:
    """The settings of a species that is too low to shade out the grass."""
    return {"label": "shrub", "gloss": gloss, "shade": 0.0}


def forms(habit: str, names: str, rows: list[tuple[Any, ...]], **shared: Any) -> tuple[Growth, ...]:
    """A form for each row, whose columns are the settings in `names`."""
    return tuple(
        Growth(habit, **shared, **dict(zip(names.split(), row, strict=True))) for row in rows
    )
