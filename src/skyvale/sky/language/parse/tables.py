"""Arrays of constants, which are kept beside the uniforms.

As a variable, a table would be filled anew by every pixel, and the software driver would take
many seconds to compile a look-up in a few hundred elements.
"""

from __future__ import annotations

from skyvale.sky.language import limits
from skyvale.sky.language.tree import Construct, Declare
from skyvale.sky.language.uniform import Uniform

_SHORTEST = 9  # Shorter ones are as quick in registers.


def gather_tables(arrays: list[Declare], free_slots: int) -> tuple[Uniform, ...]:
    """Make a table of each that can be one, and check the size of the others."""
    tables: list[Uniform] = []
    for declared in arrays:
        symbol, type = declared.symbol, declared.symbol.type
        values = declared.value.arguments if isinstance(declared.value, Construct) else ()
        is_fixed = values and not symbol.writes and all(value.constant for value in values)
        if is_fixed and type.element and _SHORTEST <= type.length <= free_slots:
            symbol.uniform = Uniform(
                name=f"table {len(tables)}",
                type=type.element.name,
                scalar=type.element.scalar,
                components=type.element.size,
                length=type.length,
                default=tuple(number for value in values for number in value.constant or ()),
                line=declared.token.line,
            )
            tables.append(symbol.uniform)
            free_slots -= type.length
        elif type.size > limits.VARIABLE_SIZE:
            raise declared.token.error(
                f"a variable may hold {limits.VARIABLE_SIZE:,} numbers at most; uniforms and "
                f"arrays of constants may have {limits.UNIFORM_SLOTS - 1:,} elements in all"
            )
    return tuple(tables)
