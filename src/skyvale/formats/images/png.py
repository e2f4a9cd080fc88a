"""PNG encoding (W3C, third edition). Pillow's takes dozens of times as long as a GPU's frame."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from skyvale.core.settings import Array

try:
    from isal import isal_zlib as zlib
except ImportError:  # It has no build for Windows on ARM.
    import zlib  # type: ignore[no-redef]

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_ZLIB_HEADER = b"\x78\x01"  # Deflate with a window of 32 KiB (RFC 1950).
_LAST_BLOCK = b"\x03\x00"  # An empty block that is marked as the last (RFC 1951).
_COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # By the number of channels.
_SUB_FILTER = 1  # On rendered pictures it comes within 8% of the best filter for each row.
_BAND_BYTES = 1 << 20  # What one thread deflates at a time.
_THREADS = 8


def png_bytes(pixels: Array) -> bytes:
    """Height × width uint8, with a last axis of up to 4 channels or none, as a PNG file."""
    height, width = pixels.shape[:2]
    return b"".join(png_parts((width, height), [pixels]))


def png_parts(size: tuple[int, int], strips: Iterable[Array]) -> Iterator[bytes]:
    """The same file piece by piece, from strips of rows, top first."""
    checksum = zlib.adler32(b"")
    with ThreadPoolExecutor(_THREADS) as pool:
        for index, strip in enumerate(map(np.atleast_3d, strips)):
            if index == 0:
                header = struct.pack(">IIBBBBB", *size, 8, _COLOR_TYPES[strip.shape[2]], 0, 0, 0)
                yield from (_SIGNATURE, *_chunk(b"IHDR", header), *_chunk(b"IDAT", _ZLIB_HEADER))
            step = max(_BAND_BYTES // strip[0].size, 1)
            bands = np.split(strip, range(step, len(strip), step))
            for filtered, chunk in (pool.map if len(bands) > 1 else map)(_coded, bands):
                checksum = zlib.adler32(filtered.data, checksum)
                yield from chunk
    yield from _chunk(b"IDAT", _LAST_BLOCK, struct.pack(">I", checksum)) + _chunk(b"IEND")


def _coded(band: Array) -> tuple[Array, list[bytes]]:
    """Its filtered rows, and their chunk. Each ends on a byte's edge, so all join in one stream."""
    height, width, channels = band.shape
    rows = band.reshape(height, width * channels)
    filtered = np.empty((height, 1 + width * channels), np.uint8)
    filtered[:, 0], filtered[:, 1 : 1 + channels] = _SUB_FILTER, rows[:, :channels]
    np.subtract(rows[:, channels:], rows[:, :-channels], out=filtered[:, 1 + channels :])
    deflater = zlib.compressobj(1, wbits=-15)
    deflated = deflater.compress(filtered.data), deflater.flush(zlib.Z_SYNC_FLUSH)
    return filtered, _chunk(b"IDAT", *deflated)


def _chunk(kind: bytes, *data: bytes) -> list[bytes]:
    """In pieces, since joining them holds up every other thread."""
    check = zlib.crc32(kind)
    for each in data:
        check = zlib.crc32(each, check)
    return [struct.pack(">I", sum(map(len, data))), kind, *data, struct.pack(">I", check)]
