"""Buffers, textures and samplers.

Each is freed when its last reference goes. None is ever destroyed by hand, since wgpu aborts the
process when submitted commands use a destroyed resource.
"""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from skyvale.core.errors import SkyvaleError
from skyvale.gpu.layout import round_up
from skyvale.gpu.memory import require_memory

if TYPE_CHECKING:
    from skyvale.gpu.device import Gpu

# Channels, the type of one, and whether a compute shader may write it on every back end.
FORMATS: dict[str, tuple[int, str, bool]] = {
    "r8unorm": (1, "u1", False),
    "rg8unorm": (2, "u1", False),
    "rgba8unorm": (4, "u1", True),
    "rgba8unorm-srgb": (4, "u1", False),
    "r16float": (1, "f2", False),
    "rgba16float": (4, "f2", True),
    "r32float": (1, "f4", True),
    "rgba32float": (4, "f4", True),
    "r32uint": (1, "u4", True),
    "rgba32uint": (4, "u4", True),
}

ANY_USAGE = "STORAGE|UNIFORM|INDIRECT"
_LARGE_UPLOAD = 1 << 20


@contextlib.contextmanager
def _staging(gpu: Gpu, size: int) -> Iterator[None]:
    """An upload passes through a buffer of its size, and wgpu loses the device if that fails.

    A software driver keeps the most memory that it ever took, so each such buffer is freed at once.
    """
    if size > _LARGE_UPLOAD:
        require_memory(size)
    gpu.queue.catch_up()
    yield
    if size > _LARGE_UPLOAD and gpu.profile.shares_process_memory:
        gpu.queue.flush()
        gpu.queue.wait()


class NoRoomError(SkyvaleError):
    """Less work at a time may succeed."""


def check_buffer_size(gpu: Gpu, size: int) -> None:
    limit = gpu.limits["max-storage-buffer-binding-size"]
    if size > limit:
        raise NoRoomError(
            f"this needs a buffer of {size >> 20} MiB, and {gpu.adapter} allows {limit >> 20}"
        )


class Sealed:
    """Something that a plan holds by its identity, as the commands that it leads to never change.

    What it holds on the GPU may change, and so may memory that it only lends to work in.
    """

    @functools.cached_property
    def key(self) -> object:
        """It stands for this object, without keeping it alive."""
        return object()


class Resource(Sealed):
    """Something a shader binds. Equal keys bind the same memory.

    Attributes:
        stack: How many views have a layer of their own in it, or 0: see stacking.py.
    """

    stack = 0


class Uniform:
    """The bytes of a struct, from the host."""

    __slots__ = ("data", "key")
    stack = 0

    def __init__(self, data: bytes) -> None:
        self.data = data + bytes(-len(data) % 16)
        self.key = -len(self.data)


class Buffer(Resource):
    """Zeroed bytes, or a copy of an array, for storage, uniforms or indirect arguments.

    In a stack, `size` is that of a layer.
    """

    def __init__(
        self, gpu: Gpu, contents: int | NDArray[Any], usage: str = ANY_USAGE, stack: int = 0
    ) -> None:
        self.gpu, self.stack = gpu, stack
        size = contents if isinstance(contents, int) else contents.nbytes
        self.size = max(round_up(size, 16), 64)  # An empty array still binds one element.
        whole = self.size * max(stack, 1)
        check_buffer_size(gpu, whole)
        gpu.reserve(whole)
        self.raw = gpu.device.create_buffer(size=whole, usage=f"{usage}|COPY_SRC|COPY_DST")
        if not isinstance(contents, int):
            self.write(contents)

    @functools.cached_property
    def whole(self) -> Buffer:
        """All layers as one buffer, which a kernel sees as it is."""
        whole = Buffer.__new__(Buffer)
        whole.gpu, whole.raw, whole.size = self.gpu, self.raw, self.raw.size
        return whole

    def write(self, data: NDArray[Any], offset: int = 0) -> None:
        """Takes effect before all commands that are not yet submitted."""
        if data.nbytes:
            raw = np.ascontiguousarray(data).reshape(-1).view(np.uint8)
            with _staging(self.gpu, raw.nbytes):
                self.gpu.device.queue.write_buffer(self.raw, offset, raw)


