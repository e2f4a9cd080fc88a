"""The text syntax that .tres, .tscn, .import and project.godot files share."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from skyvale.core.errors import FileError

MAX_NESTING = 100
MAX_NODES = 500_000

STRING = r'"(?:[^"\\]++|\\.)*+"'
_BLANK = re.compile(r"(?:\s++|;[^\n]*+)*+")
_QUOTED = re.compile(rf"[&@^]?({STRING})", re.DOTALL)
_NUMBER = re.compile(r"-?(?:\d++(\.\d*+)?([eE][-+]?\d++)?)", re.ASCII)
_WORD = re.compile(r"-?[A-Za-z_]\w*+", re.ASCII)
_HEX_COLOR = re.compile(r"#([0-9a-fA-F]{8}|[0-9a-fA-F]{6}|[0-9a-fA-F]{3,4})\b")
_PLAIN_ARGUMENTS = re.compile(r'\(([^()"\[{;]*+)\)')
_TAG = re.compile(r"\[\s*+([^\s\]]++)")
_PROPERTY_NAME = re.compile(r'([^=\n"\[][^=\n]*+)')
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U(0[0-9a-fA-F]{5}|10[0-9a-fA-F]{4})|(.))", re.DOTALL)
_CONTROLS = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}
_INFINITY = float("inf")
_ATOMS = {"true": True, "false": False, "null": None, "nil": None, "nan": float("nan")}
_ATOMS |= {"inf": _INFINITY, "-inf": -_INFINITY, "inf_neg": -_INFINITY}


@dataclass(frozen=True, slots=True)
class Call:
    """A constructor or a reference, such as `Color(1, 0, 0, 1)` or `SubResource("sky")`.

    Plain numbers stay `text` until they are asked for: most belong to meshes that nobody reads.
    """

    name: str
    arguments: tuple[Any, ...] = ()
    text: str = ""

    def numbers(self) -> list[float]:
        """The arguments as floats. A ValueError if one is not a number."""
        if self.arguments:
            if not all(isinstance(argument, int | float) for argument in self.arguments):
                raise ValueError(self.name)
            return [float(argument) for argument in self.arguments]
        parts = self.text.replace("inf_neg", "-inf").split(",")
        return [float(part) for part in (parts if parts[-1].strip() else parts[:-1])]


@dataclass(frozen=True, slots=True)
class Entry:
    """A property's value, the file and line in which it starts, and its `span` in the text."""

    value: Any
    path: Path
    line: int
    span: tuple[int, int] = (0, 0)


@dataclass(slots=True)
class Section:
    """A `[tag attribute=value]` header and the properties under it, in the file's order."""

    tag: str
    line: int
    attributes: dict[str, Any] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)

    def text(self, attribute: str) -> str:
        """An attribute that should be a string or an id; empty if it is missing."""
        value = self.attributes.get(attribute)
        return str(value) if isinstance(value, str | int) else ""


def parse_sections(text: str, path: Path, *, plain_tags: bool = False) -> list[Section]:
    """All sections of a file. The first has no tag, and holds what precedes any header.

    With `plain_tags`, as in project.godot, all that stands between the brackets is the tag.
    """
    if text.count("[node ") > MAX_NODES:  # Parsing so many would take seconds.
        raise FileError(f"the scene has more than {MAX_NODES:,} nodes", path)
    return _Parser(text, path).sections(plain_tags)


