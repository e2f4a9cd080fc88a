"""Uniforms that are packed once and used for many frames."""

from __future__ import annotations

from typing import Any

import numpy as np

from skyvale.gpu import Buffer, Gpu
from skyvale.gpu.layout import struct_type


def struct_bytes(struct: str, **members: Any) -> bytes:
    """Of a struct that is named as `Commands.uniform` takes it. Members left out are zero."""
    record = np.zeros(1, struct_type(struct))
    for name, value in members.items():
        record[name] = value
    return record.tobytes()


def static_struct(gpu: Gpu, struct: str, **members: Any) -> Buffer:
    return Buffer(gpu, np.frombuffer(struct_bytes(struct, **members), np.uint8))
