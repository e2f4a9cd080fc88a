"""The value of an `#if` line. As in Godot, integers, floats and booleans mix freely."""

from __future__ import annotations

from skyvale.sky.language.constants import ARITHMETIC, COMPARISONS, UNARY
from skyvale.sky.language.parse.cursor import PRECEDENCE, Cursor, read_number
from skyvale.sky.language.parse.macros import Macros
from skyvale.sky.language.tokens import Token

_WORDS = {"and": "&&", "or": "||", "not": "!"}


def condition_holds(directive: Token, tokens: list[Token], macros: Macros) -> bool:
    resolved = []
    cursor = Cursor(tokens, directive)
    while cursor.token.kind != "end":
        token = cursor.take()
        if token.text == "defined":
            bracketed = cursor.accept("(")
            is_defined = cursor.name("a macro's name").text in macros
            token = Token("number", str(int(is_defined)), token.source, token.offset)
            if bracketed:
                cursor.expect(")")
            if cursor.token.text not in ("", ")", "&&", "||"):
                macros.liberties.append((token, "Godot takes only && or || after defined()"))
        resolved.append(token)
    cursor = Cursor(macros.expand(resolved), directive)
    value = _evaluate(cursor, 0, needed=True)
    if cursor.token.kind != "end":
        raise cursor.unexpected("the end of the condition")
    return bool(value)


def _symbol(token: Token) -> str:
    return _WORDS.get(token.text, token.text)


def _evaluate(cursor: Cursor, tighter_than: int, needed: bool) -> float:
    value = _operand(cursor, needed)
    while PRECEDENCE.get(symbol := _symbol(cursor.token), 0) > tighter_than:
        token = cursor.take()
        if symbol in ("&&", "||"):
            decided = bool(value) == (symbol == "||")
            right = _evaluate(cursor, PRECEDENCE[symbol], needed and not decided)
            value = bool(value if decided else right)
            continue
        right = _evaluate(cursor, PRECEDENCE[symbol], needed)
        if symbol in ("/", "%") and not right and needed:
            raise token.error("division by zero")
        try:
            value = (COMPARISONS.get(symbol) or ARITHMETIC[symbol])(value, right)
        except TypeError:
            raise token.error(f"'{symbol}' needs integers") from None
        if abs(value) >= 2**63:
            raise token.error("the result is too large for a condition")
    return value


def _operand(cursor: Cursor, needed: bool) -> float:
    token = cursor.token
    symbol = _symbol(token)
    if symbol == "(" or symbol in UNARY:
        cursor.take()
        cursor.descend(1)
        if symbol == "(":
            value = _evaluate(cursor, 0, needed)
            cursor.expect(")")
        else:
            operand = _operand(cursor, needed)
            value = UNARY[symbol](int(operand) if symbol == "~" else operand)
        cursor.nesting -= 1
        return value
    if token.kind == "number":
        return read_number(cursor.take())[1]
    if token.kind != "name":
        raise cursor.unexpected("a value")
    if needed and token.text not in ("true", "false"):
        raise token.error(f"'{token.text}' is not a macro; test it with defined({token.text})")
    return cursor.take().text == "true"
