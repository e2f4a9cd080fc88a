"""What skyvale draws and Godot 4 does not compile."""

from __future__ import annotations

from collections.abc import Iterator

from skyvale.sky.language.extensions import STAND_INS
from skyvale.sky.language.godot.calls import refused_calls
from skyvale.sky.language.godot.constants import refused_constants
from skyvale.sky.language.godot.reading import Reading, Refusal, before
from skyvale.sky.language.godot.switches import refused_switches
from skyvale.sky.language.parse import library, rules
from skyvale.sky.language.parse.cursor import LARGEST_FLOAT, PRECISIONS, read_number
from skyvale.sky.language.parse.uniforms import HINTS
from skyvale.sky.language.tokens import Token
from skyvale.sky.language.tree import Function
from skyvale.sky.language.types import BOOL

_RESERVED = {"flat", "smooth", "instance", "global", "stencil_mode", *HINTS}
_ARRAY_HINTS = ("source_color", "color_conversion_disabled", "filter_", "repeat_")


def built_in_uses(reading: Reading) -> list[Token]:
    """Each place that names a built-in variable or function."""
    variables = [name.token for name in reading.notes.names if name.symbol.kind == "built-in"]
    return variables + [each.call.token for each in reading.notes.calls if not each.call.function]


def refused_extensions(reading: Reading) -> Iterator[Refusal]:
    """The first use of each."""
    first = {token.text: token for token in reversed(built_in_uses(reading))}
    for name in first.keys() & STAND_INS.keys():
        yield Refusal(first[name], f"'{name}' is an extension of skyvale's, which Godot lacks")


def refused_directives(reading: Reading) -> Iterator[Refusal]:
    return (Refusal(*each) for each in reading.preprocessor.liberties)


def refused_code(reading: Reading) -> Iterator[Refusal]:
    for rule in (_names, _words, _hints, _forms, _assignments, refused_constants, refused_calls):
        yield from rule(reading)
    yield from refused_switches(reading)


def _names(reading: Reading) -> Iterator[Refusal]:
    for name, symbol, _ in reading.notes.declared:
        if name.text in _RESERVED or name.text in library.SKY_ONLY:
            yield Refusal(name, _reserved(name), reading.renaming(name, symbol))
    others = {function.token.text for function in reading.parser.functions.values()}
    for type in reading.parser.types.values():
        others |= {type.name, *type.members}
    for word in others & _RESERVED:
        tokens = [token for token in reading.tokens if token.text == word]
        repair = tuple(reading.replacing(token, f"{word}_") for token in tokens)
        yield Refusal(tokens[0], _reserved(tokens[0]), repair)


def _reserved(name: Token) -> str:
    return f"Godot reserves the word '{name.text}'; choose another name"


def _words(reading: Reading) -> Iterator[Refusal]:
    in_group = False
    for at, token in enumerate(reading.tokens):
        following = reading.text_at(at + 1)
        if token.text in PRECISIONS:
            type = reading.parser.types[following]
            if type.members or type.scalar == "bool" or reading.text_at(at + 2) == "(":
                message = f"Godot takes no precision before this {type}"
                yield Refusal(token, message, (reading.replacing(token, ""),))
        elif token.text == "group_uniforms":
            if following == ";" and not in_group:
                repair = reading.replacing(token, ""), reading.replacing(reading.tokens[at + 1], "")
                yield Refusal(token, "Godot cannot close a group when none is open", repair)
            in_group = following != ";"


def _hints(reading: Reading) -> Iterator[Refusal]:
    for name, symbol, _ in reading.notes.declared:
        if symbol.kind != "uniform" or symbol.uniform is None:
            continue
        hints = symbol.uniform.hints
        others = [hint for hint in hints if not hint.startswith(_ARRAY_HINTS)]
        if others and symbol.uniform.length:
            yield Refusal(name, f"Godot does not take '{others[0]}' on an array")
        elif "hint_screen_texture" in hints:
            yield Refusal(name, "Godot has no screen texture for a sky")
        elif "hint_range" in hints and "hint_enum" in hints:
            yield Refusal(name, "Godot takes 'hint_range' or 'hint_enum', not both")


def _forms(reading: Reading) -> Iterator[Refusal]:
    ends = {span.stop for key, span in reading.notes.spans.items() if isinstance(key, Function)}
    depth = 0
    for at, token in enumerate(reading.tokens):
        depth += (token.text == "{") - (token.text == "}")
        if token.text == ";" and not depth and (at in ends or reading.text_at(at - 1) == ";"):
            yield Refusal(token, "Godot takes no ';' here", (reading.replacing(token, ""),))
        elif token.kind == "number" and read_number(token)[1] >= LARGEST_FLOAT:
            repair = reading.replacing(token, "3.402823e38")
            yield Refusal(token, "this number is too large for a float", (repair,))
    for token in reading.notes.statements:
        if token.text in reading.parser.types:
            yield Refusal(token, "in Godot, a statement cannot begin with a constructor")
    for built in reading.notes.constructs:
        if built.type.is_matrix and built.arguments[0].type is built.type:
            message = f"Godot cannot make a {built.type} from another; leave out the constructor"
            yield Refusal(built.token, message, (reading.replacing(built.token, " "),))
    for condition in reading.notes.conditions:
        if condition.type is not BOOL:
            yield Refusal(condition.token, "in Godot, each part of a loop's condition is a bool")
    for node, span in reading.notes.operations:
        if node.token.text in ("&", "|", "^") and node.left.type is not node.right.type:
            message = f"Godot's '{node.token.text}' needs two {node.type}; write {node.type}(…)"
            at = reading.place[node.token]
            start, stop = (span.start, at) if node.left.type.is_scalar else (at + 1, span.stop)
            yield Refusal(node.token, message, (before(start, f"{node.type}("), before(stop, ")")))


def _assignments(reading: Reading) -> Iterator[Refusal]:
    """Godot drops the brackets round one. Where the types still fit, we run it as Godot does."""
    operations = (node for node, _ in reading.notes.operations)
    misread = {node.left.token for node in operations if rules.without_brackets(node)}
    for node in reading.notes.assignments:
        span = reading.span(node)
        outside = reading.tokens[span.start - 2]
        is_call = outside.text == "]" or (outside.kind == "name" and outside.text != "return")
        in_brackets = (reading.text_at(span.start - 1), reading.text_at(span.stop)) == ("(", ")")
        if in_brackets and not is_call and node.token not in misread:
            message = (
                "Godot drops the brackets round this assignment; give it a statement of its own"
            )
            repair = reading.wrapping(node, node.type) if node.type.scalar else ()
            yield Refusal(node.token, message, repair)
