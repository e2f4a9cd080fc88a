"""NumPy types that match WGSL structs, read from the WGSL so that a layout stands once."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from skyvale.gpu.wgsl import Declaration, declarations_of

_SCALARS = {"f": "<f4", "i": "<i4", "u": "<u4"}
_MEMBER = re.compile(r"(\w+)\s*:\s*(\w+(?:<[^:]*>)?)")


@functools.cache
def struct_type(name: str) -> np.dtype[Any]:
    """The type of a struct that is named as `render/frame/view.wgsl:View`."""
    path, _, struct = name.partition(":")
    return type_of(struct, declarations_of(path))[0]


def type_of(kind: str, known: Mapping[str, Declaration]) -> tuple[np.dtype[Any], int]:
    """A WGSL type and its alignment in bytes (WGSL specification, "Alignment and Size").

    A matrix is an array of its columns. Types with padding between elements are not taken:
    use `vec4` in arrays and for columns.
    """
    kind = kind.replace(" ", "")
    if match := re.fullmatch(r"(?:atomic<)?([fiu])32>?", kind):
        return np.dtype(_SCALARS[match[1]]), 4
    if match := re.fullmatch(r"vec([234])<?([fiu])(?:32>)?", kind):
        return np.dtype((_SCALARS[match[2]], int(match[1]))), 8 if match[1] == "2" else 16
    if match := re.fullmatch(r"mat([234])x4(?:f|<f32>)", kind):
        return np.dtype(("<f4", (int(match[1]), 4))), 16
    if match := re.fullmatch(r"array<(.+),([\w*]+)>", kind):
        element, alignment = type_of(match[1], known)
        factors = (
            known[x].text.partition("=")[2] if x in known else x for x in match[2].split("*")
        )
        if element.itemsize % alignment == 0:
            shape = (math.prod(int(x.strip(" ;ui")) for x in factors), *element.shape)
            return np.dtype((element.base, shape)), alignment
    if kind in known and known[kind].keyword == "struct":
        return _struct(known[kind], known)
    raise TypeError(f"cannot lay out the WGSL type {kind}")


def _struct(struct: Declaration, known: Mapping[str, Declaration]) -> tuple[np.dtype[Any], int]:
    names, formats, offsets = [], [], []
    end, largest = 0, 4
    for name, kind in _MEMBER.findall(struct.text):
        member, alignment = type_of(kind, known)
        names.append(name)
        formats.append(member)
        offsets.append(round_up(end, alignment))
        end, largest = offsets[-1] + member.itemsize, max(largest, alignment)
    size = round_up(end, largest)
    fields: Any = {"names": names, "formats": formats, "offsets": offsets, "itemsize": size}
    return np.dtype(fields), largest


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step