class _Parser:
    def __init__(self, text: str, path: Path) -> None:
        self.text = text
        self.path = path
        self.position = 0
        self.counted = (0, 1)  # A position, and its line.

    def line(self) -> int:
        start, line = self.counted
        self.counted = (self.position, line + self.text.count("\n", start, self.position))
        return self.counted[1]

    def fail(self, expected: str) -> NoReturn:
        found = self.text[self.position : self.position + 20].partition("\n")[0]
        if found.startswith("<<<<<<<"):
            self.refuse("the file holds an unresolved merge conflict")
        if found.startswith('"') and not _QUOTED.match(self.text, self.position):
            self.refuse("this string is never closed")
        self.refuse(f"expected {expected}, not {repr(found) if found else 'the end of the line'}")

    def refuse(self, message: str) -> NoReturn:
        start = self.text.rfind("\n", 0, self.position) + 1
        source = self.text[start : self.position + 200].partition("\n")[0]
        raise FileError(message, self.path, self.line(), self.position - start + 1, source)

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def peek(self) -> str:
        """Skip blanks and comments. The next character, or nothing at the end."""
        self.match(_BLANK)
        return self.text[self.position : self.position + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self.position += found
        return found

    def expect(self, character: str) -> None:
        if not self.take(character):
            self.fail(f"'{character}'")

    def sections(self, plain_tags: bool) -> list[Section]:
        sections = [Section("", 1)]
        while first := self.peek():
            if first == "[":
                sections.append(self.plain_header() if plain_tags else self.header())
                continue
            start = self.position
            found = self.match(_QUOTED) or self.match(_PROPERTY_NAME)
            if not found or not self.take("="):
                self.position = start
                self.fail("'name = value' or a [header]")
            self.peek()
            name, line = (_unquoted(found[1]) if first == '"' else found[1].strip()), self.line()
            sections[-1].entries.pop(name, None)
            start, value = self.position, self.value(0)
            sections[-1].entries[name] = Entry(value, self.path, line, (start, self.position))
        return sections

    def plain_header(self) -> Section:
        end = self.text.find("]", self.position)
        if end < 0:
            self.fail("a [section]")
        section = Section(self.text[self.position + 1 : end].strip(), self.line())
        self.position = end + 1
        return section

    def header(self) -> Section:
        line = self.line()
        section = Section((self.match(_TAG) or self.fail("a [header]"))[1], line)
        while not self.take("]"):
            name = (self.match(_WORD) or self.fail("an attribute or ']'"))[0]
            self.expect("=")
            section.attributes[name] = self.value(0)
        return section

    def value(self, depth: int) -> Any:
        if depth > MAX_NESTING:
            self.refuse(f"values are nested more than {MAX_NESTING} deep")
        first = self.peek()
        if first in ("[", "{"):
            self.position += 1
            items = self.items("]" if first == "[" else "}", depth)
            if first == "[":
                return items
            # No dictionary that a sky reads has other keys than strings.
            pairs = zip(items[::2], items[1::2], strict=False)
            return {key: item for key, item in pairs if isinstance(key, str)}
        if found := self.match(_WORD):
            return _ATOMS[found[0]] if found[0] in _ATOMS else self.call(found[0], depth)
        if found := self.match(_QUOTED):
            return _unquoted(found[1])
        if found := self.match(_NUMBER):
            whole = not (found[1] or found[2]) and len(found[0]) <= 20
            return int(found[0]) if whole else float(found[0])
        digits = (self.match(_HEX_COLOR) or self.fail("a value"))[1]
        if len(digits) < 6:
            digits = "".join(2 * digit for digit in digits)
        return Call("Color", tuple(channel / 255 for channel in [*bytes.fromhex(digits), 255][:4]))

    def items(self, closer: str, depth: int) -> list[Any]:
        """Values up to `closer`. Keys and their values come as separate items."""
        items = []
        while not self.take(closer):
            items.append(self.value(depth + 1))
            if not (self.take(",") or self.take(":") or self.peek() == closer):
                self.fail(f"',' or '{closer}'")
        return items

    def call(self, name: str, depth: int) -> Any:
        typed = name in ("Array", "Dictionary") and self.take("[")
        if typed:
            self.items("]", depth)
        if self.peek() != "(":
            if depth == 0:
                self.position = self.text.rfind(name, 0, self.position)
                self.fail("a value")
            return Call(name)  # A class, in `Object(Class, …)` or `Array[Class]`.
        if found := self.match(_PLAIN_ARGUMENTS):
            return Call(name, text=found[1])
        self.position += 1
        arguments = self.items(")", depth)
        return arguments[0] if typed and arguments else Call(name, tuple(arguments))


def _unquoted(literal: str) -> str:
    if "\\" not in literal:
        return literal[1:-1]

    def character(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2]
        return chr(int(digits, 16)) if digits else _CONTROLS.get(escape[3], escape[3])

    # The round trip joins surrogate pairs, and replaces halves that stand alone.
    halves = _ESCAPE.sub(character, literal[1:-1]).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")
