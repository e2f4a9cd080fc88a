"""The instants at which a world is drawn for a frame, and where things are at each."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from skyvale.core.rotations import matrices_between
from skyvale.core.settings import checked_argument, instance_of, number, with_arrays
from skyvale.gpu import Commands
from skyvale.gpu.scratch import Size
from skyvale.render.frame.eye import Share, Shot
from skyvale.render.frame.history import Turn, can_gather, without_history
from skyvale.render.frame.moment import Moment, Stance, moved_since, scaled_moment
from skyvale.render.frame.options import Options
from skyvale.render.frame.world import World
from skyvale.scene.camera import Camera, camera_between
from skyvale.scene.rig import mounted_on
from skyvale.scene.scene import Scene
from skyvale.world.animation import camera_at, scene_at

LEAD_IN_S = 1 / 60  # Over which a frame's motion is measured, if it has no earlier one.
_POSE_KEYS = "camera.position", "camera.target", "camera.up"
_INSTANTS = {"low": 1, "medium": 3, "high": 7}


class Taking(NamedTuple):
    """A picture from the scene's camera, or from one that is `mounted` on that."""

    mounted: Camera | None
    size: Size


class Exposure:
    """A frame at `time`. Offsets are seconds from that.

    The scene's camera follows its path, if it has one. Otherwise it moves evenly from where it was
    at `previous`, and on at that rate, and so do the meshes.
    """

    def __init__(self, scene: Scene, time: float, previous: Moment, options: Options) -> None:
        self._scene, self._time, self._previous, self._options = scene, time, previous, options
        self._interval = time - previous.time
        self._per_interval = 1 / self._interval if self._interval else 0.0
        self.body = camera_at(scene, time * options.time_scale)
        self._bodies = {0.0: self.body}

    @classmethod
    def of(
        cls,
        scene: Scene,
        time: float,
        options: Options,
        previous: Moment | None = None,
        lead_in: float = LEAD_IN_S,
    ) -> Exposure:
        """It checks a user's arguments. By default `previous` is `lead_in` seconds earlier."""
        scene = checked_argument("scene", instance_of(Scene), scene)
        time = checked_argument("time", number(), time)
        earlier, scale = time - lead_in, options.time_scale
        if previous is None:
            previous = Moment(camera_at(scene, earlier * scale), earlier)
        else:
            previous = scaled_moment(previous, scale)
        return cls(scene, time, previous, options)

    def instants(
        self, takings: Sequence[Taking], turn: Turn | None
    ) -> tuple[Options, list[tuple[float, list[Shot]]]]:
        """The options to draw with, and each offset with its shots.

        The last offset is 0. It has a shot for each of `takings`, or else the scene's camera's.
        """
        options = self._options
        instants = self._shots(takings or [Taking(None, options.size)])
        shots = instants[-1][1]
        if turn and can_gather(self.body, options):
            return options, [(0.0, [shots[0]._replace(turn=turn)])]
        options = without_history(options, in_run=turn is not None)
        if any(shot.share for shot in shots):  # Blur needs the motion that flow does.
            options = options.replace(outputs=dict.fromkeys((*options.outputs, "flow")))
        return options, instants

    def _shots(self, takings: Sequence[Taking]) -> list[tuple[float, list[Shot]]]:
        found: dict[float, list[Shot]] = {}
        for slot, taking in enumerate(takings):
            for share in self._shares(taking.mounted, slot):
                offset = share.time if share else 0.0
                now, earlier = self.body_at(offset), self._earlier_body(offset)
                shot = Shot(
                    _seen_by(now, taking.mounted),
                    taking.size,
                    _seen_by(earlier, taking.mounted),
                    share,
                )
                found.setdefault(offset, []).append(shot)
        return sorted(found.items(), key=lambda pair: (pair[0] == 0, pair[0]))

    def body_at(self, offset: float) -> Camera:
        if offset not in self._bodies:
            self._bodies[offset] = self._moved_body(offset)
        return self._bodies[offset]

    def _moved_body(self, offset: float) -> Camera:
        if self._scene.camera_path or self._scene.keyframes.keys() & _POSE_KEYS:
            return camera_at(self._scene, (self._time + offset) * self._options.time_scale)
        return camera_between(self._previous.camera, self.body, 1 + offset * self._per_interval)

    def world(self, commands: Commands, options: Options, offset: float) -> World:
        """The scene at `offset`. Its motion is measured over as long as the frame's."""
        scene, previous, share = self._scene, self._previous, offset * self._per_interval
        if offset:
            meshes, stances = list(scene.meshes), []
            for index, was in moved_since(previous, meshes).items():
                now = Stance.of(meshes[index])
                meshes[index] = with_arrays(now.mesh, **_between(was, now, 1 + share))
                stances.append(now._replace(mesh=meshes[index], **_between(was, now, share)))
            scene, transforms = scene.replace(meshes=meshes), tuple(x[:2] for x in stances)
            camera, time = self._earlier_body(offset), previous.time + offset
            previous = Moment(camera, time, transforms, stances=tuple(stances))
        time = self._time + offset
        scene, viewpoint = scene_at(scene, time * options.time_scale), self.body_at(offset).position
        return World(commands, options, scene, time, viewpoint, previous)

    def _earlier_body(self, offset: float) -> Camera:
        return self.body_at(offset - self._interval) if offset else self._previous.camera

    def _shares(self, mounted: Camera | None, slot: int) -> list[Share | None]:
        shutter = (mounted or self.body).shutter
        if shutter is None or not (whole := shutter.seconds + abs(shutter.readout)):
            return [None]
        count = shutter.instants or _INSTANTS[self._options.quality]
        seconds = whole / count
        steps = range(-(count // 2), count // 2 + 1)
        borders = [step - 0.5 for step in (*steps, steps.stop)]
        cameras = [_seen_by(self.body_at(each * seconds), mounted) for each in borders]
        outputs = self._options.outputs
        return [
            Share(
                step * seconds, seconds, ends, self._per_interval, step == steps[0], slot, outputs
            )
            for step, ends in zip(steps, itertools.pairwise(cameras), strict=True)
        ]


def _seen_by(body: Camera, mounted: Camera | None) -> Camera:
    return mounted_on(body, mounted) if mounted else body


def _between(was: Stance, now: Stance, share: float) -> dict[str, Any]:
    """The arrays that have moved. One that has changed its length stays as it is `now`."""
    arrays: dict[str, Any] = {}
    for name in ("transform", "instances", "vertices"):
        first, last = getattr(was, name), getattr(now, name)
        if first is last or first is None or last is None or first.shape != last.shape:
            continue
        if name == "vertices":
            arrays[name] = (first + share * (last - first)).astype(last.dtype)
        else:
            arrays[name] = matrices_between(first, last, share)
    return arrays
