"""The checks of a data set's settings, and what those settings look like in dataset.json."""

from __future__ import annotations

import dataclasses
import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from skyvale.core.errors import reason_of
from skyvale.core.files import existing_file, suffix_of
from skyvale.core.settings import Check, Settings, digest_of, name_text, one_of, span
from skyvale.formats.godot.loading import SKY_SUFFIXES
from skyvale.scene.biome import Biome
from skyvale.scene.biomes import BIOMES
from skyvale.scene.motion import calendar_date
from skyvale.scene.terrain import Terrain
from skyvale.scene.trajectory import Trajectory
from skyvale.scene.weather import WEATHER_NAMES, Weather
from skyvale.world.landscape import LAND_NAMES

SUMMER, FAIR = "summer", "fair"  # A scene without a season, and one without a weather.
OUTPUTS = (
    *("next_rgb", "depth", "normal", "labels", "instances", "flow"),
    *("distance", "backward_flow", "occlusion"),
)


def low_and_high(low: float, high: float) -> Check:
    def check(value: Any) -> Any:
        try:
            return span(low, high)(value)
        except ValueError:
            wanted = f"a number from {low:g} to {high:g}, or a lower and a higher one"
            raise ValueError(wanted) from None

    return check


def list_of(each: Check, least: int = 1) -> Check:
    """One value, a list of them, or their names with commas between."""

    def check(value: Any) -> tuple[Any, ...]:
        if isinstance(value, str):
            value = [part.strip() for part in value.split(",") if part.strip()]
        values = value if isinstance(value, list | tuple) else [value]
        if len(values) < least:
            raise ValueError("one value, or a list of some")
        return tuple(map(each, values))

    return check


def land(value: Any) -> str | Path | Terrain:
    if isinstance(value, str | os.PathLike) and Path(value).suffix:
        return existing_file(value)
    return value if isinstance(value, Terrain) else one_of(*LAND_NAMES)(value)


def biome(value: Any) -> str | Biome:
    return value if isinstance(value, Biome) else one_of(*BIOMES)(value)


def weather(value: Any) -> str | Weather:
    return value if isinstance(value, Weather) else one_of(FAIR, *WEATHER_NAMES)(value)


def date(value: Any) -> str:
    return SUMMER if isinstance(value, str) and value == SUMMER else str(calendar_date(value))


def path(value: Any) -> str | Trajectory:
    return value if isinstance(value, Trajectory) else one_of("walk", "drive", "fly")(value)


def models(value: Any) -> dict[str, tuple[Path, ...]]:
    wanted = 'files by their label, like {"drone": ["quad.glb"]}'
    if not isinstance(value, Mapping):
        raise ValueError(wanted)
    listed = {name_text(k): v if isinstance(v, list | tuple) else [v] for k, v in value.items()}
    if not all(listed.values()):
        raise ValueError(wanted)
    return {label: tuple(map(existing_file, listed[label])) for label in sorted(listed)}


def skies(value: Any) -> tuple[Path, ...]:
    if isinstance(value, list | tuple) and value:
        return tuple(map(existing_file, value))
    if not isinstance(value, str | os.PathLike):
        raise ValueError("a folder of skies, or a list of their files")
    try:
        files = sorted(file for file in Path(value).iterdir() if not file.name.startswith("."))
    except OSError as error:
        raise ValueError(f"a folder that can be read ({reason_of(error)})") from None
    if not (files := [file for file in files if suffix_of(file) in SKY_SUFFIXES]):
        raise ValueError(f"a folder with files that end in {', '.join(SKY_SUFFIXES)}")
    return tuple(map(existing_file, files))


def described(settings: Any) -> dict[str, Any]:
    """For JSON. Equal settings give the same, wherever their files lie."""
    return {
        each.name: _plain(getattr(settings, each.name)) for each in dataclasses.fields(settings)
    }


def _plain(value: Any) -> Any:
    if isinstance(value, Settings):
        return f"{type(value).__name__} {digest_of(value)[:12]}"
    if isinstance(value, Path):
        with existing_file(value).open("rb") as file:
            return f"{value.name} {hashlib.file_digest(file, 'sha256').hexdigest()[:12]}"
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return getattr(value, "__qualname__", type(value).__name__) if callable(value) else value
