"""Assembling a WGSL module from files.

Our files are WGSL with seven additions:

- `#import "render/frame/view.wgsl"` brings in a file, once, by its path in the package.
- Resources are declared without `@group` and `@binding`, and are bound by their names.
- `override NAME: type = value;` becomes a `const`, with the value that the caller gives.
- One marked `@varied` differs from land to land. A GPU reads it as a uniform: see varied.py.
- A declaration marked `@default` is used unless another takes its place.
- One marked `@hook` takes the place of the `@default` of its name, and is an error without one.
- A kernel marked `@uneven` costs much more in some places than in others: see interleaving.py.

Only what the entry points reach is kept, so an import costs neither time nor bindings.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from skyvale.core.errors import near_miss

PACKAGE = Path(__file__).parent.parent
Constant = bool | int | float

_COMMENT = re.compile(r"//[^\n]*")
_IMPORT = re.compile(r'^#import "([^"]+)"', re.MULTILINE)
_DIRECTIVE = re.compile(r"^(?:enable |diagnostic\()[^;]*;", re.MULTILINE)
_HEAD = re.compile(r"\b(fn|struct|alias|const|override|var)\b\s*(?:<([^>]*)>)?\s*(\w+)")
_MARK = re.compile(r"(?:@(default|hook|uneven|varied)\b)?(.*)", re.DOTALL)
_NAME = re.compile(r"(?<![.\w@])[A-Za-z_]\w*")
_LOCAL = re.compile(r"\b(?:let|var|const)\s+(\w+)")
_LABEL = re.compile(r"(\w+)\s*:")


@dataclass(frozen=True)
class Declaration:
    keyword: str
    name: str
    text: str
    uses: frozenset[str]
    space: str  # Of a `var`: "uniform", "storage,read" and so on; empty for a texture or sampler.
    mark: str  # "default", "hook", "uneven", "varied" or nothing.

    @property
    def is_uneven(self) -> bool:
        return self.mark == "uneven"


@dataclass(frozen=True)
class Binding:
    name: str
    space: str
    type: str


@dataclass(frozen=True)
class Module:
    directives: tuple[str, ...]
    texts: Mapping[str, str]  # Of each declaration, by its name.
    bindings: tuple[Binding, ...]
    declarations: Mapping[str, Declaration]

    @property
    def code(self) -> str:
        marks = {each.name: f"@group(0) @binding({n}) " for n, each in enumerate(self.bindings)}
        lines = (marks.get(name, "") + text for name, text in self.texts.items())
        return "\n".join([*self.directives, *lines])


@dataclass(frozen=True)
class _Source:
    imports: tuple[str, ...]
    directives: tuple[str, ...]
    declarations: tuple[Declaration, ...]


def _top_level(text: str) -> Iterator[str]:
    depth = start = 0
    for mark in re.finditer(r"[{};]", text):
        depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
        if depth == 0:
            yield text[start : mark.end()].strip()
            start = mark.end()


def closing(text: str, start: int, brackets: str) -> int:
    """The place of the bracket, of a pair such as "()", that closes the one before `start`."""
    depth = 1
    for mark in re.compile(f"[{re.escape(brackets)}]").finditer(text, start):
        depth += 1 if mark[0] == brackets[0] else -1
        if depth == 0:
            return mark.start()
    raise SyntaxError(f"a bracket of WGSL is never closed: {text[start : start + 80]}")


def _declaration(text: str) -> Declaration:
    head = _HEAD.search(text)
    if head is None:
        raise SyntaxError(f"not a WGSL declaration: {text[:80]}")
    keyword, space, name = head.groups("")
    own = {name}
    if keyword == "struct":
        own.update(_LABEL.findall(text))
    elif keyword == "fn":
        own.update(_LABEL.findall(text.partition("{")[0]), _LOCAL.findall(text))
    uses = frozenset(_NAME.findall(text)) - own
    mark, body = _MARK.findall(text)[0]
    return Declaration(keyword, name, body, uses, space.replace(" ", ""), mark)


def _parse(text: str) -> _Source:
    text = _COMMENT.sub("", text)
    pieces = _top_level(_DIRECTIVE.sub("", _IMPORT.sub("", text)))
    declarations = tuple(_declaration(piece) for piece in pieces if piece != ";")
    return _Source(tuple(_IMPORT.findall(text)), tuple(_DIRECTIVE.findall(text)), declarations)


@functools.cache
def _read(path: str) -> _Source:
    return _parse((PACKAGE / path).read_text(encoding="utf-8"))


def _sources(paths: tuple[str, ...], generated: str) -> list[_Source]:
    sources = [_parse(generated)]
    waiting = [*paths, *sources[0].imports]
    for position, path in enumerate(waiting):
        if waiting.index(path) == position:
            sources.append(_read(path))
            waiting += sources[-1].imports
    return sources


def _by_name(sources: list[_Source]) -> dict[str, Declaration]:
    found: dict[str, Declaration] = {}
    hooks: dict[str, Declaration] = {}
    for declaration in (d for source in sources for d in source.declarations):
        alike = hooks if declaration.mark == "hook" else found
        other = alike.setdefault(declaration.name, declaration)
        if (other.text, other.mark) != (declaration.text, declaration.mark):
            raise NameError(f"'{declaration.name}' is declared twice in WGSL")
    for name in hooks:
        if name not in found or found[name].mark != "default":
            defaults = [each.name for each in found.values() if each.mark == "default"]
            raise NameError(f"the hook '{name}' overrides no @default{near_miss(name, defaults)}")
    return found | hooks


def declarations_of(path: str) -> dict[str, Declaration]:
    """Everything that a file declares or imports."""
    return _by_name(_sources((path,), ""))


@functools.cache
def constants_of(path: str, prefix: str) -> dict[str, float]:
    """The plain numbers that a file names with `prefix`, by the rest of the name in lower case."""
    return {
        name.removeprefix(prefix).lower(): _number(declaration)
        for name, declaration in declarations_of(path).items()
        if declaration.keyword == "const" and name.startswith(prefix)
    }


def count_of(path: str, name: str) -> int:
    """A whole constant of a file, so that Python and WGSL need not both spell it out."""
    return int(_number(next(each for each in _read(path).declarations if each.name == name)))


def _number(declaration: Declaration) -> float:
    return float(declaration.text.partition("=")[2].strip(" ;u"))


def _constant(declaration: Declaration, value: Constant | None) -> str:
    text = declaration.text.replace("override", "const", 1)
    if value is None:
        return text
    return f"{text.partition('=')[0].rstrip('; ')} = {str(value).lower()};"


def assemble(
    paths: tuple[str, ...],
    entries: tuple[str, ...],
    generated: str = "",
    constants: Mapping[str, Constant] | None = None,
    traits: Mapping[str, Constant] | None = None,
) -> Module:
    """The module that holds `entries`, from files and from `generated` text.

    `traits` are the device's constants, which the files need not declare.
    """
    sources = _sources(paths, generated)
    known = _by_name(sources)
    constants = constants or {}
    if unknown := [name for name in (*entries, *constants) if name not in known]:
        raise NameError(f"{paths} declare no {unknown}")
    constants = {**(traits or {}), **constants}

    kept: dict[str, Declaration] = {}
    waiting = list(entries)
    while waiting:
        name = waiting.pop()
        if name not in kept:
            kept[name] = known[name]
            waiting += sorted(known[name].uses & known.keys())  # Sorted, for drivers' caches.

    directives = sorted({directive for source in sources for directive in source.directives})
    texts = {
        name: _constant(each, constants.get(name)) if each.keyword == "override" else each.text
        for name, each in kept.items()
    }
    bindings = (
        Binding(name, each.space, each.text.partition(":")[2].rstrip(";").replace(" ", ""))
        for name, each in kept.items()
        if each.keyword == "var" and each.space not in ("private", "workgroup")
    )
    return Module(tuple(directives), texts, tuple(bindings), kept)
