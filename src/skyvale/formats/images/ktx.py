"""Cubes of floats as KTX 2 files (Khronos, "KTX File Format Specification", version 2.0)."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from skyvale.core.settings import Array

IDENTIFIER = b"\xabKTX 20\xbb\r\n\x1a\n"
_VK_FORMATS = {2: 97, 4: 109}  # R16G16B16A16_SFLOAT and R32G32B32A32_SFLOAT, by bytes a channel.
_HEADER_BYTES, _LEVEL_BYTES = 80, 24
_CHANNELS = 0, 1, 2, 15  # Red, green, blue and alpha.
_SIGNED_FLOAT = 0xC0


def write_ktx(stream: BinaryIO, levels: Sequence[Array], texts: dict[str, str]) -> None:
    """Each level is 6 × side × side × 3 floats of 16 or 32 bits, with half the last one's side."""
    side, size = levels[0].shape[1], levels[0].itemsize
    descriptor, pairs = _descriptor(size), _pairs({"KTXwriter": "skyvale", **texts})
    described_at = _HEADER_BYTES + _LEVEL_BYTES * len(levels)
    pairs_at = described_at + len(descriptor)
    padding = -(pairs_at + len(pairs)) % (4 * size)
    lengths = [level.size // 3 * 4 * size for level in levels]

    stream.write(IDENTIFIER)
    stream.write(struct.pack("<9I", _VK_FORMATS[size], size, side, side, 0, 0, 6, len(levels), 0))
    stream.write(struct.pack("<4I2Q", described_at, len(descriptor), pairs_at, len(pairs), 0, 0))
    for index, length in enumerate(lengths):  # The smallest level comes first in the file.
        offset = pairs_at + len(pairs) + padding + sum(lengths[index + 1 :])
        stream.write(struct.pack("<3Q", offset, length, length))
    stream.write(descriptor + pairs + bytes(padding))
    for level in reversed(levels):
        for face in level:
            stream.write(
                np.dstack([face, np.ones_like(face[..., 0])]).astype(f"<f{size}").tobytes()
            )


def _descriptor(size: int) -> bytes:
    """Linear RGBA with the primaries of Rec. 709 (Khronos Data Format Specification 1.3)."""
    bits = 8 * size
    samples = b"".join(
        struct.pack("<HBB4xff", index * bits, bits - 1, channel | _SIGNED_FLOAT, -1.0, 1.0)
        for index, channel in enumerate(_CHANNELS)
    )
    block = struct.pack("<IHH4B4xB7x", 0, 2, 24 + len(samples), 1, 1, 1, 0, 4 * size) + samples
    return struct.pack("<I", 4 + len(block)) + block


def _pairs(texts: dict[str, str]) -> bytes:
    pairs = (f"{key}\0{texts[key]}\0".encode() for key in sorted(texts))
    return b"".join(struct.pack("<I", len(each)) + each + bytes(-len(each) % 4) for each in pairs)
