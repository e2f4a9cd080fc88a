"""Structs that are too large to copy for each dispatch."""

from __future__ import annotations

from typing import Any

import numpy as np

from skyvale.gpu import Buffer, Gpu
from skyvale.gpu.layout import struct_type


def static_struct(gpu: Gpu, struct: str, **members: Any) -> Buffer:
    """One that is named as `uniform_of` takes it, on the GPU. Members left out are zero."""
    record = np.zeros(1, struct_type(struct))
    for name, value in members.items():
        record[name] = value
    return Buffer(gpu, record.view(np.uint8))
