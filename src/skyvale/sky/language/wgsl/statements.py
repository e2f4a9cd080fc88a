"""Statements. Branches that a variant cannot take are never written."""

from __future__ import annotations

from skyvale.sky.language import limits, tree
from skyvale.sky.language.constants import Constant
from skyvale.sky.language.program import Program
from skyvale.sky.language.tree import Expression, Statement, Symbol
from skyvale.sky.language.types import BOOL, INT
from skyvale.sky.language.variant import Variant
from skyvale.sky.language.wgsl.bounds import most_turns
from skyvale.sky.language.wgsl.code import Fork, Fragment, Value, literal
from skyvale.sky.language.wgsl.even_loops import takes_derivatives, write_even_loop
from skyvale.sky.language.wgsl.expressions import ExpressionWriter, Place
from skyvale.sky.language.wgsl.marches import find_march, write_march
from skyvale.sky.language.wgsl.watchdog import Watchdog

_UNROLLED_TURNS = 16
_UNROLLED_LINES = 600  # With calls inlined. Past this, compiling costs more than the loop does.
# For a loop over a whole array, which Godot's driver unrolls. Only then do pixels that skip it
# still give their neighbours the right derivatives.
_UNROLLED_LINES_OVER_ARRAY = 4000
# For the software driver, which runs an unrolled march a sixth faster. Elsewhere than on the main
# path a loop is better, as it stops after one turn where no pixel takes its branch.
_MAIN_PATH_TURNS = 64
_MAIN_PATH_LINES = 10_000
_REPEATED_TEST_LINES = 30


