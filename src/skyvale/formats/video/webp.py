"""Animated WebP (RFC 9649), joined from stills.

Pillow's own animation holds every frame in memory and encodes on one core.
"""

from __future__ import annotations

import contextlib
import struct
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

MOST_WEBP_FPS = 90  # Browsers hold a frame of 10 ms or less for 100 ms.

_ANIMATED, _HAS_ALPHA, _DO_NOT_BLEND = 0x02, 0x10, 0x02
_MOST_BYTES = 2**32 - 10


@contextlib.contextmanager
def writing_webp(
    path: Path, size: tuple[int, int], fps: float, transparent: bool
) -> Iterator[Callable[[bytes], None]]:
    """A function that appends a still WebP file as the next frame. The film loops."""
    sides, numbers = b"".join((side - 1).to_bytes(3, "little") for side in size), count()
    with path.open("wb") as stream:
        flags = struct.pack("<I", _ANIMATED | _HAS_ALPHA * transparent)
        stream.write(
            b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", flags + sides) + _chunk(b"ANIM", bytes(6))
        )

        def append(still: bytes) -> None:
            number = next(numbers)
            # Whole milliseconds, rounded so that the error never adds up.
            shown = round(1000 * (number + 1) / fps) - round(1000 * number / fps)
            head = bytes(6) + sides + shown.to_bytes(3, "little") + bytes([_DO_NOT_BLEND])
            picture = still[30:] if still[12:16] == b"VP8X" else still[12:]
            if stream.tell() + len(picture) + 24 > _MOST_BYTES:
                raise OSError("a WebP file holds at most 4 GiB")
            stream.write(_chunk(b"ANMF", head + picture))

        yield append
        length = stream.tell() - 8
        stream.seek(4)
        stream.write(struct.pack("<I", length))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data
