"""The forms of `switch` that Godot cannot read.

Godot takes a `break` or a `return` inside a switch for the end of the block that holds it, and then
finds one closing brace too many. Without either, it takes the switch's brace for the case's.
"""

from __future__ import annotations

from collections.abc import Iterator

from skyvale.sky.language.godot.reading import Reading, Refusal, before

_LABELS = ("case", "default")


def refused_switches(reading: Reading) -> Iterator[Refusal]:
    for token in reading.notes.continues:
        yield Refusal(token, "Godot takes no 'continue' inside a switch")
    for at, token in enumerate(reading.tokens):
        if token.text == "switch":
            yield from _switch(reading, at)


def _body(reading: Reading, switch: int) -> range:
    opening = reading.closing(switch + 1) + 1
    return range(opening + 1, reading.closing(opening))


def _switch(reading: Reading, start: int) -> Iterator[Refusal]:
    body, text_at = _body(reading, start), reading.text_at
    at, depth, label, has_ended = body.start, 0, "", False
    while at < body.stop:
        token = reading.tokens[at]
        depth += (token.text == "{") - (token.text == "}")
        if token.text == "switch":
            at = _body(reading, at).stop
        elif token.text in _LABELS:
            if label == "default" and not has_ended:
                yield Refusal(token, "in Godot, 'default' cannot run on into a case; put it last")
            label, has_ended = token.text, False
        elif token.text in ("break", "return") and text_at(at - 1) in (";", ":", "{", "}"):
            after = reading.next_of(";", at) + 1
            end = after + depth
            has_ended = all(text_at(place) == "}" for place in range(after, end)) and (
                end == body.stop or text_at(end) in _LABELS
            )
            if not has_ended:
                message = f"in Godot's switch, nothing may follow a '{token.text}' within its case"
                yield Refusal(token, message, (before(at, "if (true) "),))
        at += 1
    if not has_ended and text_at(body.stop + 1) != ";":
        ending = "break; " if label else "default: break; "
        message = "in Godot, the last case of a switch must end with 'break'"
        yield Refusal(reading.tokens[body.stop], message, (before(body.stop, ending),))
