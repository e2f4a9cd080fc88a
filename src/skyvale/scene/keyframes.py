"""Numbers of a scene that change with time, each named by its path."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError, brief
from skyvale.core.settings import checked_argument, number
from skyvale.scene.color import Color
from skyvale.scene.motion import calendar_date

Track = tuple[tuple[float, Any], ...]  # Pairs of seconds and a value, in order of time.
Keyframes = dict[str, Any]

DATE = "date"
_UNIFORMS = "environment.sky.material."


def checked_keyframes(value: Any) -> dict[str, Track]:
    """The check of `Scene.keyframes`. Whether a path leads anywhere shows only in a scene."""
    if not isinstance(value, Mapping) or not all(isinstance(path, str) for path in value):
        raise ValueError('a dictionary like {"weather.rain": [(0, 0.0), (10, 8.0)]}')
    return {path: checked_track(path, keys) for path, keys in value.items()}


def checked_track(path: str, keys: Any) -> Track:
    name = f"the keyframes of '{path}'"
    rows = keys.tolist() if isinstance(keys, np.ndarray) else keys
    pairs = rows if isinstance(rows, list | tuple) else ()
    if not pairs or not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        raise SkyvaleError(
            f"{name} must be pairs of seconds and a value, like [[0, 0.0], [10, 8.0]], "
            f"not {brief(keys)}"
        )
    times = [checked_argument(f"a time in {name}", number(), time) for time, _ in pairs]
    if any(first >= second for first, second in itertools.pairwise(times)):
        raise SkyvaleError(f"{name} must be in order of time, with no two at the same time")
    check = calendar_date if path == DATE else _numbers
    values = (checked_argument(f"a value in {name}", check, value) for _, value in pairs)
    return tuple(zip(times, values, strict=True))


def full_path(path: str) -> str:
    """A path as Python spells it. A scene file has shorter names for some parts."""
    first, _, rest = path.partition(".")
    if first == "sky" and rest:
        return _UNIFORMS + rest.removeprefix("parameters.")
    return path


def without_keys(keyframes: Keyframes, *paths: str) -> Keyframes:
    """Without the tracks of these paths and of all under them, for what now sets them instead."""
    starts = tuple(f"{full_path(path)}." for path in paths)
    return {p: keys for p, keys in keyframes.items() if not f"{full_path(p)}.".startswith(starts)}


def _numbers(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(map(_numbers, value))
    if isinstance(value, bool) or not isinstance(value, int | float | Color):
        raise ValueError("a number, a list of numbers or a colour")
    return value