class StatementWriter(ExpressionWriter):
    """A method that returns a bool says whether its statement always jumps away."""

    def __init__(self, program: Program, variant: Variant, may_grow: bool) -> None:
        super().__init__(program, variant)
        self.watchdog = Watchdog(self.code)
        self.returns = 0
        self.has_grown = False
        """A loop was unrolled or rewritten into more code, for speed."""
        self._may_grow = may_grow
        self._main_path_lines = _MAIN_PATH_LINES if variant.software and variant.many_pixels else 0

    def bind(self, symbol: Symbol, value: Value) -> None:
        if symbol.writes:
            self.bound[symbol] = Place(symbol.type, self.code.variable(value, symbol.name))
        else:
            self.bound[symbol] = value

    def statements(self, body: list[Statement]) -> bool:
        for statement in body:  # noqa: SIM110 (a generator would recurse on the C stack)
            if self._statement(statement):
                return True
        return False

    def _statement(self, node: Statement) -> bool:
        match node:
            case tree.Evaluate():
                self.value(node.value)
            case tree.Declare(symbol=symbol) if symbol.uniform is not None:
                pass
            case tree.Declare(symbol=symbol):
                self.bind(
                    symbol, self.value(node.value) if node.value else self.code.zero(symbol.type)
                )
            case tree.If():
                return self._if(node)
            case tree.Loop():
                self._loop(node)
            case tree.Switch():
                self._switch(node)
            case tree.Return():
                self.code.line(f"return {self.value(node.value)};" if node.value else "return;")
                self.returns += 1
                return True
            case _:
                self.code.line(f"{node.token.text};")
                return True
        return False

    def _aside(self, body: list[Statement], always_runs: bool = False) -> tuple[Fragment, bool]:
        was_main_path, returns = self.is_main_path, self.returns
        self.is_main_path &= always_runs
        with self.code.aside() as fragment:
            jumps = self.statements(body)
        self.is_main_path = was_main_path and self.returns == returns
        return fragment, jumps

    def _if(self, node: tree.If) -> bool:
        code = self.code
        live: list[tuple[Fragment, Value, Fragment, bool]] = []
        for condition, body in [
            *node.branches,
            (Expression(node.token, BOOL, (True,)), node.otherwise),
        ]:
            with code.aside() as test:
                holds = self.value(condition)
            body = [] if holds.constant == (False,) else body
            live.append((test, holds, *self._aside(body, bool(holds.constant) and not live)))
            if holds.constant == (True,):
                break
            if holds.constant and not test.lines:
                live.pop()
        test, holds, written, jumps = live[0]
        code.place(test)
        if len(live) == 1:
            code.place(written)
        elif len(live) == 2:
            start = code.current.mark()
            code.block(f"if {holds}", written)
            test, _, other, other_jumps = live[1]
            if test.lines or other.lines:
                code.block("else", test, other)
            sides = (written, jumps), (test + other, other_jumps)
            code.current.forks.append(Fork(start, code.current.mark(), holds.text, sides))
        else:
            # Side by side, since nested `else` blocks would soon be deeper than WGSL allows.
            taken = code.variable(holds)
            code.block(f"if {holds}", written)
            for test, holds, written, _ in live[1:]:
                code.line(f"if !{taken} {{")
                code.place(test)
                code.line(f"{taken} = {holds};")
                code.block(f"if {holds}", written)
                code.line("}")
        return len(live) == 1 and jumps

    def _switch(self, node: tree.Switch) -> None:
        code = self.code
        selector = self.value(node.selector)
        starts = {label: at for at, (labels, _) in enumerate(node.cases) for label in labels}
        default = starts.pop(None, len(node.cases))
        if selector.constant:
            reached = node.cases[starts.get(selector.constant[0], default) :]
            code.line("switch 0 { default {")
            code.place(self._aside([statement for _, body in reached for statement in body])[0])
            code.line("} }")
            return
        bodies = [self._aside(body) for _, body in node.cases]
        labels = [
            ", ".join(
                "default" if n is None else literal(selector.type, (n,)).text for n in numbers
            )
            for numbers, _ in node.cases
        ]
        falls_through = not all(jumps for _, jumps in bodies[:-1])
        entry = code.variable(literal(INT, (default,))) if falls_through else ""
        code.line(f"switch {selector} {{")
        for at, (body, _) in enumerate(bodies):
            code.block(f"case {labels[at]}", Fragment([f"{entry} = {at};"]) if entry else body)
        if default == len(node.cases):
            code.line("default {}")
        code.line("}")
        if falls_through:
            code.line("switch 0 { default {")
            for at, (body, _) in enumerate(bodies):
                code.block(f"if {entry} <= {at}", body)
            code.line("} }")

    def _constant_of(self, node: Expression) -> Constant | None:
        with self.code.aside() as dropped:
            constant = self.value(node).constant
        return None if dropped.lines else constant

    def _loop(self, loop: tree.Loop) -> None:
        code = self.code
        turns, is_exact = most_turns(loop, self._constant_of) or (None, False)
        is_do = loop.token.text == "do"
        with code.aside() as test:
            holds = [literal(BOOL, (True,)), *[self.value(each) for each in loop.conditions]][-1]
        if (holds.constant == (False,) and not is_do) or (turns == 0 and is_exact):
            code.place(test)
            return
        body, _ = self._aside(loop.body)
        with code.aside() as step:
            for each in loop.steps:
                self.value(each)
        with code.aside() as turn:
            code.block("", body)
            code.place(step)
        inner_turns = test.turns + turn.turns
        self.watchdog.check_unwatched(inner_turns)
        total = None if turns is None else (turns + 1) * (1 + inner_turns)
        if turns is None or total is None or code.current.turns + total > limits.DRIVER_TURNS:
            self._write_loop(loop, test, holds, body, step, inner_turns)
            return
        self.watchdog.note_unwatched(loop.token, total)
        if is_exact and not loop.has_jumps and self._unrolls(loop, turns, turns * turn.size):
            self.has_grown = True
            for _ in range(turns):
                code.block("", turn)
            return
        turns_before = code.current.turns
        splits = code.software and self._may_grow and not (is_do or code.needs_derivatives)
        march = find_march(body) if splits else None
        # A software driver would pay in full for the idle turns.
        evens = code.needs_derivatives and not (code.software or is_do)
        if march and turns_before + 3 * total <= limits.DRIVER_TURNS:
            self.has_grown = True
            write_march(code, march, test + _leaving(holds), step)
            total *= 3  # What follows the branch is written up to three times.
        elif evens and takes_derivatives(code, test.lines + turn.lines):
            write_even_loop(code, turns + 1, test + _leaving(holds) + body, step)
        else:
            self._write_loop(loop, test, holds, body, step, None)
        code.current.turns = turns_before + total
        code.current.repeated += max(turns - 1, 0) * (test.work + turn.work)

    def _unrolls(self, loop: tree.Loop, turns: int, lines: int) -> bool:
        if not self._may_grow:
            return False
        over_array = any((counter.symbol, turns) in self.indexes for counter in loop.counters)
        wide = over_array and self.code.needs_derivatives
        most_lines = _UNROLLED_LINES_OVER_ARRAY if wide else _UNROLLED_LINES
        if turns <= _UNROLLED_TURNS and lines <= most_lines:
            return True
        if self.is_main_path and turns <= _MAIN_PATH_TURNS and lines <= self._main_path_lines:
            self._main_path_lines -= lines
            return True
        return False

    def _write_loop(
        self,
        loop: tree.Loop,
        test: Fragment,
        holds: Value,
        body: Fragment,
        step: Fragment,
        watch: int | None,
    ) -> None:
        """`watch` is None for a loop that needs none, or else the turns of the loops within."""
        code = self.code
        turns_before = code.current.turns
        entered = "" if watch is None else self.watchdog.enter()
        started = code.variable(literal(BOOL, (False,))) if loop.token.text == "do" else ""
        # A software driver leaves a loop only at its end, so a test at the start costs a turn.
        tests_last = (
            code.software and self._may_grow and not started and "continue;" not in body.lines
        )
        tests_last &= test.size <= _REPEATED_TEST_LINES and not test.turns
        if tests_last:
            self.has_grown = True
            code.place(test)
            code.line(f"if {holds} {{")
        test += _leaving(holds)
        code.line("loop {")
        code.weigh(limits.LOOP_WEIGHT)
        if watch is not None:
            self.watchdog.turn(watch, test + body + step)
        if started:
            code.block(f"if {started}", test)
            code.line(f"{started} = true;")
        elif not tests_last:
            code.place(test)
        code.block("", body)
        if tests_last:
            code.place(step + test)
            code.line("}")
        elif step.lines:
            code.block("continuing", step)
        code.line("}")
        if watch is not None:
            self.watchdog.leave(loop.token, entered)
        code.current.turns = turns_before


def _leaving(holds: Value) -> Fragment:
    return Fragment([] if holds.constant == (True,) else [f"if !{holds} {{ break; }}"])
