"""PNG encoding (W3C, third edition). Pillow's takes dozens of times as long as a GPU's frame."""

from __future__ import annotations

import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from isal import isal_zlib

from skyvale.core.settings import Array

_COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # By the number of channels.
_SUB_FILTER = 1  # On rendered pictures it comes within 8% of the best filter for each row.
_STRIP_BYTES = 1 << 20
_THREADS = 8


def png_bytes(pixels: Array) -> bytes:
    """Height × width uint8, with a last axis of up to 4 channels or none, as a PNG file."""
    height, width, channels = np.atleast_3d(pixels).shape
    rows = pixels.reshape(height, width * channels)
    filtered = np.empty((height, 1 + width * channels), np.uint8)
    filtered[:, 0] = _SUB_FILTER
    step = max(_STRIP_BYTES // filtered.shape[1], 1)

    def deflated(top: int) -> bytes:
        """Strips that end on a byte's edge join into one stream."""
        source, strip = rows[top : top + step], filtered[top : top + step]
        strip[:, 1 : 1 + channels] = source[:, :channels]
        np.subtract(source[:, channels:], source[:, :-channels], out=strip[:, 1 + channels :])
        deflater = isal_zlib.compressobj(2, wbits=-15)
        ending = isal_zlib.Z_FINISH if top + step >= height else isal_zlib.Z_SYNC_FLUSH
        return _chunk(b"IDAT", deflater.compress(strip.data) + deflater.flush(ending))

    with ThreadPoolExecutor(_THREADS) as pool:
        strips = list((pool.map if height > step else map)(deflated, range(0, height, step)))
    header = struct.pack(">IIBBBBB", width, height, 8, _COLOR_TYPES[channels], 0, 0, 0)
    return b"".join(
        [
            b"\x89PNG\r\n\x1a\n",
            _chunk(b"IHDR", header),
            _chunk(b"IDAT", b"\x78\x01"),  # zlib's header.
            *strips,
            _chunk(b"IDAT", struct.pack(">I", isal_zlib.adler32(filtered.data))),
            _chunk(b"IEND", b""),
        ]
    )


def _chunk(kind: bytes, data: bytes) -> bytes:
    check = isal_zlib.crc32(data, isal_zlib.crc32(kind))
    return b"".join([struct.pack(">I", len(data)), kind, data, struct.pack(">I", check)])
