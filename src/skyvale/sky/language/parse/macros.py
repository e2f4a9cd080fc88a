"""`#define` and the expansion of macros."""

from __future__ import annotations

from dataclasses import dataclass

from skyvale.sky.language import limits
from skyvale.sky.language.tokens import Token, kind_of

_PREDEFINED = {
    "RENDERER_COMPATIBILITY": "0",
    "RENDERER_MOBILE": "1",
    "RENDERER_FORWARD_PLUS": "2",
    "CURRENT_RENDERER": "2",
}
# A token, and how many macros deep it was produced.
_Pending = tuple[Token, int]


@dataclass(frozen=True, slots=True)
class _Macro:
    parameters: dict[str, int] | None
    body: list[tuple[str, str]]
    """The kind and the text of each token."""


class Macros:
    def __init__(self, liberties: list[tuple[Token, str]]) -> None:
        """What Godot would not accept is added to `liberties`."""
        self.liberties = liberties
        self._macros = {
            name: _Macro(None, [("number", value)]) for name, value in _PREDEFINED.items()
        }
        self._room = limits.TOKENS

    def __contains__(self, name: str) -> bool:
        return name in self._macros

    def define(self, name: Token, rest: list[Token]) -> None:
        if name.text in self._macros:
            raise name.error(f"the macro '{name.text}' is already defined; #undef it first")
        parameters = None
        if rest and rest[0].text == "(" and rest[0].offset == name.offset + len(name.text):
            end = next((at for at, token in enumerate(rest) if token.text == ")"), 0)
            names, commas = rest[1:end:2], rest[2:end:2]
            if not end or any(n.kind != "name" for n in names) or {c.text for c in commas} - {","}:
                raise rest[0].error("expected the macro's parameters, such as (a, b)")
            parameters = {token.text: at for at, token in enumerate(names)}
            if len(parameters) < len(names):
                raise rest[0].error("a macro's parameters must have different names")
            if not names:
                self.liberties.append((rest[0], "in Godot, a macro's brackets need a parameter"))
            rest = rest[end + 1 :]
        if rest and "##" in (rest[0].text, rest[-1].text):
            self.liberties.append((name, "in Godot, a macro cannot begin or end with '##'"))
        self._macros[name.text] = _Macro(parameters, [(token.kind, token.text) for token in rest])

    def undefine(self, name: Token) -> None:
        if name.text in _PREDEFINED:
            raise name.error(f"'{name.text}' is predefined and cannot be removed")
        self._macros.pop(name.text, None)

    def expand(self, tokens: list[Token]) -> list[Token]:
        """`tokens` with no macro left. What a macro produces is placed where it was used."""
        result: list[Token] = []
        pending = [(token, 0) for token in reversed(tokens)]
        while pending:
            token, depth = pending.pop()
            macro = self._macros.get(token.text)
            is_call = bool(pending) and pending[-1][0].text == "(" if macro else False
            if macro is None or (macro.parameters is not None and not is_call):
                if macro:
                    self.liberties.append((token, f"in Godot, '{token.text}' needs its arguments"))
                if token.text[0] == "." and result and result[-1].text.isdigit():
                    whole = result.pop()  # STEPS.0 is meant as one number.
                    self.liberties.append((whole, "Godot puts a space after a macro; use float()"))
                    token = Token("number", whole.text + token.text, whole.source, whole.offset)
                result.append(token)
                continue
            if depth >= limits.MACRO_DEPTH:
                raise token.error(
                    f"the macro '{token.text}' names itself, "
                    f"or macros are nested more than {limits.MACRO_DEPTH} deep"
                )
            pending += reversed(self._replace(token, depth + 1, macro, pending))
        return result

    def _replace(
        self, name: Token, depth: int, macro: _Macro, pending: list[_Pending]
    ) -> list[_Pending]:
        parameters = macro.parameters or {}
        arguments = [] if macro.parameters is None else self._take_arguments(name, pending)
        if len(arguments) != len(parameters):
            raise name.error(
                f"the macro '{name.text}' takes {len(parameters)} arguments, not {len(arguments)}"
            )
        produced: list[_Pending] = []
        pasting = False
        for kind, text in macro.body:
            if text in parameters:
                piece = arguments[parameters[text]]
            else:
                piece = [(Token(kind, text, name.source, name.offset), depth)]
            self._spend(name, len(piece) or 1)
            if text == "##":
                pasting = True
                continue
            if pasting and produced and piece:
                joined = produced[-1][0].text + piece[0][0].text
                if len(joined) <= limits.TOKEN_LENGTH and (joined_kind := kind_of(joined)):
                    produced[-1] = (Token(joined_kind, joined, name.source, name.offset), depth)
                    piece = piece[1:]
            produced += piece
            pasting = False
        return produced

    def _take_arguments(self, name: Token, pending: list[_Pending]) -> list[list[_Pending]]:
        pending.pop()
        arguments: list[list[_Pending]] = [[]]
        open_brackets = 1
        while pending:
            item = pending.pop()
            text = item[0].text
            open_brackets += (text == "(") - (text == ")")
            if not open_brackets:
                if item[0].line > name.line:
                    self.liberties.append((name, "in Godot, a macro's call must fit on one line"))
                if len(arguments) > 1 and not all(arguments):
                    self.liberties.append((name, "Godot takes no empty argument for a macro"))
                return [] if arguments == [[]] else arguments
            if text == "," and open_brackets == 1:
                arguments.append([])
            else:
                arguments[-1].append(item)
        raise name.error(f"the call of the macro '{name.text}' is never closed with ')'")

    def _spend(self, name: Token, count: int) -> None:
        self._room -= count
        if self._room < 0:
            raise name.error(f"macros expand to more than {limits.TOKENS:,} tokens")
