"""Radiance's .hdr picture format (Ward, "Real Pixels", Graphics Gems II, 1991)."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.images.primaries import CIE_XYZ, REC_709, converted, to_rec_709

_HEADER_BYTES = 1 << 16
_HEADER = re.compile(
    rb"(?P<lines>#\?.*?\n)\r?\n"
    rb"(?P<slow>[-+][XY]) +(?P<count>\d{1,9}) +(?P<fast>[-+][XY]) +(?P<length>\d{1,9}) *\r?\n",
    re.DOTALL,
)
_XYZE = "32-bit_rle_xyze"
_LUMENS_A_WATT = 179.0  # Radiance's RGB is in watts, and its XYZ in lumens.
_BAND_BYTES = 1 << 20
_HALF_EXPONENTS = range(112, 145)  # Within them float16 holds every mantissa exactly.
_RUN = 32  # Bytes of a scan line that are coded together; the format allows 127.
_DAMAGED = "its scan lines are damaged or cut short"


def read_rgbe(stream: BinaryIO, admit: Callable[[int, int], None], as_godot: bool) -> Array:
    """Height × width × 3 floats from a file. A ValueError says what is wrong.

    `admit` is given the width and the height before any memory is spent on them. Godot heeds none
    of the header's variables.
    """
    header = _HEADER.match(stream.read(_HEADER_BYTES))
    if not header or header["slow"][1] == header["fast"][1]:
        raise ValueError("it has no header of a Radiance picture")
    variables = _variables(header["lines"].decode("latin-1"))
    is_by_column = header["slow"].endswith(b"X")
    if as_godot and (is_by_column or _XYZE in variables["FORMAT"]):
        raise ValueError("Godot reads only RGBE pictures that are stored row by row")
    lines, length = int(header["count"]), int(header["length"])
    admit(*((lines, length) if is_by_column else (length, lines)))
    matrix = np.eye(3) if as_godot else _to_radiance(variables)
    stream.seek(header.end())
    planes = _planes(stream, length, lines)
    # Y counts upwards, so -Y and +X are the usual order.
    slow, fast = (1 if header[axis] in (b"-Y", b"+X") else -1 for axis in ("slow", "fast"))
    planes = planes[::slow, :, ::fast]
    return converted(_floats(planes.swapaxes(0, 2) if is_by_column else planes), matrix)


def _variables(lines: str) -> defaultdict[str, list[str]]:
    """Each one's values. Indented lines are the headers of the pictures that it was made from."""
    variables = defaultdict(list)
    for name, value in re.findall(r"^([A-Z]+)=(.*)", lines, re.MULTILINE):
        variables[name].append(value.strip())
    return variables


def _to_radiance(variables: defaultdict[str, list[str]]) -> Array:
    """The matrix that undoes every factor which the pixels were given, and changes primaries."""
    factors = np.ones(3)
    with np.errstate(all="ignore"):
        for name, count in (("EXPOSURE", 1), ("COLORCORR", 3)):
            for numbers in _numbers(variables, name, count):
                factors *= numbers
    if not ((factors > 1e-38) & (factors < 1e38)).all():
        raise ValueError("its EXPOSURE and COLORCORR must be above 0")
    if _XYZE in variables["FORMAT"]:
        return to_rec_709(CIE_XYZ) / (factors * _LUMENS_A_WATT)
    # Radiance's own default is close to Rec. 709, which is what other programs mean.
    return to_rec_709([REC_709, *_numbers(variables, "PRIMARIES", 8)][-1]) / factors


def _numbers(
    variables: defaultdict[str, list[str]], name: str, count: int
) -> Iterator[list[float]]:
    for value in variables[name]:
        try:
            numbers = [float(word) for word in value.split()]
        except ValueError:
            numbers = []
        if len(numbers) != count:
            raise ValueError(f"its {name} must be {count} number{'s' * (count > 1)}: {value:.60}")
        if any(numbers):  # Some programs write zeros for what they do not know.
            yield numbers


