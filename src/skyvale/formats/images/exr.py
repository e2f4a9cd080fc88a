"""The picture in an OpenEXR file (openexr.com, "Technical Introduction to OpenEXR")."""

from __future__ import annotations

import contextlib
import io
import math
import os
import re
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.images.primaries import REC_709, converted, to_rec_709, to_xyz

_LARGEST_HALF = float(np.finfo(np.float16).max)
_SHORT_NAMES = {"RED": "R", "GREEN": "G", "BLUE": "B", "ALPHA": "A"}
# What renderers call the finished picture, the likeliest first, and what they call data.
_PICTURES = (
    *("composite", "combined", "beauty", "rgba", "rgb", "finalimage", "final", "image"),
    *("color", "colour", "main", "c", "ci", "left"),
)
_DATA = re.compile(r"albedo|crypto|depth|mask|mist|motion|normal|position|vector|\b(ao|n|p|uv|z)\b")


class _Layer(NamedTuple):
    """`channels` has the full names of R, G, B, A, Y, RY and BY, as far as they are there."""

    part: int
    part_name: str
    prefix: str
    channels: dict[str, str]

    @property
    def name(self) -> str:
        return self.prefix or self.part_name

    @property
    def rank(self) -> tuple[int, int]:
        """The lowest is the file's picture."""
        if not self.name:
            return 0, 0
        words = self.name.lower().split(".")
        if _DATA.search(words[-1]):
            return 4, 0
        if words[-1] in _PICTURES:
            return 1, min(_PICTURES.index(word) for word in words if word in _PICTURES)
        return 2 if (self.part, self.prefix) == (0, "") else 3, 0


def read_exr(
    stream: BinaryIO, admit: Callable[[int, int], None], most_values: int, as_godot: bool
) -> Array:
    """Height × width × 1 to 4 finite floats. Godot heeds no display window, chroma or primaries."""
    import OpenEXR

    parts = OpenEXR.File(stream, header_only=True).parts
    headers = [part.header for part in parts]
    values = 0
    for header in headers:
        admit(*_size_of(header["dataWindow"]))
        values += len(header["channels"]) * math.prod(_size_of(header["dataWindow"]))
        if header["type"] not in (OpenEXR.scanlineimage, OpenEXR.tiledimage):
            raise ValueError("it holds deep data")
    if values > most_values:
        raise ValueError("it has too many channels for its size")
    layer = _picture_layer(headers, as_godot)
    header = headers[layer.part]
    if as_godot:
        return _finite(_colors(stream, headers, layer, None))
    if header.get("envmap") == OpenEXR.ENVMAP_CUBE:
        raise ValueError("it is a cube map; make it a panorama with 'exrenvmap -l'")
    admit(*_size_of(header["displayWindow"]))
    chromaticities = header.get("chromaticities", REC_709)
    matrix = to_rec_709(chromaticities, header.get("adoptedNeutral"))
    pixels = _finite(_colors(stream, headers, layer, to_xyz(chromaticities)[1]))
    pixels = _displayed(pixels, header["dataWindow"], header["displayWindow"])
    return converted(pixels, matrix) if pixels.shape[2] >= 3 else pixels


def write_exr(stream: BinaryIO, light: Array) -> None:
    """Height × width × 3 or 4 floats, which are stored with the 16 or 32 bits that they have."""
    import OpenEXR

    channels = {"RGBA"[: light.shape[2]]: np.ascontiguousarray(light)}
    OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION}, channels).write(stream)


@contextlib.contextmanager
def exr_threads() -> Iterator[None]:
    """OpenEXR works on every core, and then ends its threads, which would not survive a fork."""
    import OpenEXR

    threads = OpenEXR.global_thread_count()
    OpenEXR.set_global_thread_count(os.cpu_count() or 1)
    try:
        yield
    finally:
        OpenEXR.set_global_thread_count(threads)


def _size_of(window: Any) -> tuple[int, int]:
    width, height = (int(high) - int(low) + 1 for low, high in zip(*window, strict=True))
    return width, height


