"""Radiance's .hdr picture format (Ward, "Real Pixels", Graphics Gems II, 1991)."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import BinaryIO

import numpy as np

from skyvale.scene.settings import Array

_HEADER_BYTES = 1 << 16
_HEADER = re.compile(rb"#\?.*?\n\r?\n([-+])Y +(\d{1,9}) +([-+])X +(\d{1,9}) *\r?\n", re.DOTALL)
_BAND_BYTES = 1 << 20
_HALF_EXPONENTS = range(112, 145)  # Within them float16 holds every mantissa exactly.
_DAMAGED = "its scan lines are damaged or cut short"


def read_rgbe(stream: BinaryIO, admit: Callable[[int, int], None]) -> Array:
    """Height × width × 3 floats from a file. A ValueError says what is wrong.

    `admit` is given the width and the height before any memory is spent on them.
    """
    header = _HEADER.match(stream.read(_HEADER_BYTES))
    if not header or b"FORMAT=32-bit_rle_xyze" in header[0]:
        raise ValueError("it has no header of a Radiance RGBE picture, stored row by row")
    height, width = int(header[2]), int(header[4])
    admit(width, height)
    stream.seek(header.end())
    # A row has a marker of 4 bytes, and at worst a count before each of its own.
    body = np.frombuffer(stream.read(height * (4 + 8 * width)), np.uint8)
    if 8 <= width < 32768 and body[:4].tobytes() == _row_marker(width):
        planes = _unpacked(body, width, height)
    elif len(body) >= 4 * width * height:
        planes = body[: 4 * width * height].reshape(height, width, 4).swapaxes(1, 2)
    else:
        raise ValueError(_DAMAGED)
    planes = planes[:: 1 if header[1] == b"-" else -1, :, :: 1 if header[3] == b"+" else -1]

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
