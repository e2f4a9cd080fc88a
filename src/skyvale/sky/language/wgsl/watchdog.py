"""Ending loops that do not end, and telling the host which one it was.

Loops without a small known bound add their turns to a count for the pixel, and leave when it is
spent. The software driver has a lower limit of its own, past which every loop silently takes one
turn; so the last thing a pixel does is to run a short loop and see whether it finishes.
"""

from __future__ import annotations

from skyvale.core.errors import ShaderError
from skyvale.sky.language import limits
from skyvale.sky.language.tokens import Token
from skyvale.sky.language.types import UINT
from skyvale.sky.language.wgsl.code import Code, Fragment

_RUNTIME = f"""\
struct SkyFault {{ culprit: atomic<u32>, most_turns: atomic<u32> }}
var<storage, read_write> sky_fault: SkyFault;
var<private> glsl_turns: u32;
var<private> glsl_worst: u32;
var<private> glsl_culprit: u32;
fn glsl_start_watch() -> u32 {{
  let earlier = min(atomicLoad(&sky_fault.culprit), 1u);
  glsl_turns = earlier * {limits.TURNS}u;
  return earlier;
}}
fn glsl_left_loop(start: u32, which: u32) {{
  let turns = glsl_turns - start;
  if turns > 2u * glsl_worst {{
    glsl_worst = turns;
    glsl_culprit = which;
  }}
}}
fn glsl_end_watch(earlier: u32) {{
  var probe = 0u;
  while probe < 3u + earlier {{ probe++; }}
  if earlier == 0u && (probe < 3u || glsl_turns >= {limits.TURNS}u) {{
    atomicMax(&sky_fault.culprit, max(glsl_culprit, 1u));
  }}
  if glsl_turns > atomicLoad(&sky_fault.most_turns) {{
    atomicMax(&sky_fault.most_turns, glsl_turns);
  }}
}}"""
_MESSAGE = (
    "this loop does not end, or takes too many turns: the loops of one pixel may take "
    f"{limits.TURNS:,} in all, and about 65,000 on a software driver"
)


class Watchdog:
    def __init__(self, code: Code) -> None:
        self._code, self.work_a_turn = code, 0
        self._watched: dict[Token, int] = {}
        self._longest: tuple[int, Token] | None = None

    def note_unwatched(self, loop: Token, turns: int) -> None:
        if self._longest is None or turns > self._longest[0]:
            self._longest = (turns, loop)

    def check_unwatched(self, turns: int) -> None:
        """Many calls of short loops add up too, and nothing would stop those."""
        if turns > limits.TURNS and self._longest is not None:
            raise self._longest[1].error(_MESSAGE)

    def enter(self) -> str:
        """Before a watched loop. The result is for `leave`."""
        return self._code.let(UINT, "glsl_turns").text

    def turn(self, unwatched_turns: int, turn: Fragment) -> None:
        """At the start of each turn, which runs `unwatched_turns` of other loops."""
        cost = 1 + unwatched_turns + turn.size // limits.LINES_A_TURN
        self.work_a_turn = max(self.work_a_turn, -(-turn.work // cost))
        self._code.line(f"if glsl_turns >= {limits.TURNS}u {{ break; }}")
        self._code.line(f"glsl_turns += {min(cost, limits.TURNS)}u;")

    def leave(self, loop: Token, entered: str) -> None:
        number = self._watched.setdefault(loop, len(self._watched) + 1)
        if number > limits.WATCHED_LOOPS:
            raise loop.error(f"a shader may have {limits.WATCHED_LOOPS} unbounded loops at most")
        self._code.line(f"glsl_left_loop({entered}, {number}u);")

    def watch_root(self) -> tuple[ShaderError, ...]:
        """Wrap what the root function has so far, if it needs it. Gives `Translation.loops`."""
        body = self._code.current
        self.check_unwatched(body.turns)
        if body.turns > limits.DRIVER_TURNS and self._longest is not None:
            self._watched.setdefault(self._longest[1], len(self._watched) + 1)
        if self._watched:
            self._code.declarations["sky_fault"] = _RUNTIME
            body.lines[:] = [
                "let watch = glsl_start_watch();",
                *body.lines,
                "glsl_end_watch(watch);",
            ]
        return tuple(loop.error(_MESSAGE) for loop in self._watched)
