"""Cameras that the rasteriser cannot draw itself, put together from pinhole faces.

Each face is a whole picture up to its linear light, at one instant. The lens and post-processing
then see the mosaic once, so exposure and bloom have no seams.
"""

from __future__ import annotations

import functools
import math

import numpy as np

from skyvale.gpu import Commands, Scope, uniform_of
from skyvale.render.frame.drawing import Recording
from skyvale.render.frame.eye import Eye, Role, Share, Shot, Targets
from skyvale.render.frame.optics import Optics, rays_through
from skyvale.render.frame.world import World
from skyvale.render.sensors.aovs import AOVS
from skyvale.render.sensors.mosaic.layout import (
    OVERLAP,
    Face,
    lens_faces,
    parallel_face,
    pinhole_face,
)
from skyvale.render.sensors.mosaic.stages import FOLDER, Adding, Assembled, Canvas, Emptying
from skyvale.scene.camera import Camera, Shutter, calibrated
from skyvale.scene.origin import ZERO, relative_to
from skyvale.scene.scene import Scene

_DENSITY = {"low": 1.0, "medium": 1.0, "high": 1.5}
_MOST_TAPS = {"low": 16.0, "medium": 24.0, "high": 32.0}  # Along a streak, for each instant.
_SOUGHT_M = np.geomspace(0.5, 3e4, 256)
_MARGIN = 0.02  # Of a face's longer side: room for what moves into the picture.


class MosaicPlanner:
    """It keeps the layouts of recent lenses."""

    def __init__(self, commands: Commands, targets: Targets) -> None:
        self._targets = targets

        @functools.lru_cache(32)
        def faces_of(optics: Optics, density: float) -> tuple[Face, ...]:
            return lens_faces(
                optics, density, lambda x: rays_through(commands, optics, x)[..., 1, :]
            )

        self._faces_of = faces_of

    def plan(self, world: World, shot: Shot) -> Mosaic | None:
        """None for a pinhole that sees one instant."""
        camera = shot.camera
        earlier_is_plain = shot.earlier.is_pinhole or "flow" not in world.options.outputs
        if camera.is_pinhole and earlier_is_plain and shot.share is None:
            return None
        optics = Optics.of(camera, shot.size, ZERO)._replace(
            position=ZERO, right=(1, 0, 0), down=(0, 1, 0), forward=(0, 0, 1), near=1.0
        )
        if shot.window:
            whole = Optics.of(camera, shot.window[0], ZERO)
            x, y = np.subtract(whole.centre, shot.window[1]).tolist()
            optics = optics._replace(focal=whole.focal, centre=(x, y))
        faces: tuple[Face, ...]
        if camera.is_pinhole:
            faces = (pinhole_face(optics),)
        elif camera.projection == "orthographic":
            faces = (parallel_face(optics, _subject_distance(world.scene, camera)),)
        else:
            faces = self._faces_of(optics, _DENSITY[world.options.quality])
        if shot.share:
            first, last = shot.share.ends
            turn = float(np.abs(first.axes() - last.axes()).max())
            faces = tuple([face.widened(_margin(face, turn)) for face in faces])
        return Mosaic(world, shot, optics, faces, self._targets)


def _subject_distance(scene: Scene, camera: Camera) -> float:
    """Metres along the camera's axis to the ground, or else to its target."""
    if scene.terrain or scene.grass:
        x, y, z = (camera.position - np.outer(_SOUGHT_M, camera.axes()[2])).T
        if (under := y < scene.ground_at(x, z)).any():
            return float(_SOUGHT_M[under.argmax()])
    return math.dist(camera.position, camera.target)


def _margin(face: Face, turn: float) -> int:
    """For a camera that turns by so many radians. It doubles, as a new size needs new targets."""
    least = _MARGIN * max(face.size)
    needed = 0.0 if face.setback else min(turn * face.focal, 0.25 * max(face.size))
    return math.ceil(least * 2.0 ** math.ceil(math.log2(max(needed / least, 1.0))))


