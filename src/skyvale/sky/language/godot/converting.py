"""Finding what Godot would refuse in a shader, and writing a copy without it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from skyvale.core.errors import ShaderError
from skyvale.sky.language.extensions import STAND_INS, StandIn
from skyvale.sky.language.godot import refusals
from skyvale.sky.language.godot.constants import parts_of
from skyvale.sky.language.godot.printing import printed
from skyvale.sky.language.godot.reading import Edit, Reading, before
from skyvale.sky.language.interpreter import compiling
from skyvale.sky.language.program import ReadInclude
from skyvale.sky.language.tokens import Token
from skyvale.sky.language.tree import Name, Symbol

_ROUNDS = 32  # A repair can uncover another: one for each function that passes RADIANCE on.
_PREAMBLE = """

// In place of skyvale's own built-ins.
group_uniforms skyvale;
{}
group_uniforms;
"""
_AFTER_TYPE = 3  # The tokens of "shader_type sky;".


def refused_by_godot(
    code: str, path: Path | None, read_include: ReadInclude | None
) -> list[ShaderError]:
    """All that Godot would not compile in a shader that we do, in the order of the text."""
    with compiling():
        reading = Reading(code, path, read_include)
        found = [*refusals.refused_extensions(reading), *refusals.refused_code(reading)]
    found.sort(key=lambda each: reading.place[each.token])
    errors = (each.token.error(each.message) for each in refusals.refused_directives(reading))
    unique = {str(e): e for e in (*errors, *(each.token.error(each.message) for each in found))}
    return list(unique.values())


def converted(
    code: str,
    path: Path | None,
    read_include: ReadInclude | None,
    stand_ins: Mapping[str, StandIn] = STAND_INS,
) -> str:
    """The shader as one text that Godot compiles, with its includes and macros expanded.

    `stand_ins` replace the built-ins that they name.

    Raises:
        ShaderError: At something that Godot refuses and that only the author can rewrite.
    """
    with compiling():
        reading = Reading(code, path, read_include)
        for _ in range(_ROUNDS):
            if not (repairs := _repairs(reading)):
                return printed(reading, _standing_in(reading, stand_ins))
            reading = Reading(printed(reading, repairs), None, None)
    raise ShaderError("too much of this shader would have to be rewritten for Godot", path)


def with_main(code: str, opening: str, closing: str, **renamed: str) -> str:
    """A converted shader with more text at either end of sky(), and other words within it."""
    with compiling():
        reading = Reading(code, None, None)
    span = reading.notes.spans[reading.parser.functions["sky", ()]]
    added = (reading.next_of("{", span.start) + 1, opening), (span.stop - 1, closing)
    edits = [before(at, f"\n\t{text}") for at, text in added if text]
    words = (token for token in reading.tokens[span.start : span.stop] if token.text in renamed)
    return printed(reading, [*edits, *(reading.replacing(t, renamed[t.text]) for t in words)])


def excerpt(code: str, name: str) -> str:
    """A converted shader with only the function `name`, and the functions and uniforms it needs."""
    with compiling():
        reading = Reading(code, None, None)
    spans, needed = reading.notes.spans, {reading.parser.roots()[name]}
    for each in reversed(reading.notes.calls):  # Callers come after those they call.
        if each.caller in needed and each.call.function:
            needed.add(each.call.function)
    edits = [Edit(spans[f], "") for f in reading.parser.functions.values() if f not in needed]
    words = {reading.text_at(at) for function in needed for at in spans[function]}
    unused = reading.parser.uniforms.keys() - words
    for at, token in enumerate(reading.tokens):
        if token.text in ("uniform", "render_mode"):
            span = range(at, reading.next_of(";", at) + 1)
            if token.text == "render_mode" or not unused.isdisjoint(map(reading.text_at, span)):
                edits.append(Edit(span, ""))
    return printed(reading, edits)


def _repairs(reading: Reading) -> list[Edit]:
    """Those that do not overlap. The rest wait for the next round."""
    edits: list[Edit] = []
    taken: set[int] = set()
    for token, message, repair in refusals.refused_code(reading):
        if not repair:
            raise token.error(message)
        places = {at for span, _ in repair for at in span or [span.start]}
        if taken.isdisjoint(places):
            edits += repair
            taken |= places
    return edits


def _standing_in(reading: Reading, stand_ins: Mapping[str, StandIn]) -> Iterator[Edit]:
    uses = [token for token in refusals.built_in_uses(reading) if token.text in stand_ins]
    named = {token.text for token in uses}
    lines = (
        line for name, each in stand_ins.items() if name in named for line in each.declarations
    )
    if declarations := "\n".join(dict.fromkeys(lines)):
        yield before(_AFTER_TYPE, _PREAMBLE.format(declarations))
    yield from (reading.replacing(token, stand_ins[token.text].use) for token in uses)
    varying = {
        token
        for token in uses
        if not all(line.startswith("const") for line in stand_ins[token.text].declarations)
    }
    yield from _no_longer_constant(reading, varying)


def _no_longer_constant(reading: Reading, varying: set[Token]) -> Iterator[Edit]:
    """A constant that is made from what becomes a uniform must be a variable."""
    changed: set[Symbol] = set()
    for name, symbol, value in reading.notes.declared:
        for part in parts_of(value) if value and not symbol.writable else ():
            if part.token in varying or (isinstance(part, Name) and part.symbol in changed):
                if symbol.kind == "constant":
                    word = part.token.text
                    raise part.token.error(f"in Godot, a global constant cannot use '{word}'")
                changed.add(symbol)
                at = reading.last_of("const", reading.place[name])
                yield Edit(range(at, at + 1), "")
