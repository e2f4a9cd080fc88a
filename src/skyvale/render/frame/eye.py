"""One camera of a frame, and all that follows it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from skyvale.core.settings import Vector2
from skyvale.gpu import Commands, Scope, Uniform
from skyvale.gpu.scratch import Scratch, Size
from skyvale.render.frame.pose import CENTRE, Pose
from skyvale.render.frame.world import World
from skyvale.scene.camera import Camera


class Shot(NamedTuple):
    """A picture that is asked for. Its flow is measured from the camera `earlier`."""

    camera: Camera
    size: Size
    earlier: Camera


class Targets:
    """The memory that views are drawn in. Cameras take turns, so views of one shape share it."""

    def __init__(self, commands: Commands) -> None:
        self._commands = commands
        self._kept: dict[tuple[str, Hashable], Scratch] = {}
        self._used: set[tuple[str, Hashable]] = set()

    def begin_frame(self) -> None:
        self._used.clear()

    def scratch(self, name: str, shape: Hashable) -> Scratch:
        """A new shape frees the others of that name, unless this frame has used them."""
        key = name, shape
        if key not in self._kept:
            for other in [k for k in self._kept if k[0] == name and k not in self._used]:
                del self._kept[other]
                self._commands.forget_tapes()
            self._kept[key] = Scratch(self._commands.gpu)
        self._used.add(key)
        return self._kept[key]


class Eye:
    """A shot of a world, for which features plan what they draw.

    Attributes:
        size: That of the picture, which is enlarged from `drawn_size`.
        pose: The camera's, at `drawn_size`.
        scope: The world's. Features add what follows this camera, for all of its views.
        lighting: Hooks of light.wgsl, which only the kernels that light surfaces are given.
    """

    def __init__(self, world: World, shot: Shot, targets: Targets) -> None:
        self.world, self.options, self.targets = world, world.options, targets
        self.camera, self.size, self.earlier = shot
        self.drawn_size = world.options.drawn_size(shot.size)
        self.pose = self.pose_at(self.drawn_size)
        self.scope = world.scope
        self.lighting = Scope()

    def pose_at(self, size: Size) -> Pose:
        return Pose.of_camera(self.camera, size, self.world.origin)

    def uniforms(
        self, pose: Pose, size: Size, jitters: Sequence[Vector2] = (CENTRE,), first_texel: int = 0
    ) -> tuple[Uniform, ...]:
        """`View.uniforms`. Each of `jitters` moves one sample of every pixel from its centre."""
        return tuple([pose.uniform(size, self.pose, each, first_texel) for each in jitters])