class Texture(Resource):
    """A zeroed texture. A third side counts layers (6 for a cube), or slices if `volume`.

    Bound as it is, a shader samples all of it, or stores to its first mip.
    """

    def __init__(
        self, gpu: Gpu, size: tuple[int, ...], format: str, mips: int = 1, *, volume: bool = False
    ) -> None:
        self.gpu, self.format, self.mips, self.volume = gpu, format, mips, volume
        self.width, self.height, self.layers = (*map(int, size), 1)[:3]
        limit = gpu.limits[f"max-texture-dimension-{3 if volume else 2}d"]
        layer_limit = limit if volume else gpu.limits["max-texture-array-layers"]
        if max(self.width, self.height) > limit or self.layers > layer_limit:
            sides = " × ".join(map(str, size))
            raise SkyvaleError(f"a texture of {sides} is past the {limit} of {gpu.adapter}")
        usage = "TEXTURE_BINDING|COPY_SRC|COPY_DST"
        if FORMATS[format][2]:
            usage += "|STORAGE_BINDING"
        if not volume and "32float" not in format:
            usage += "|RENDER_ATTACHMENT"  # OpenGL refuses float32 targets.
        channels, scalar, _ = FORMATS[format]
        first_mip = math.prod(self.extent()) * channels * np.dtype(scalar).itemsize
        gpu.reserve(first_mip if mips == 1 else first_mip * 4 // 3)
        self.raw = gpu.device.create_texture(
            size=(self.width, self.height, self.layers),
            dimension="3d" if volume else "2d",
            format=format,
            mip_level_count=mips,
            usage=usage,
        )
        self._views: dict[tuple[str, int | None], Any] = {}

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def extent(self, mip: int = 0) -> tuple[int, int, int]:
        layers = max(self.layers >> mip, 1) if self.volume else self.layers
        return max(self.width >> mip, 1), max(self.height >> mip, 1), layers

    def view(self, dimension: str = "2d", mip: int | None = None) -> Any:
        """wgpu's view of one mip or of all, as "2d", "2d-array", "cube", "cube-array" or "3d"."""
        key = dimension, mip
        if key not in self._views:
            count = None if mip is None else 1
            self._views[key] = self.raw.create_view(
                dimension=dimension, base_mip_level=mip or 0, mip_level_count=count
            )
            if self.gpu.releases:
                self.gpu.releases.adopt(self._views[key])
        return self._views[key]

    def write(self, texels: NDArray[Any], mip: int = 0) -> Texture:
        """Fill a mip from ([layers ×] height × width [× channels]), before unsubmitted commands."""
        (width, height, layers), channels = self.extent(mip), FORMATS[self.format][0]
        return self.write_part(np.reshape(texels, (layers, height, width, channels)), (0, 0), mip)

    def write_part(self, texels: NDArray[Any], corner: tuple[int, int], mip: int = 0) -> Texture:
        """As `write`, for ([layers ×] height × width × channels) with its top left at `corner`."""
        layers, height, width, _ = (1, *texels.shape)[-4:]
        data = np.ascontiguousarray(texels, FORMATS[self.format][1]).reshape(layers, height, -1)
        with _staging(self.gpu, data.nbytes):
            self.gpu.device.queue.write_texture(
                {"texture": self.raw, "mip_level": mip, "origin": (*corner, 0)},
                data.view(np.uint8),
                {"bytes_per_row": data[0, 0].nbytes, "rows_per_image": height},
                (width, height, layers),
            )
        return self


class StackedTexture(Texture):
    """A 2D texture for each of `stack` views."""

    def __init__(self, gpu: Gpu, size: tuple[int, ...], format: str, stack: int) -> None:
        # OpenGL takes 1, 6 or 12 square layers for a plain texture or for cubes.
        super().__init__(gpu, (*size, stack + (stack == 1 or stack % 6 == 0)), format)
        self.stack = stack


class Sampler(Resource):
    """`options` are those of wgpu's `create_sampler`."""

    def __init__(self, gpu: Gpu, **options: Any) -> None:
        self.raw = gpu.device.create_sampler(**options)
        self.filters = "linear" in options.values()
