"""Pixels that a sky shader samples."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array, Settings, flag, one_of, setting, shaped

TextureKind = Literal["2d", "3d", "array", "cube"]
HALF_FLOAT_MAX = 65504.0
_MAX_VALUES = 4 * 16384**2  # The largest RGBA texture of most adapters.


@dataclass(frozen=True, slots=True)
class Origin:
    """The file that something was loaded from.

    `resource` is its id if it is one of several in that file, `project` is the folder that
    `res://` stood for, and `line` is where a shader's code begins. `text` stands in for the file
    of a texture that was edited and has none yet.
    """

    path: Path
    resource: str | None = None
    project: Path | None = None
    line: int = 1
    text: str = field(default="", repr=False)


def _is_texture_shape(shape: tuple[int, ...]) -> bool:
    return 2 <= len(shape) <= 4 and 0 < math.prod(shape) <= _MAX_VALUES


def _pixels(value: Any) -> Array:
    wanted = f"an array of up to {_MAX_VALUES:,} uint8 or finite floats, with 2 to 4 axes"
    given = np.asarray(shaped(value, _is_texture_shape, wanted))
    if not (given.dtype == np.uint8 or given.dtype.kind == "f"):
        raise ValueError(wanted)
    dtype = given.dtype if given.dtype in (np.uint8, np.float16) else np.dtype(np.float32)
    # A frozen array is shared: an HDRI can take a gigabyte.
    frozen = given.flags.owndata and not given.flags.writeable
    with np.errstate(over="ignore"):
        pixels = np.array(given, dtype, order="C", copy=None if frozen else True)
    if dtype.kind == "f" and not all(np.isfinite(p).all() for p in pixels):
        raise ValueError(wanted)
    pixels.flags.writeable = False
    return pixels


@dataclass(eq=False)
class Texture(Settings):
    """An image for a sampler uniform, top row first.

    `pixels` is height × width, or layers × height × width for any other `kind`, and may have a
    last axis of 1 to 4 channels: grey, grey and alpha, RGB, or RGBA. A cube's layers are its
    faces +X, −X, +Y, −Y, +Z, −Z. uint8 stands for 0 to 1; floats are taken as they are.
    Without `mipmaps`, every filter reads the full-size image.
    """

    pixels: Array = setting(_pixels, repr=False)
    kind: TextureKind = setting(one_of("2d", "3d", "array", "cube"), "2d")
    mipmaps: bool = setting(flag, False)
    _origin: Origin | None = field(default=None, init=False, repr=False)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name != "_origin":
            self._origin = None

    def __post_init__(self) -> None:
        self.layers()

    @property
    def origin(self) -> Origin | None:
        """Where the texture was loaded from, unless it has been changed since."""
        return self._origin

    @property
    def srgb(self) -> bool:
        """Whether `source_color` decodes it. As in Godot, grey and float pixels are left alone."""
        return bool(self.pixels.dtype == np.uint8 and self.layers().shape[3] >= 3)

    def layers(self) -> Array:
        """A view of the pixels as layers × height × width × channels."""
        layers = self.pixels[None] if self.kind == "2d" else self.pixels
        layers = layers[..., None] if layers.ndim == 3 else layers
        fits = layers.ndim == 4 and layers.shape[3] <= 4
        if not fits or (self.kind == "cube" and layers.shape[:2] != (6, layers.shape[2])):
            sides = {"2d": "height × width", "cube": "6 × side × side"}
            raise SkyvaleError(
                f"the pixels of a '{self.kind}' texture must be "
                f"{sides.get(self.kind, 'layers × height × width')}, with up to 4 channels, "
                f"not {' × '.join(map(str, self.pixels.shape))}"
            )
        return layers

    def levels(self) -> Iterator[Array]:
        """Each mip level as layers × height × width × RGBA, of the pixels' own type."""
        level = self.layers()
        yield as_rgba(level)
        axes = (0, 1, 2) if self.kind == "3d" else (1, 2)
        while self.mipmaps and any(level.shape[axis] > 1 for axis in axes):
            level = _halved(level, axes)
            yield as_rgba(level)


def as_rgba(pixels: Array) -> Array:
    """Pixels of 1 to 4 channels with grey spread over red, green and blue, and alpha added."""
    channels = pixels.shape[-1]
    if channels == 4:
        return pixels
    rgba = np.empty((*pixels.shape[:-1], 4), pixels.dtype)
    for channel in range(3):  # Several times faster than one broadcast over so short an axis.
        rgba[..., channel] = pixels[..., channel if channels == 3 else 0]
    rgba[..., 3] = pixels[..., 1] if channels == 2 else 255 if pixels.dtype == np.uint8 else 1.0
    return rgba


def _halved(level: Array, axes: tuple[int, ...]) -> Array:
    """Means of pairs along `axes`, of the stored numbers as in Godot. An odd end is dropped."""
    whole = level.dtype == np.uint8
    total, count = level, 1
    for axis in axes:
        if pairs := level.shape[axis] // 2:
            even, odd = ((slice(None),) * axis + (slice(i, 2 * pairs, 2),) for i in (0, 1))
            total = np.add(total[even], total[odd], dtype=np.uint16 if whole else np.float32)
            count *= 2
    return ((total + count // 2) // count if whole else total / count).astype(level.dtype)
