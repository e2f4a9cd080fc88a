"""Uniform values as bytes. Each vector or matrix column takes one 16-byte slot."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Mapping, Sequence

from skyvale.sky.language.constants import wrapped
from skyvale.sky.language.program import Program
from skyvale.sky.language.uniform import Number, Uniform


def slot_count(uniform: Uniform) -> int:
    columns = int(uniform.type[3]) if uniform.type.startswith("mat") else 1
    return columns * (uniform.length or 1)


def first_slots(program: Program) -> tuple[dict[str, int], int]:
    """Where each uniform and table starts, and the slots in all. A spare one keeps that above 0."""
    starts, total = {}, 1
    for uniform in (*program.uniforms.values(), *program.tables):
        starts[uniform.name] = total
        total += slot_count(uniform)
    return starts, total


def pack_uniforms(
    program: Program,
    values: Mapping[str, Sequence[Number]],
    scales: Mapping[str, float] | None = None,
    layers: Mapping[str, int] | None = None,
) -> bytes:
    """The contents of `sky_parameters`: the same, and of the same size, for every variant.

    `values` holds every uniform but the samplers, laid out as `Uniform.default`, colours linear.
    By texture name, `scales` holds the factor of each scaled texture, and `layers` the number of
    layers of each bound 2D array, whose storage may then be padded with more.
    """
    slots = [bytes(16)]
    for uniform in (*program.uniforms.values(), *program.tables):
        if uniform.sampling is not None:
            slots += (
                struct.pack("<fi8x", (scales or {}).get(name, 1.0), (layers or {}).get(name, 1))
                for name in uniform.texture_names
            )
            continue
        numbers = values[uniform.name] if uniform.name in program.uniforms else uniform.default
        if uniform.scalar == "float":
            words = array("f", numbers).tobytes()
        else:
            words = array("I", [wrapped("uint", number) for number in numbers]).tobytes()
        step = len(words) // slot_count(uniform)
        slots += (words[at : at + step].ljust(16, b"\0") for at in range(0, len(words), step))
    return b"".join(slots)


def constant_uniforms(
    program: Program, values: Mapping[str, Sequence[Number]]
) -> tuple[tuple[str, Number], ...]:
    """The part of `values` that `Variant.constants` takes."""
    return tuple(
        (name, values[name][0])
        for name, uniform in program.uniforms.items()
        if uniform.type in ("int", "uint", "bool") and uniform.length is None
    )
