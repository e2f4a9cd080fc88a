"""Many cameras of one world, drawn in stacks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Commands, Gpu
from skyvale.render.frame import Pending
from skyvale.render.frame.stack import Pinholes, middle_of
from skyvale.scene.camera import Camera
from skyvale.scene.scene import Scene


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


def stackable(scene: Scene, cameras: Sequence[Camera]) -> Array:
    """For each camera, whether it can be drawn with others."""
    if scene.environment.sky_custom_fov:
        return np.zeros(len(cameras), bool)
    return np.array([x.is_pinhole and not (x.lens or x.shutter or x.sensor) for x in cameras])


def stack_size(gpu: Gpu, pixels: int, count: int, most: int) -> int:
    """How many of `count` cameras are drawn at once. All stacks are alike, to share memory."""
    fitting = gpu.profile.stack_pixels // pixels
    stacks = -(-count // max(min(fitting, most), 1))
    return -(-count // stacks)


def hub_camera(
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


def stacks_of(pinholes: Pinholes, size: int) -> Iterator[Pinholes]:
    """The last is filled up with its last camera."""
    count = len(pinholes.positions)
    for first in range(0, count, size):
        yield pinholes.take(np.minimum(np.arange(first, first + size), count - 1))


class Gathering:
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
