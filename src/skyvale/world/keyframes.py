"""Setting a scene's keyed numbers for one moment, on copies of the parts that hold them."""

from __future__ import annotations

import bisect
import dataclasses
import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError, near_miss
from skyvale.core.settings import Array, Settings, check_of, checked_argument
from skyvale.scene.camera import Lens
from skyvale.scene.color import Color
from skyvale.scene.environment import Adjustments, Fog, Glow
from skyvale.scene.haze import Haze
from skyvale.scene.keyframes import DATE, Track, checked_keyframes, full_path
from skyvale.scene.scene import Scene
from skyvale.scene.season import Season
from skyvale.scene.sky import ShaderMaterial
from skyvale.scene.weather import Weather
from skyvale.scene.wind import Wind

# Parts that a scene may lack, and gets when one of their numbers is keyed.
_SUPPLIED: dict[str, Callable[[], Settings]] = {
    "weather": Weather,
    "season": Season,
    "haze": Haze,
    "fog": Fog,
    "glow": Glow,
    "adjustments": Adjustments,
    "lens": Lens,
}
_NOT_KEYED = ("camera_path", "keyframes")


class _Slot(NamedTuple):
    """Where a path ends. `stored` checks a key's value, and `put` gives the changed scene."""

    stored: Callable[[Any], Any]
    put: Callable[[Any], Any]


def tracks_of(scene: Scene) -> dict[str, Track]:
    """By their full paths. They are checked again, for what was added since they were assigned."""
    tracks = checked_argument("Scene.keyframes", checked_keyframes, scene.keyframes)
    return {full_path(path): track for path, track in tracks.items()}


def with_keys(scene: Scene, tracks: dict[str, Track], time: float) -> Scene:
    """A scene with the values that `tracks` have at `time`. The date is left to the caller."""
    own = scene.wind
    for path, track in tracks.items():
        if path != DATE:
            slot = _slot(scene, path)
            (first, second), share = keys_round(track, time)
            scene = slot.put(_between(path, slot.stored(first), slot.stored(second), share))
    if any(path.startswith("wind.") for path in tracks):
        _keep_air_moving(scene.wind, own, tracks, time)
    return scene


def check_track(scene: Scene, path: str, track: Track) -> None:
    """Refuse a path that leads to no number of this scene, or a value that it cannot have."""
    if path != DATE:
        slot = _slot(scene, full_path(path))
        for _, value in track:
            slot.stored(value)


def keys_round(track: Track, time: float) -> tuple[tuple[Any, Any], float]:
    """The values before and after a time, and the share of the way between them."""
    after = bisect.bisect(track, time, key=lambda key: key[0])
    (start, first), (end, second) = track[max(after - 1, 0)], track[min(after, len(track) - 1)]
    return (first, second), (time - start) / (end - start) if end > start else 0.0


def _between(path: str, first: Any, second: Any, share: float) -> Any:
    if share == 0.0 or first == second:
        return first
    if path == "weather.visibility":  # From 10 km to 100 m, it is 1 km half way.
        return first * (second / first) ** share
    if path == "wind.direction":
        start, end = _headings([first, second])
        return math.cos(turn := start + share * (end - start)), math.sin(turn)
    low, high = np.array(first), np.array(second)
    if low.shape != high.shape:
        raise SkyvaleError(f"the keyframes of '{path}' must all hold equally many numbers")
    mixed = np.clip(low + share * (high - low), np.minimum(low, high), np.maximum(low, high))
    return (mixed.round().astype(low.dtype) if low.dtype.kind in "iu" else mixed).tolist()


def _headings(directions: Any) -> Array:
    """Radians, each within half a turn of the one before."""
    x, z = np.transpose(directions)
    return np.asarray(np.unwrap(np.arctan2(z, x)))


@functools.cache
def _quadrature() -> tuple[Array, Array]:
    """Gauss and Legendre's nodes from -1 to 1, and their weights. Twelve follow any turn."""
    return np.polynomial.legendre.leggauss(12)


