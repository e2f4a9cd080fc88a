"""One camera of a frame, and all that follows it."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from skyvale.core.settings import Vector2, Vector3
from skyvale.gpu import Buffer, Commands, Scope, Uniform
from skyvale.gpu.scratch import Scratch, Size
from skyvale.render.frame.history import Turn
from skyvale.render.frame.pose import CENTRE, Pose
from skyvale.render.frame.world import World
from skyvale.scene.camera import Camera


class Share(NamedTuple):
    """The part of a frame's exposure that one instant of the world stands for.

    Attributes:
        time: Of its middle, in seconds from the frame's. The share at 0 is drawn last.
        ends: The camera as it begins and as it ends, `seconds` later.
        per_motion: One over the seconds since the world's `previous`, or 0.
        slot: Which camera's exposure it is, of those that are under way.
        outputs: Those that the frame is to have.
    """

    time: float
    seconds: float
    ends: tuple[Camera, Camera]
    per_motion: float
    is_first: bool
    slot: int
    outputs: tuple[str, ...]


class Shot(NamedTuple):
    """A picture that is asked for, or a `share` of it. Its flow is measured from `earlier`.

    With a `window`, it is a part of a panorama: that has the size of the whole, and its own corner.
    With a `turn`, it is a frame of a run that is gathered over time.
    """

    camera: Camera
    size: Size
    earlier: Camera
    share: Share | None = None
    window: tuple[Size, tuple[int, int]] | None = None
    turn: Turn | None = None


class Role(NamedTuple):
    """What an eye is to its camera: the whole of it, or a pinhole face of its mosaic.

    Attributes:
        sees_all_round: Whether detail and shadows must be the same whichever way the eye looks.
        reuses_maps: Whether an earlier face has drawn the cascades, lamps' maps and probes.
        setback: As in `Pose`. The camera's subject is then about `focus` metres ahead.
    """

    is_face: bool = False
    sees_all_round: bool = False
    reuses_maps: bool = False
    setback: float = 0.0
    focus: float = 0.0


WHOLE = Role()


class Targets:
    """The memory that views are drawn in. Cameras take turns, so views of one shape share it."""

    def __init__(self, commands: Commands, stack: int = 0) -> None:
        self._commands, self.stack = commands, stack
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
            self._kept[key] = Scratch(self._commands.gpu, self.stack)
        self._used.add(key)
        return self._kept[key]


class Eye:
    """A shot of a world, for which features plan what they draw.

    Attributes:
        size: That of the picture, which is enlarged from `drawn_size`.
        pose: The camera's, at `drawn_size`.
        scope: The world's. Features add what follows this camera, for all of its views.
        lighting: Hooks of light.wgsl, which only the kernels that light surfaces are given.
        stack, spread: Of a batch's eyes in stack.py: how many cameras this stands for at once, and
            the metres along x or z to the farthest that shares its maps.
    """

    stack, spread = 0, 0.0

    def __init__(self, world: World, shot: Shot, targets: Targets, role: Role = WHOLE) -> None:
        self.world, self.options, self.targets, self.role = world, world.options, targets, role
        self.camera, self.size, self.earlier, *_ = shot
        self.turn = shot.turn
        self.drawn_size = world.options.drawn_size(shot.size)
        self.pose = self.pose_at(self.drawn_size)
        self.scope = (
            world.scope | Scope("render/frame/parallel.wgsl") if role.setback else world.scope
        )
        self.lighting = Scope()

    @property
    def rows(self) -> float:
        """The pixels by which shadow maps are sized. A cube's faces count as whole."""
        is_cube = self.role.sees_all_round and not self.role.setback
        return 2 * self.pose.focal if is_cube else min(self.drawn_size)

    def enlarged(self) -> Eye:
        """For what is drawn at the picture's own size, after the samples have been gathered."""
        whole = copy.copy(self)
        whole.drawn_size, whole.pose = self.size, self.pose_at(self.size)
        return whole

    @property
    def subject(self) -> Vector3:
        """Where detail is finest: at the camera, or at what an orthographic one looks at."""
        pairs = zip(self.pose.position, self.pose.axes[2], strict=True)
        x, y, z = (place - self.role.focus * back for place, back in pairs)
        return x, y, z

    def pose_at(self, size: Size) -> Pose:
        return Pose.of_camera(self.camera, size, self.world.origin, self.role.setback)

    def uniforms(
        self, pose: Pose, size: Size, jitters: Sequence[Vector2] = (CENTRE,), first_texel: int = 0
    ) -> tuple[Uniform | Buffer, ...]:
        """`View.uniforms`. Each of `jitters` moves one sample of every pixel from its centre."""
        return tuple([pose.uniform(size, self.pose, each, first_texel) for each in jitters])

    def earlier_view(self) -> Uniform | Buffer:
        """The `View` from which flow is measured."""
        return Pose.of_camera(self.earlier, self.size, self.world.origin).uniform(
            self.size, self.pose
        )

    def at_camera(self, uniform: Uniform, struct: str, member: str) -> Uniform | Buffer:
        """For a uniform whose `member` is the camera's xyz or xz. In a stack, it is each one's."""
        return uniform
