"""A scene at one moment: its camera on its path, its lights at their hour, its keyed numbers."""

from __future__ import annotations

import bisect
import datetime
import math
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleWarning
from skyvale.core.settings import Array, checked_argument, instance_of, number
from skyvale.scene.camera import Camera, posed
from skyvale.scene.keyframes import DATE, Track, without_keys
from skyvale.scene.motion import CameraKey, CameraPath
from skyvale.scene.scene import Scene
from skyvale.scene.trajectory import Trajectory, pose_at
from skyvale.sky.almanac import set_time_of_day, supply_sun
from skyvale.world.carrying import carried
from skyvale.world.keyframes import keys_round, tracks_of, with_keys
from skyvale.world.seasons import day_in_year, let_snow_lie, season_on, set_date

# Points spread evenly over a disc of radius 1 (Vogel 1979).
_DISC = np.sqrt((np.arange(32) + 0.5) / 32) * np.exp(2.39996323j * np.arange(32))
_DISC -= _DISC.mean()
_WIDEST_FOOTPRINT_M = 200.0
_NO_LENS = (
    "the camera path's focus_distance does nothing, since the camera has no lens; "
    "give it one with an f_number"
)


def scene_at(scene: Scene, time: float) -> Scene:
    """`scene` as it is drawn at `time` seconds, with nothing left in it that moves it.

    `scene` is not changed, and shares all that does not move with the result.
    """
    checked_argument("scene", instance_of(Scene), scene)
    time = checked_argument("time", number(), time)
    if scene.camera_path is None and scene.hours is None and not scene.keyframes:
        return carried(scene, time)
    tracks = tracks_of(scene)
    day = _day_at(tracks[DATE], time) if DATE in tracks else None
    scene = scene.replace(keyframes={})
    if day is not None:  # First, so that a keyed number of the season holds.
        scene.season = season_on(scene, day_in_year(day))
        let_snow_lie(scene)
    scene = with_keys(scene, tracks, time)
    still = scene.replace(camera=camera_at(scene, time), camera_path=None, hours=None)
    hours = scene.hours
    if day is not None:
        _place_between_days(still, day, hours.at(time) if hours else None)
    elif hours is not None:
        where = hours.date, hours.latitude, hours.north
        _place_heavens(still, lambda: set_time_of_day(still, hours.at(time), *where))
    return carried(still, time)


def duration_of(scene: Scene) -> float:
    """The seconds until the camera's path, the hours, the keyframes and the routes have ended."""
    path, hours = scene.camera_path, scene.hours
    running = hours.seconds if hours and hours.end is not None else 0.0
    keyed = (track[-1][0] for track in tracks_of(scene).values())
    routes = (mesh.route.seconds for mesh in scene.meshes if mesh.route)
    if isinstance(path, Trajectory):
        return max(running, float(path.times[-1]), *keyed, *routes)
    return max(running, path.keys[-1].time if path else 0.0, *keyed, *routes)


def camera_at(scene: Scene, time: float) -> Camera:
    """The scene's camera, moved along its path if it has one, and with its keyed numbers."""
    if scene.keyframes:
        tracks = {p: track for p, track in tracks_of(scene).items() if p.startswith("camera.")}
        scene = with_keys(scene, tracks, time)
    if scene.camera_path is None:
        return scene.camera
    if isinstance(scene.camera_path, Trajectory):
        return posed(scene.camera, *pose_at(scene.camera_path, time))
    path, camera = scene.camera_path, scene.camera.replace()
    camera.position = _position(scene, path, time)
    if keys := _keys_near(path, "target", time):
        targets = np.array([key.target for key in keys])
        if path.above_ground:
            targets[:, 1] += scene.ground_at(targets[:, 0], targets[:, 2])
        # By its nearness, a target weighs as much as it turns the view, so pans are even.
        distances = np.linalg.norm(targets - [_position(scene, path, k.time) for k in keys], axis=1)
        camera.target = _spline(path, keys, targets, time, 1 / np.maximum(distances, 1e-6))
    if keys := _keys_near(path, "roll", time):
        roll = np.radians(_spline(path, keys, np.array([[key.roll] for key in keys]), time)[0])
        camera.up = np.array([np.sin(roll), np.cos(roll), 0.0]) @ camera.axes()
    if keys := _keys_near(path, "fov", time):
        camera.fov = _spline(path, keys, np.array([[key.fov] for key in keys]), time)[0]
    if (keys := _keys_near(path, "focus_distance", time)) and camera.lens is None:
        warnings.warn(_NO_LENS, SkyvaleWarning, stacklevel=1)  # From one place, so it shows once.
    elif keys and camera.lens:
        dioptres = 1 / np.array([[key.focus_distance] for key in keys])  # As a focus ring turns.
        focus = 1 / _spline(path, keys, dioptres, time)[0]
        camera.lens = camera.lens.replace(focus_distance=focus, focus_pixel=None)
    return camera


