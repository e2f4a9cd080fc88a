"""Many cameras of one world, drawn in stacks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Commands
from skyvale.gpu.resources import NoRoomError
from skyvale.gpu.stacking import UnstackableError
from skyvale.render.frame import Pending
from skyvale.render.frame.exposure import Exposure
from skyvale.render.frame.eye import Shot
from skyvale.render.frame.history import without_history
from skyvale.render.frame.labels import label_names_later
from skyvale.render.frame.options import Options
from skyvale.render.frame.stack import Pinholes, middle_of
from skyvale.render.pipeline import Keeper
from skyvale.scene.camera import Camera
from skyvale.scene.scene import Scene
from skyvale.world.animation import with_camera


class ViewBatch:
    """What N cameras saw. Each array is N of `Frame`'s, in one contiguous, writable block."""

    def __init__(
        self, time: float, arrays: dict[str, Array], label_names: Callable[[], tuple[str, ...]]
    ) -> None:
        self.time, self._arrays, self._label_names = time, arrays, label_names

    def __len__(self) -> int:
        return len(self._arrays["picture"])

    @cached_property
    def rgb(self) -> Array:
        """N × height × width × 3 uint8, sRGB."""
        return np.ascontiguousarray(self._arrays["picture"][..., :3])

    @property
    def rgba(self) -> Array:
        """The pictures with straight alpha, which is 255 unless the renderer is `transparent`."""
        pictures = self._arrays["picture"]
        if pictures.shape[3] == 4:
            return pictures
        return np.pad(pictures, ((0, 0), (0, 0), (0, 0), (0, 1)), constant_values=255)

    @cached_property
    def linear(self) -> Array:
        """N × height × width × 4 float32: light, before bloom, exposure and tone map."""
        return self._read("linear").astype(np.float32)

    @property
    def depth(self) -> Array:
        """N × height × width float32: metres along the view axis, and infinite for the sky."""
        return self._read("depth")

    @property
    def distance(self) -> Array:
        """N × height × width float32: metres along each pixel's ray."""
        return self._read("distance")

    @property
    def normal(self) -> Array:
        """N × height × width × 3 float32: shading normals in the world."""
        return self._read("normal")

    @property
    def labels(self) -> Array:
        """N × height × width uint8: indices into `label_names`."""
        return self._read("labels")

    @cached_property
    def label_names(self) -> tuple[str, ...]:
        """The name of each class in `labels`."""
        return self._label_names()

    @property
    def instances(self) -> Array:
        """N × height × width uint32: the numbers of `Frame.instances`."""
        return self._read("instances")

    @property
    def flow(self) -> Array:
        """N × height × width × 2 float32: pixels that the wind has moved each point in 1/60 s."""
        return self._read("flow")

    def _read(self, name: str) -> Array:
        if name not in self._arrays:
            raise SkyvaleError(f"these views have no {name}; ask for Renderer(outputs=('{name}',))")
        return self._arrays[name]


class Batcher:
    """It remembers how large a stack the adapter had room for."""

    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._most_stacked: dict[tuple[int, int], int] = {}  # By size, where more did not fit.

    def draw(self, scene: Scene, cameras: list[Camera], time: float, options: Options) -> ViewBatch:
        is_stacked, options = _stackable(scene, cameras), without_history(options, in_run=False)
        while True:
            most = self._most_stacked.get(options.size, self._keeper.gpu.profile.stack_views)
            try:
                arrays = self._gather(scene, cameras, is_stacked, time, options, most)
                return ViewBatch(time, arrays, label_names_later(scene))
            except UnstackableError:  # A sky that takes derivatives.
                is_stacked[:] = False
            except NoRoomError:
                if min(most, len(cameras)) == 1:
                    raise
                self._most_stacked[options.size] = min(most, len(cameras)) // 2

    def _gather(
        self,
        scene: Scene,
        cameras: list[Camera],
        is_stacked: Array,
        time: float,
        options: Options,
        most: int,
    ) -> dict[str, Array]:
        def seen_by(camera: Camera) -> Exposure:
            return Exposure.of(with_camera(scene, camera), time, options)

        with self._keeper.working() as pipeline:
            gathering = _Gathering(pipeline.commands, len(cameras))
            if len(rows := np.flatnonzero(is_stacked)):
                plain = [cameras[row] for row in rows.tolist()]
                pinholes = Pinholes.of(plain)
                hub = _hub_camera(scene, plain, pinholes, options.size)
                world = seen_by(hub).world(pipeline.commands, options, 0.0)
                shot = Shot(hub, options.size, hub)
                for pending, stack in pipeline.record_stacks(world, shot, pinholes, most):
                    gathering.add(pending, rows[:stack])
                    rows = rows[stack:]
            unread = {"linear"} - {*options.outputs}
            for row in np.flatnonzero(~is_stacked).tolist():
                ((_, pending),) = pipeline.record_frame(seen_by(cameras[row]), (), unread)
                gathering.add(pending, row)
            return gathering.finish()


def _stackable(scene: Scene, cameras: Sequence[Camera]) -> Array:
    """For each camera, whether it can be drawn with others."""
    if scene.environment.sky_custom_fov:
        return np.zeros(len(cameras), bool)
    return np.array([x.is_pinhole and not (x.lens or x.shutter or x.sensor) for x in cameras])


def _hub_camera(
    scene: Scene, cameras: Sequence[Camera], pinholes: Pinholes, size: tuple[int, int]
) -> Camera:
    """The widest of them, moved to their middle, and as high over the ground as most are."""
    x, y, z = middle_of(pinholes.positions)
    if terrain := scene.terrain:
        xs, ys, zs = pinholes.positions.T
        y = float(np.median(ys - terrain.height_at(xs, zs)) + terrain.height_at(x, z))
    place: Vector3 = x, y, z
    widest = cameras[int(pinholes.focals(size).argmin())]
    return widest.replace(position=place, target=np.add(place, (0.0, 0.0, -1000.0)), up=(0, 1, 0))


class _Gathering:
    """Puts what is read back into arrays for `count` views, one step behind the GPU."""

    def __init__(self, commands: Commands, count: int) -> None:
        self._commands, self._count = commands, count
        self._arrays: dict[str, Array] = {}
        self._waiting: list[tuple[Pending, Array | int]] = []

    def add(self, pending: Pending, rows: Array | int) -> None:
        """It is a stack's, for those rows of the arrays, or one camera's."""
        self._commands.submit()
        self.finish()
        self._waiting.append((pending, rows))

    def finish(self) -> dict[str, Array]:
        for (arrays, checks), rows in self._waiting:
            for name, read in arrays.items():
                if name not in self._arrays:
                    shape = read.shape if isinstance(rows, int) else read.shape[1:]
                    staging = self._commands.staging
                    self._arrays[name] = staging.array((self._count, *shape), read.dtype)
                whole = self._arrays[name]
                if isinstance(rows, int):
                    read.copy_to(whole[rows])
                elif rows[-1] - rows[0] < len(rows):
                    read.copy_to(whole[rows[0] : rows[-1] + 1])
                else:
                    whole[rows] = read.get()[: len(rows)]
            for check in checks:
                check()
        self._waiting = []
        return self._arrays