class Mosaic:
    """One camera's faces at one instant.

    Attributes:
        is_last: Whether the picture is whole once these have been added.
    """

    def __init__(
        self, world: World, shot: Shot, optics: Optics, faces: tuple[Face, ...], targets: Targets
    ) -> None:
        self.faces, self._world, self._shot, self._targets = faces, world, shot, targets
        ends, outputs = (shot.camera, shot.camera), world.options.outputs
        self._share = shot.share or Share(0.0, 1.0, ends, 0.0, True, -1, outputs)
        self._optics = optics.uniform()
        self._now, self._earlier = (
            Optics.of(each, shot.size, world.origin).uniform()
            for each in (shot.camera, shot.earlier)
        )
        self.is_last = self._share.time == 0
        self._outputs = tuple([n for n in self._share.outputs if n in AOVS])
        self._focuses_by = ("distance" if len(faces) > 1 else "depth") if shot.camera.lens else None
        aovs = tuple(sorted({*self._outputs, *filter(None, [self._focuses_by])}))
        drawn_size = world.options.drawn_size(shot.size)
        scratch = targets.scratch(f"mosaic {self._share.slot}", (shot.size, drawn_size))
        self.canvas = Canvas(scratch, shot.size, drawn_size, aovs)

    def begin(self, commands: Commands) -> None:
        if self._share.is_first:
            commands.run(Emptying(self.canvas, self._optics))

    def eye_for(self, face: Face) -> Eye:
        """It has the ground truth that `add` needs of the face."""
        own, share = self._shot.camera, self._shot.share
        camera = face.camera_on(own)
        outputs = {*self.canvas.aovs, *(["flow"] if share else [])}
        if outputs or face.setback:
            outputs = outputs - {"distance"} | {"depth"}
        if share and own.shutter:  # Rain draws its own streaks.
            camera.shutter = Shutter(min(own.shutter.seconds, share.seconds))
        role = Role(
            is_face=True,
            sees_all_round=len(self.faces) > 1 or face.setback > 0 or bool(self._shot.window),
            reuses_maps=face is not self.faces[0],
            setback=face.setback,
            focus=face.focus,
        )
        eye = Eye(self._world, Shot(camera, face.size, camera), self._targets, role)
        eye.options = eye.options.replace(outputs=sorted(outputs))
        return eye

    def add(self, commands: Commands, face: Face, eye: Eye, drawn: Recording) -> None:
        assert drawn.linear
        shot, world, share = self._shot, self._world, self._share
        shutter = shot.camera.shutter if shot.share and shot.camera.shutter else Shutter(0.0)
        pose = eye.pose_at(face.size)
        first, last = share.ends
        view = first_view = last_view = pose.uniform(face.size, pose)
        if shot.share:
            first_view, last_view = (
                pose._replace(
                    position=relative_to(world.origin, x.position), axes=face.axes_on(x)
                ).uniform(face.size, pose)
                for x in share.ends
            )
        uniforms = Scope(
            view=view,
            first_view=first_view,
            last_view=last_view,
            camera=self._now,
            earlier_camera=self._earlier,
            face=uniform_of(
                f"{FOLDER}face.wgsl:Face",
                **dict(zip(("right", "down", "ahead"), face.axes, strict=True)),
                overlap=OVERLAP * (len(self.faces) > 1),
                setback=face.setback,
                focus=face.focus,
                camera_velocity=np.subtract(last.position, first.position) / share.seconds,
                per_motion=share.per_motion,
                drawn_centre=eye.pose.centre,
                drawn_scale=eye.pose.focal / pose.focal,
                middle=-share.time,
                # Whatever the rounding, every row is in some share.
                share=(-0.5001 * share.seconds, 0.5001 * share.seconds),
                seconds=shutter.seconds,
                readout=shutter.readout,
            ),
        )
        is_shifted = shot.share or face.setback
        commands.run(
            Adding(
                self.canvas,
                face.size,
                uniforms,
                drawn.linear,
                tuple([(name, output.buffer) for name, output in drawn.aovs.items()]),
                shifts=self._targets.scratch("shifts", face.size) if is_shifted else None,
                moves=shot.share is not None,
                picks=abs(share.time) <= 0.5 * (abs(shutter.readout) + share.seconds),
                most_taps=_MOST_TAPS[world.options.quality],
            )
        )

    def assembled(self) -> tuple[Eye, Assembled]:
        """The whole camera's eye, and the stage that begins its view."""
        camera = self._shot.camera
        if camera.calibration:  # A lens has its focal length from `fov`.
            camera = calibrated(camera, camera.calibration)
        eye = Eye(self._world, self._shot._replace(camera=camera), self._targets)
        return eye, Assembled(self.canvas, self._optics, self._outputs, self._focuses_by)