def with_camera(scene: Scene, camera: Camera) -> Scene:
    """A copy that has this camera at all times: no path or keyframe moves it."""
    keyframes = without_keys(scene.keyframes, "camera")
    return scene.replace(camera=camera, camera_path=None, keyframes=keyframes)


def _position(scene: Scene, path: CameraPath, time: float) -> Any:
    keys = _keys_near(path, "position", time)
    if not keys:
        return scene.camera.position
    x, y, z = _spline(path, keys, np.array([key.position for key in keys]), time)
    if path.above_ground:  # The higher the camera, the larger the bumps that it ignores.
        footprint = _DISC * min(abs(y), _WIDEST_FOOTPRINT_M)
        y += scene.ground_at(x + footprint.real, z + footprint.imag).mean()
    return x, y, z


def _keys_near(path: CameraPath, name: str, time: float) -> list[CameraKey]:
    """Of the keys that set `name`, up to two on each side of `time`."""
    keys, split = path.keys, bisect.bisect(path.keys, time, key=lambda key: key.time)
    found = []
    for indices in (range(split - 1, -1, -1), range(split, len(keys))):
        setters = (index for index in indices if getattr(keys[index], name) is not None)
        found += [index for _, index in zip(range(2), setters, strict=False)]
    return [keys[index] for index in sorted(found)]


def _spline(
    path: CameraPath,
    keys: list[CameraKey],
    values: Array,
    time: float,
    weights: Array | None = None,
) -> Any:
    """A rational Hermite curve through a row of `values` for each key. Its velocity never jumps."""
    times = np.array([key.time for key in keys])
    if not times[0] < time < times[-1]:
        return values[0 if time <= times[0] else -1]
    weight = np.ones(len(keys)) if weights is None else weights

    def velocity(at: int) -> Any:
        chords = [
            (values[other] - values[at]) / (times[other] - times[at]) * weight[other] / weight[at]
            for other in (at - 1, at + 1)
            if 0 <= other < len(keys)
        ]
        if len(chords) == 1:
            return chords[0] * (not path.ease)
        # Capped by the slower side, so that it overshoots no key (Fritsch and Carlson 1980).
        most = 3 * np.abs(chords).min(axis=0) * (chords[0] * chords[1] > 0)
        return np.clip((chords[0] + chords[1]) / 2, -most, most)

    end = int(np.searchsorted(times, time))
    start, span = end - 1, times[end] - times[end - 1]
    t = (time - times[start]) / span
    share = t * t * (3 - 2 * t)
    moved = share * weight[end] * (values[end] - values[start]) + span * t * (1 - t) * (
        (1 - t) * weight[start] * velocity(start) - t * weight[end] * velocity(end)
    )
    return values[start] + moved / ((1 - share) * weight[start] + share * weight[end])


def _day_at(dates: Track, time: float) -> float:
    """As `date.toordinal` counts, with a fraction."""
    (first, second), share = keys_round(dates, time)
    return float(first.toordinal() + share * (second - first).days)


def _place_between_days(scene: Scene, day: float, hour: float | None) -> None:
    """The lights move evenly from their places on one day to those on the next."""
    season, later = scene.season, scene.replace()
    for each, date in (scene, math.floor(day)), (later, math.ceil(day)):
        _place_heavens(each, partial(set_date, each, datetime.date.fromordinal(date), hour))
    for light, then in zip(scene.suns, later.suns, strict=False):
        moved = np.subtract(then.direction, light.direction)
        light.direction = (light.direction + day % 1 * moved).tolist()
    scene.season = season


def _place_heavens(scene: Scene, place: Callable[[], None]) -> None:
    """Call `place`, which is like `set_time_of_day`, on copies of what it changes."""
    scene.lights = [*(light.replace() for light in scene.world_lights()), *scene.lamps]
    supply_sun(scene)
    environment, sky = scene.environment, scene.environment.sky
    material = sky and sky.material and sky.material.replace()
    if sky and material:
        scene.environment = environment.replace(sky=sky.replace(material=material))
    revision = material and material.revision
    place()
    if revision == (material and material.revision):
        scene.environment = environment  # A renderer knows this material already.
