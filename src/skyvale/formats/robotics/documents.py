"""YAML, JSON and OpenCV's XML, as values that know their line."""

from __future__ import annotations

import contextlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from skyvale.core.errors import FileError, SkyvaleError
from skyvale.core.files import read_text
from skyvale.core.settings import Array

_MOST_CHARACTERS = 2 << 20  # Of all values. YAML's aliases could make billions of a short file.
_DEEPEST = 16
_KEY_WITHOUT_COLON = re.compile(r"^(R_rect|Tr_\w++)(?= )", re.MULTILINE)  # KITTI's tracking files.


@dataclass
class Node:
    """`value` is text, a list of nodes, or a dictionary of them by their `folded` keys."""

    value: Any
    name: str
    path: Path
    line: int

    def get(self, *keys: str) -> Node | None:
        """That of the first of `keys` which it has, whatever their case and punctuation."""
        table = self.value if isinstance(self.value, dict) else {}
        return next((table[key] for key in map(folded, keys) if key in table), None)

    def need(self, *keys: str) -> Node:
        return self.get(*keys) or self.fail(f"{self.name} needs the key '{keys[0]}'")

    def word(self) -> str:
        if not isinstance(self.value, str):
            self.fail(f"{self.name} must be a word")
        return self.value.strip().strip('"').lower()

    def numbers(self, *counts: int) -> Array:
        """All that it holds, row by row. If `counts` are given, there must be one of so many."""
        found = np.array(list((self.get("data") or self)._each_number()))
        if counts and len(found) not in counts:
            wanted = " or ".join(map(str, counts))
            self.fail(f"{self.name} must have {wanted} numbers, and has {len(found)}")
        return found

    def fail(self, message: str) -> NoReturn:
        raise FileError(message, self.path, self.line) from None

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except FileError:
            raise
        except SkyvaleError as error:
            self.fail(str(error))

    def add(self, child: Node) -> None:
        if folded(child.name) in self.value:
            child.fail(f"'{child.name}' is given twice")
        self.value[folded(child.name)] = child

    def _each_number(self) -> Iterator[float]:
        if isinstance(self.value, dict):
            self.fail(f"{self.name} must be numbers, or a matrix with the key 'data'")
        if isinstance(self.value, list):
            for item in self.value:
                yield from item._each_number()
            return
        for word in self.value.replace(",", " ").split():
            value = np.nan
            with contextlib.suppress(ValueError):
                value = float(word)
            if not abs(value) < 1e30:
                self.fail(f"{self.name} holds '{word[:40]}', which is not a finite number")
            yield value


def plain_text(path: Path, limit: int) -> str:
    """With the usual digits, spaces and minus signs, whatever keyboard typed them."""
    text = read_text(path, limit)
    if text.isascii():
        return text
    # Letter by letter, since a run of accents takes time in the square of its length.
    usual = {ord(each): unicodedata.normalize("NFKC", each) for each in set(text)}
    usual[ord("\N{MINUS SIGN}")] = "-"
    return text.translate({code: each for code, each in usual.items() if len(each) == 1})


def folded(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower()) or key


def parse(text: str, path: Path) -> Node:
    top = _from_xml(text, path) if text.lstrip().startswith("<") else _from_yaml(text, path)
    if not isinstance(top.value, dict):
        top.fail("a calibration file has lines like 'key: value', and this has none")
    return top


def _from_yaml(text: str, path: Path) -> Node:
    import yaml

    budget = _MOST_CHARACTERS

    def convert(given: yaml.Node, name: str, line: int, depth: int) -> Node:
        nonlocal budget
        node = Node(given.value, name, path, line + 1)
        budget -= 1 + len(given.value)
        if depth > _DEEPEST or budget < 0:
            node.fail("this is too large or too deeply nested for a calibration file")
        if isinstance(given, yaml.SequenceNode):
            node.value = [convert(x, name, x.start_mark.line, depth + 1) for x in given.value]
        elif isinstance(given, yaml.MappingNode):
            node.value = {}
            for key, value in given.value:
                word = key.value if isinstance(key.value, str) else "?"
                budget -= len(word)
                node.add(convert(value, word, key.start_mark.line, depth + 1))
        return node

    # YAML knows neither OpenCV's first line, nor its comments in JSON, nor JSON's tabs.
    text = re.sub(r"^(?:%YAML| *+//)", "#", text.expandtabs(4), flags=re.MULTILINE)
    text = _KEY_WITHOUT_COLON.sub(r"\1:", text)
    try:  # Composing builds no objects, so it takes OpenCV's tags as they come.
        first = next(yaml.compose_all(text, yaml.SafeLoader), None)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = (
            (mark.line + 1, mark.column + 1, text.split("\n")[min(mark.line, text.count("\n"))])
            if mark
            else ()
        )
        raise FileError(f"this is not YAML or JSON: {error.problem}", path, *place) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise FileError("this line holds a character that is not text", path, line) from None
    except RecursionError:
        raise FileError("this is too deeply nested for a calibration file", path, 1) from None
    return convert(first, "the file", 0, 0) if first else Node("", "the file", path, 1)


def _from_xml(text: str, path: Path) -> Node:
    from xml.parsers import expat

    parser, opened = expat.ParserCreate(), [Node("", "", path, 1)]

    def start(name: str, _: object) -> None:
        parent, node = opened[-1], Node("", name, path, parser.CurrentLineNumber)
        if isinstance(parent.value, str):
            parent.value = [] if name == "_" else {}  # OpenCV's name for an item of a list.
        if len(opened) > _DEEPEST:
            node.fail("this is too deeply nested for a calibration file")
        (parent.value.append if isinstance(parent.value, list) else parent.add)(node)
        opened.append(node)

    def add_text(more: str) -> None:
        if isinstance(opened[-1].value, str):
            opened[-1].value += more

    def refuse_entity(*_: object) -> None:
        raise FileError("a calibration file declares no entities", path, parser.CurrentLineNumber)

    parser.buffer_text, parser.EntityDeclHandler = True, refuse_entity
    parser.StartElementHandler, parser.CharacterDataHandler = start, add_text
    parser.EndElementHandler = lambda _: opened.pop()
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        raise FileError(f"this is not XML: {reason}", path, error.lineno) from None
    root: Node = (
        next(iter(opened[0].value.values())) if isinstance(opened[0].value, dict) else opened[0]
    )
    return root