def _picture_layer(headers: list[dict[str, Any]], as_godot: bool) -> _Layer:
    layers: dict[tuple[int, str], _Layer] = {}
    for part, header in enumerate(headers):
        for channel in header["channels"]:
            prefix, _, short = channel.name.rpartition(".")
            layer = layers.setdefault(
                (part, prefix), _Layer(part, header.get("name", ""), prefix, {})
            )
            layer.channels[_SHORT_NAMES.get(short.upper(), short.upper())] = channel.name
    pictures = [layer for layer in layers.values() if _is_picture(layer)]
    if not pictures:
        first, *others = layers.values()
        if not others and len(first.channels) == 1:  # A lone channel is grey, whatever its name.
            return first._replace(channels={"Y": next(iter(first.channels.values()))})
        names = [name for layer in layers.values() for name in layer.channels.values()]
        raise ValueError(f"it has no R, G and B channels, nor Y, only {', '.join(names):.200}")
    best = min(pictures, key=lambda layer: layer.rank)
    rivals = [layer.name for layer in pictures if layer.rank == best.rank]
    if best.rank[0] > 2 and len(rivals) > 1 and not as_godot:
        raise ValueError(f"its layers are {', '.join(rivals):.200}; save the sky's alone")
    return best


def _is_picture(layer: _Layer) -> bool:
    names = layer.channels.keys()
    return names >= {"R", "G"} or ("Y" in names and "X" not in names)  # X and Y are a vector's.


def _colors(
    stream: BinaryIO, headers: list[dict[str, Any]], layer: _Layer, luminances: Array | None
) -> Array:
    """Chroma is heeded if the `luminances` of red, green and blue are given."""
    names = {channel.name for header in headers for channel in header["channels"]}
    if len(headers) == 1 and names in ({*"RGB"}, {*"RGBA"}):
        # The library interleaves these with no second copy, unless their types differ.
        with contextlib.suppress(ValueError):
            (whole,) = _parts(stream, 1, separate=False)[0].channels.values()
            return np.asarray(whole.pixels)
    stored = _parts(stream, len(headers), separate=True)[layer.part].channels
    size = _size_of(headers[layer.part]["dataWindow"])
    planes = {short: _whole(stored[name], size) for short, name in layer.channels.items()}
    if planes.keys() >= {"R", "G"}:
        colors = [planes["R"], planes["G"], planes.get("B", np.zeros_like(planes["R"]))]
    elif luminances is not None and planes.keys() >= {"RY", "BY"}:
        y = planes["Y"].astype(np.float32)
        to_red, to_green, to_blue = luminances.astype(np.float32)
        with np.errstate(all="ignore"):
            red, blue = y + y * planes["RY"], y + y * planes["BY"]
            colors = [red, np.maximum((y - to_red * red - to_blue * blue) / to_green, 0), blue]
    else:
        colors = [planes["Y"]]
    return np.stack([*colors, planes["A"]] if "A" in planes else colors, axis=2)


def _parts(stream: BinaryIO, count: int, separate: bool) -> list[Any]:
    import OpenEXR

    stream.seek(0)
    # Of damaged pixels it only prints a warning, and leaves the part out.
    with exr_threads(), contextlib.redirect_stdout(io.StringIO()):
        parts = list(OpenEXR.File(stream, separate_channels=separate).parts)
    if len(parts) < count:
        raise ValueError("it is damaged or cut short")
    return parts


def _whole(channel: Any, size: tuple[int, int]) -> Array:
    """A value for each pixel. The samples of a thinned channel lie on the first of their pixels."""
    plane: Array = channel.pixels
    for axis, step in enumerate((channel.ySampling, channel.xSampling)):
        if step > 1:
            before, rest = np.divmod(np.arange(size[1 - axis]), step)
            share = np.expand_dims(rest / step, 1 - axis).astype(np.float32)
            near, far = (plane.take(n, axis, mode="clip") for n in (before, before + 1))
            with np.errstate(invalid="ignore"):
                plane = near * (1 - share) + far * share
    return plane if plane.dtype.kind == "f" else plane.astype(np.float32)


def _finite(pixels: Array) -> Array:
    pixels = pixels if pixels.dtype.kind == "f" else pixels.astype(np.float32)
    for row in pixels:
        if not np.isfinite(row).all():
            np.nan_to_num(row, copy=False, posinf=_LARGEST_HALF, neginf=0.0)
    return pixels


def _displayed(pixels: Array, data: Any, display: Any) -> Array:
    """The display window is the picture. It is black where the data window does not reach."""
    data, display = np.array(data, np.int64)[:, ::-1], np.array(display, np.int64)[:, ::-1]
    if np.array_equal(data, display):
        return pixels
    shown = np.zeros((*(display[1] - display[0] + 1), pixels.shape[2]), pixels.dtype)
    first, end = np.maximum(data[0], display[0]), np.minimum(data[1], display[1]) + 1
    if (first < end).all():
        source, target = (
            tuple(map(slice, first - low, end - low)) for low in (data[0], display[0])
        )
        shown[target] = pixels[source]
    return shown
