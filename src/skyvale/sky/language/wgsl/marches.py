"""Marches for software drivers, which run both sides of a branch for eight pixels at once.

A turn of a ray march finds the density, and lights the point only where there is cloud. So it is
written as two loops: the inner runs until one of the eight pixels needs the costly side, and the
outer finishes that turn. Each pixel does the same operations in the same order.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from skyvale.sky.language import limits
from skyvale.sky.language.types import BOOL
from skyvale.sky.language.wgsl.code import Code, Fork, Fragment, literal

_LEAST_COST = 300  # Operations. Under it, the second loop costs more than it saves.
_DECLARED = re.compile(r"\b(let|var) (\w+) =")
# Threads that run in step see each other's stores. It is a hint: a wrong answer costs only time.
_VOTE = """\
var<workgroup> glsl_wanted: atomic<u32>;
fn glsl_any_wants(wants: bool) -> bool {
  if wants { atomicStore(&glsl_wanted, 1u); }
  return atomicLoad(&glsl_wanted) != 0u;
}
fn glsl_new_vote() { atomicStore(&glsl_wanted, 0u); }"""
_NO_VOTE = "fn glsl_any_wants(wants: bool) -> bool { return true; }\nfn glsl_new_vote() {}"


class March(NamedTuple):
    """A turn is `head`, and then `costly` where `condition` holds, or else `cheap`."""

    head: Fragment
    condition: str
    costly: Fragment
    cheap: Fragment


def find_march(body: Fragment) -> March | None:
    """The split of a loop's body that saves most, if it saves enough."""
    best = max((_split(body, fork) for fork in body.forks), key=_gain, default=None)
    return best if best and _gain(best) >= _LEAST_COST else None


def write_march(code: Code, march: March, test: Fragment, step: Fragment) -> None:
    """`test` leaves the loop when it is over."""
    head, condition, costly, cheap = march
    code.declarations["glsl_wanted"] = _VOTE
    code.weigh(2 * limits.LOOP_WEIGHT)
    with code.aside() as vote:
        wants = code.let(BOOL, condition)
    later = {wants.text, *re.findall(r"\w+", " ".join((costly + cheap).lines))}
    declared = (each for line in (head + vote).lines for each in _DECLARED.findall(line))
    carried = [(word, name, code.name("v")) for word, name in declared if name in later]

    code.line("loop {")
    paused = code.variable(literal(BOOL, (False,)))
    for _, name, carrier in carried:
        code.line(f"var {carrier} = {code.type_name(code.types[name])}();")
    code.line("glsl_new_vote();")
    code.line("loop {")
    code.place(test)
    keep = " ".join(f"{carrier} = {name};" for _, name, carrier in carried)
    vote.lines.append(f"if glsl_any_wants({wants}) || {wants} {{ {keep} {paused} = true; break; }}")
    code.block("", head, vote, cheap)
    code.block("continuing", step)
    code.line("}")
    code.line(f"if !{paused} {{ break; }}")
    for word, name, carrier in carried:
        code.line(f"{word} {name} = {carrier};")
    code.block(f"if {wants}", costly)
    code.block("else", cheap)
    code.block("continuing", step)
    code.line("}")


def forgo_votes(code: Code) -> None:
    """For a fragment shader, whose threads share no memory."""
    if "glsl_wanted" in code.declarations:
        code.declarations["glsl_wanted"] = _NO_VOTE


def _split(body: Fragment, fork: Fork) -> March:
    rest = body.between(fork.end, body.mark())
    then, otherwise = (side if jumps else side + rest for side, jumps in fork.sides)
    head = body.between(Fragment().mark(), fork.start)
    if _cost(then) > _cost(otherwise):
        return March(head, fork.condition, then, otherwise)
    return March(head, f"!({fork.condition})", otherwise, then)


def _cost(fragment: Fragment) -> int:
    return fragment.operations * (1 + fragment.turns)


def _gain(march: March) -> int:
    """The operations that a cheap turn skips, less those that a costly one repeats."""
    return _cost(march.costly) - 4 * _cost(march.cheap)
