"""Uniforms that are packed once and used for many frames."""

from __future__ import annotations

from typing import Any

import numpy as np

from skyvale.gpu import Buffer, Gpu, Uniform
from skyvale.gpu.layout import struct_type


def packed(struct: str, **members: Any) -> Uniform:
    """A struct that is named as `uniform_of` takes it. Members left out are zero."""
    record = np.zeros(1, struct_type(struct))
    for name, value in members.items():
        record[name] = value
    return Uniform(record.tobytes())


def static_struct(gpu: Gpu, struct: str, **members: Any) -> Buffer:
    """The same on the GPU, for one that is too large to copy for each dispatch."""
    return Buffer(gpu, np.frombuffer(packed(struct, **members).data, np.uint8))