def _keep_air_moving(wind: Wind, own: Wind, tracks: dict[str, Track], time: float) -> None:
    """The air is where all the winds so far have taken it, not where this one would have."""
    keyed = {name: tracks.get(f"wind.{name}") for name in vars(own)}
    low, high = sorted((0.0, time))
    bends = {at for track in keyed.values() for at, _ in track or () if low < at < high}
    ends = np.array([low, *sorted(bends), high])
    halves = np.diff(ends)[:, None] / 2
    nodes, weights = _quadrature()
    times = (ends[:-1, None] + halves * (1 + nodes)).ravel()
    seconds = (math.copysign(1.0, time) * halves * weights).ravel()

    def course(name: str, numbers: Callable[[Any], Any] = np.asarray) -> Array:
        at, values = zip(*keyed[name] or [(0.0, getattr(own, name))], strict=True)
        return np.asarray(np.interp(times, at, numbers(values)))

    blown = complex(seconds @ (course("speed") * np.exp(1j * course("direction", _headings))))
    fronts = float(seconds @ (course("front_speed") / course("wavelength")))
    x, z = np.subtract(wind.blown(time), wind.offset)
    wind.offset = wind.offset[0] + blown.real - x, wind.offset[1] + blown.imag - z
    wind.phase += fronts - time * wind.front_speed / wind.wavelength


def _slot(scene: Scene, path: str) -> _Slot:
    try:
        names = path.split(".")
        if names[0] in _NOT_KEYED:
            raise SkyvaleError("it moves the scene itself")
        return _slot_in(scene, names)
    except SkyvaleError as error:
        raise SkyvaleError(f"'{path}' cannot be keyed: {error}") from None


def _slot_in(part: Any, names: list[str]) -> _Slot:
    name, *rest = names
    if isinstance(part, ShaderMaterial) and not rest:
        return _uniform_slot(part, name)
    if isinstance(part, list | tuple) and all(isinstance(each, Settings) for each in part):
        if not (name.isdecimal() and int(name) < len(part) and rest):
            raise SkyvaleError(
                f"name one of the {len(part)} in the list by its number from 0, and then a setting"
            )
        index = int(name)
        inner = _slot_in(part[index], rest)
        return _Slot(inner.stored, lambda v: [*part[:index], inner.put(v), *part[index + 1 :]])
    if not isinstance(part, Settings) or isinstance(part, ShaderMaterial):
        raise SkyvaleError(f"what comes before '{name}' has no parts; key it as a whole")
    known = [field.name for field in dataclasses.fields(part) if "check" in field.metadata]  # type: ignore[arg-type]
    if name not in known:
        hint = near_miss(name, [*known, DATE, "sky"] if isinstance(part, Scene) else known)
        raise SkyvaleError(f"{type(part).__name__} has no setting '{name}'{hint}")
    if not rest:
        return _setting_slot(part, name)
    held = getattr(part, name)
    if held is None and name not in _SUPPLIED:
        raise SkyvaleError(f"the scene has no {name}")
    inner = _slot_in(_SUPPLIED[name]() if held is None else held, rest)
    return _Slot(inner.stored, lambda value: part.replace(**{name: inner.put(value)}))


def _setting_slot(part: Settings, name: str) -> _Slot:
    held, spelled = getattr(part, name), f"{type(part).__name__}.{name}"
    if isinstance(held, Settings) or name in _SUPPLIED:
        raise SkyvaleError("it is not a number; key the numbers in it")
    if isinstance(held, str | bool | list | np.ndarray):
        raise SkyvaleError("it is not a number, a vector or a colour")

    def stored(value: Any) -> Any:
        return checked_argument(f"a keyframe of {spelled}", check_of(type(part), name), value)

    return _Slot(stored, lambda value: part.replace(**{name: value}))


def _uniform_slot(material: ShaderMaterial, name: str) -> _Slot:
    uniform = material.uniform(name)
    if uniform.sampling or uniform.scalar == "bool":
        raise SkyvaleError(f"a {uniform.type} is not a number, a vector or a colour")

    def put(value: Any) -> ShaderMaterial:
        twin = material.replace()
        twin.set_shader_parameter(name, value)
        twin._keyed = material._keyed | {name}
        return twin

    def stored(value: Any) -> Any:
        twin = put(value)
        kept = twin.get_shader_parameter(name)
        if uniform.length and any(isinstance(each, Color) for each in kept):
            flat = np.reshape(twin.uniform_values()[name], (uniform.length, -1))
            return flat.tolist()
        return twin.uniform_values()[name] if isinstance(kept, Color) else kept

    return _Slot(stored, put)
