"""The air between the camera and far things."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from skyvale.core.settings import Settings, Vector3, number, optional, setting, vector


def _distances(value: Any) -> Any:
    distances = vector(3)(value)
    if min(distances) <= 0.0:
        raise ValueError("3 numbers above 0")
    return distances


@dataclass(eq=False)
class Haze(Settings):
    """Air that fades far things into the sky.

    At `base_height`, red, green and blue light each fall to 1/e over `distance` metres. The air
    thins by a factor of e with every `scale_height` metres above that.

    With a `mist_distance`, white mist lies there too, in drifting banks, and thins by
    `mist_height` in the same way. The sun lights it directly, so it shows shafts.
    """

    distance: Vector3 = setting(_distances, (18000.0, 16000.0, 13000.0))
    scale_height: float = setting(number(0.0, above=True), 1200.0)
    base_height: float = setting(number(), 0.0)
    mist_distance: float | None = setting(optional(number(0.0, above=True)), None)
    mist_height: float = setting(number(0.0, above=True), 50.0)