def _planes(stream: BinaryIO, width: int, height: int) -> Array:
    """Height × 4 × width bytes."""
    # A row has a marker of 4 bytes, and at worst a count before each of its own.
    body = np.frombuffer(stream.read(height * (4 + 8 * width)), np.uint8)
    if 8 <= width < 32768 and body[:4].tobytes() == _row_marker(width):
        return _unpacked(body, width, height)
    pixels = body[: min(len(body) // 4, width * height) * 4].reshape(-1, 4)
    if len(pixels) < width * height:
        pixels = _repeated(pixels, width * height)
    return pixels.reshape(height, width, 4).swapaxes(1, 2)


def _repeated(pixels: Array, count: int) -> Array:
    """The old coding: (1, 1, 1, n) repeats a pixel n times, and a second one 256 n times more."""
    is_run = (pixels[:, :3] == 1).all(axis=1)
    if not is_run.any() or is_run[0]:
        raise ValueError(_DAMAGED)
    places = np.arange(len(pixels))
    shifts = 8 * (places - np.maximum.accumulate(np.where(is_run, 0, places)) - 1).clip(0, 3)
    counts = np.where(is_run, pixels[:, 3].astype(np.int64) << shifts, 1)
    if counts.sum() != count:
        raise ValueError(_DAMAGED)
    return np.repeat(pixels[~is_run], np.add.reduceat(counts, places[~is_run]), axis=0)


def _floats(planes: Array) -> Array:
    height, _, width = planes.shape
    exponents = planes[:, 3]
    # Taking 1 from the bytes wraps the exponent of black, which is 0, out of the way.
    half = (exponents - np.uint8(1)).min() + 1.0 >= _HALF_EXPONENTS[0]
    half &= exponents.max() <= _HALF_EXPONENTS[-1]
    scales = np.ldexp(np.float32(1.0), np.arange(256) - 136)
    scales[0] = 0.0
    pixels = np.empty((height, width, 3), np.float16 if half else np.float32)
    with np.errstate(over="ignore"):  # Only in the rows of exponents that do not occur.
        table = (scales[:, None] * np.arange(256, dtype=np.float32)).astype(pixels.dtype).ravel()
    step = max(1, _BAND_BYTES // (4 * width))
    for rows in (slice(top, top + step) for top in range(0, height, step)):
        high = exponents[rows].astype(np.uint16) << 8
        for channel in range(3):
            pixels[rows, :, channel] = table.take(high | planes[rows, channel])
    return pixels


def _row_marker(width: int) -> bytes:
    return bytes([2, 2, width >> 8, width & 255])


def _unpacked(body: Array, width: int, height: int) -> Array:
    """Undo the run-length coding, giving height × 4 × width bytes.

    A row's start is known only from the end of the one before. So all places that look like a
    start are walked together, a packet a step, and the true rows are then chained from the first.
    """
    marker = re.compile(b"\2(?=%s)" % re.escape(_row_marker(width)[1:]))
    starts = []
    for found in marker.finditer(body.data):
        starts.append(found.start())
        if len(starts) > 4 * height + 1024:
            raise ValueError(_DAMAGED)
    repeats = np.ones(len(body), np.uint8)
    exact = len(starts) == height
    ends = dict(zip(starts, _walk(body, starts, width, repeats if exact else None), strict=True))
    rows = [0]
    while len(rows) <= height:
        if ends.get(rows[-1], -1) < 0:
            raise ValueError(_DAMAGED)
        rows.append(ends[rows[-1]])
    if not exact:
        _walk(body, rows[:-1], width, repeats)
    repeats[np.add.outer(rows[:-1], np.arange(4))] = 0

    planes = np.empty((height, 4, width), np.uint8)
    step = max(1, _BAND_BYTES // (4 * width))
    for top in range(0, height, step):
        band = slice(rows[top], rows[min(top + step, height)])
        planes[top : top + step] = np.repeat(body[band], repeats[band]).reshape(-1, 4, width)
    return planes


def _walk(body: Array, starts: list[int], width: int, repeats: Array | None) -> list[int]:
    """Where each row ends, or −1. `repeats` receives how often each byte appears in the picture."""
    ends = np.full(len(starts), -1)
    row = np.arange(len(starts))
    place, missing = np.array(starts) + 4, np.full(len(starts), 4 * width)
    while len(row):
        code = body.take(place, mode="clip").astype(np.int64)
        run = code > 128
        count = code & 127 | (code == 128) << 7
        if repeats is not None:
            repeats.put(place, 0, mode="clip")
            repeats.put(place[run] + 1, count[run], mode="clip")
        place += 1 + np.where(run, 1, count)
        missing -= count
        sound = (count > 0) & (place <= len(body))
        going = sound & (missing > 0)
        if not going.all():
            whole = sound & (missing == 0)
            ends[row[whole]] = place[whole]
            row, place, missing = row[going], place[going], missing[going]
    return list(ends.tolist())


def write_rgbe(stream: BinaryIO, size: tuple[int, int], strips: Iterable[Array]) -> None:
    """Strips of rows × width × 3 or 4 floats, top first. The format has no alpha."""
    width, height = size
    stream.write(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode())
    for strip in strips:
        planes = _rgbe_planes(strip[..., :3])
        coded = _run_lengths(planes) if 8 <= width < 32768 else planes.swapaxes(1, 2)
        stream.write(coded.tobytes())


def _rgbe_planes(strip: Array) -> Array:
    """Rows × 4 × width bytes: three mantissas, rounded to the nearest, and their exponent."""
    colors = np.fmax(strip.swapaxes(1, 2), 0.0, dtype=np.float32, order="C")  # NaN becomes 0.
    np.minimum(colors, 1e38, out=colors)
    largest = np.maximum(np.maximum(colors[:, 0], colors[:, 1]), colors[:, 2])
    # Just under a power of two, the mantissa would round up to 256.
    exponents = np.frexp(np.maximum(largest * np.float32(256 / 255.49), 1e-30))[1]
    planes = np.empty((len(strip), 4, strip.shape[1]), np.uint8)
    planes[:, :3] = np.rint(colors * np.ldexp(np.float32(256.0), -exponents)[:, None])
    planes[:, 3] = np.where(largest > 1e-30, exponents + 128, 0)
    return planes


def _run_lengths(planes: Array) -> Array:
    """Scan lines in pieces of `_RUN` bytes, each a run if its bytes are equal, else a literal."""
    rows, _, width = planes.shape
    count = -(-width // _RUN)
    padded = np.pad(planes, ((0, 0), (0, 0), (0, count * _RUN - width)), mode="edge")
    values = padded.reshape(rows, 4 * count, _RUN)
    lengths = np.tile(np.minimum(width - _RUN * np.arange(count), _RUN), 4)
    is_run = (values == values[..., :1]).all(axis=2)

    pieces = np.zeros((rows, 1 + 4 * count, 1 + _RUN), np.uint8)
    sizes = np.full(pieces.shape[:2], 4)
    pieces[:, 0, :4] = 2, 2, width >> 8, width & 255
    pieces[:, 1:, 0], pieces[:, 1:, 1:] = lengths + 128 * is_run, values
    sizes[:, 1:] = 1 + np.where(is_run, 1, lengths)
    return pieces[np.arange(1 + _RUN) < sizes[..., None]]
