"""Directives: includes, macros and conditional text."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from skyvale.core.errors import ShaderError, SkyvaleError, near_miss
from skyvale.sky.language import limits
from skyvale.sky.language.parse.conditions import condition_holds
from skyvale.sky.language.parse.macros import Macros
from skyvale.sky.language.program import ReadInclude
from skyvale.sky.language.tokens import Source, Token, open_source, scan

_CONDITIONALS = ("if", "ifdef", "ifndef", "elif", "else", "endif")
_WORDS_AFTER = {"else": 0, "endif": 0, "ifdef": 1, "ifndef": 1, "undef": 1}
_DIRECTIVES = (*_CONDITIONALS, "define", "undef", "include", "error", "pragma")


@dataclass(slots=True)
class _Conditional:
    opening: Token
    active: bool
    settled: bool
    """No later branch can be chosen."""
    has_else: bool = False


class Preprocessor:
    """`read` appends a source's tokens to `tokens`."""

    def __init__(self, read_include: ReadInclude | None) -> None:
        self.tokens: list[Token] = []
        self.includes: list[Path] = []
        self._read_include = read_include
        self.liberties: list[tuple[Token, str]] = []
        """What is accepted here and not by Godot's preprocessor."""
        self._macros = Macros(self.liberties)
        self._enabled = True
        self._characters = 0
        self._include_count = 0
        self._token_room = limits.TOKENS

    def read(self, source: Source) -> None:
        self._characters += len(source.text)
        if self._characters > limits.CHARACTERS:
            raise (source.included_at or Token("end", "", source, 0)).error(
                f"a shader and its includes may have {limits.CHARACTERS:,} characters at most"
            )
        lines = scan(source, self._token_room)
        self._token_room -= sum(map(len, lines))
        conditionals: list[_Conditional] = []
        run: list[Token] = []
        for line in lines:
            active = not conditionals or conditionals[-1].active
            if line[0].text != "#" or not self._enabled:
                if active:
                    run += line
                    self._note_joins(line)
                continue
            self._flush(run)
            if len(line) > 1 and (
                active or line[1].text in _CONDITIONALS or line[1].kind != "name"
            ):
                self._note_liberties(line)
            if len(line) > 1 and line[1].text in _CONDITIONALS:
                self._branch(line[1], line[2:], conditionals, active)
            elif active:
                self._obey(line[1] if len(line) > 1 else line[0], line[2:])
        self._flush(run)
        if conditionals:
            raise conditionals[-1].opening.error("this conditional has no #endif")

    def _note_joins(self, line: list[Token]) -> None:
        last = line[-1]
        if last.source.text.find("\n", line[0].offset, last.offset) >= 0:
            self.liberties.append((last, "Godot joins lines with a backslash only in a directive"))

    def _note_liberties(self, line: list[Token]) -> None:
        mark, name, *rest = line
        if name.offset != mark.offset + 1:
            self.liberties.append((mark, "Godot takes no space after '#'"))
        if len(rest) > (most := _WORDS_AFTER.get(name.text, len(rest))):
            self.liberties.append((rest[most], f"Godot takes no more words on a #{name.text} line"))
        if name.text == "include" and rest and rest[0].text.lower().endswith('.gdshader"'):
            self.liberties.append((rest[0], "Godot includes only .gdshaderinc files"))

    def _flush(self, run: list[Token]) -> None:
        self.tokens += self._macros.expand(run) if self._enabled else run
        run.clear()

    def _branch(
        self, name: Token, rest: list[Token], conditionals: list[_Conditional], active: bool
    ) -> None:
        if name.text.startswith("if"):
            conditionals.append(_Conditional(name, active=False, settled=not active))
        elif not conditionals:
            raise name.error(f"#{name.text} without #if")
        current = conditionals[-1]
        if name.text == "endif":
            conditionals.pop()
            return
        if current.has_else:
            raise name.error(f"#{name.text} after #else")
        current.has_else = name.text == "else"
        if current.settled and name.text == "elif" and all(c.active for c in conditionals[:-1]):
            try:
                condition_holds(name, rest, self._macros)
            except ShaderError as error:  # Godot works out even a condition that it does not need.
                self.liberties.append((name, f"in Godot, {error.message}"))
        if current.settled or current.has_else:
            current.active = not current.settled
        elif name.text.endswith("def"):
            is_defined = _macro_name(name, rest).text in self._macros
            current.active = is_defined == (name.text == "ifdef")
        else:
            current.active = condition_holds(name, rest, self._macros)
        current.settled |= current.active

    def _obey(self, name: Token, rest: list[Token]) -> None:
        if name.text == "define":
            self._macros.define(_macro_name(name, rest), rest[1:])
        elif name.text == "undef":
            self._macros.undefine(_macro_name(name, rest))
        elif name.text == "include":
            if len(rest) != 1 or rest[0].kind != "string":
                raise name.error('expected #include "file.gdshaderinc"')
            self._include(rest[0])
        elif name.text == "error":
            start = name.offset + len(name.text)
            end = rest[-1].offset + len(rest[-1].text) if rest else start
            raise name.error("#error" + name.source.text[start:end][: limits.TOKEN_LENGTH])
        elif name.text == "pragma":
            if [token.text for token in rest] != ["disable_preprocessor"]:
                raise name.error("the only #pragma is disable_preprocessor")
            self._enabled = False
        else:
            raise name.error(f"unknown directive '{name.text}'{near_miss(name.text, _DIRECTIVES)}")

    def _include(self, quoted: Token) -> None:
        if self._read_include is None:
            raise quoted.error("this shader belongs to no folder, so it cannot include a file")
        self._include_count += 1
        if self._include_count > limits.INCLUDES:
            raise quoted.error(f"a shader may have {limits.INCLUDES} #include lines at most")
        try:
            path, text = self._read_include(quoted.text[1:-1], quoted.source.path)
        except SkyvaleError as error:
            raise quoted.error(f"cannot include {quoted.text}: {error}") from error
        chain = [quoted.source]
        while chain[-1].included_at is not None:
            chain.append(chain[-1].included_at.source)
        if any(source.path == path for source in chain):
            raise quoted.error(f"a cycle of includes: {quoted.text} includes itself")
        if len(chain) > limits.INCLUDE_DEPTH:
            raise quoted.error(f"includes are nested more than {limits.INCLUDE_DEPTH} deep")
        if path not in self.includes:
            self.includes.append(path)
            self.read(open_source(text, path, quoted))


def _macro_name(directive: Token, rest: list[Token]) -> Token:
    if not rest or rest[0].kind != "name":
        raise directive.error(f"expected a macro's name after #{directive.text}")
    return rest[0]
