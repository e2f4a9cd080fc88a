"""Keeping each submission short, so that no system takes a slow GPU for a hung one.

Windows resets a GPU that can neither finish nor pre-empt a DMA buffer within 2 seconds, and a
driver need not pre-empt within one ("Timeout detection and recovery" and "GPU preemption" in
Microsoft's driver documentation). So all work has an estimate, in milliseconds of an H100. Commands
are cut into submissions of `profile.submission_ms`, and a dispatch that is longer runs in parts.
"""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, NamedTuple

from skyvale.gpu.wgsl import Module, assemble, closing

if TYPE_CHECKING:
    from skyvale.gpu.device import Gpu

PART = "pace__part"  # A uniform: the index of a part, and their count.

_USUAL_THREAD_NS = 0.06  # Of a kernel that reads a few dozen texels and some noise.

Area = tuple[tuple[int, int], tuple[int, int]]  # The first texel, and the one past the last.


class Parts(NamedTuple):
    """How many times a dispatch runs, for `ms` each. `is_split` if it takes `with_parts`."""

    times: int
    ms: float
    is_split: bool


class _Estimate(NamedTuple):
    """Of a dispatch: so much and so much more for each thread, or else the price of its step."""

    ms: float = 0.0
    thread_ns: float = 0.0
    varies: bool = False
    price: Callable[[str], float] | None = None


class Pace:
    """The estimates of one stream of commands. The innermost `with` holds."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._estimate = gpu, _Estimate(thread_ns=_USUAL_THREAD_NS)
        self._step_is_paid = False
        self._submission_ms = 0.0

    @property
    def is_limited(self) -> bool:
        return self._gpu.profile.submission_ms < math.inf

    def each_thread(self, ns: float) -> AbstractContextManager[None]:
        """Within it, a dispatch takes so long for each of its threads."""
        return self._using(_Estimate(thread_ns=ns))

    def each_dispatch(self, ms: float, *, varies: bool = False) -> AbstractContextManager[None]:
        """If the estimate `varies` from frame to frame, one kernel serves any number of parts."""
        return self._using(_Estimate(ms, varies=varies))

    def each_step(self, price: Callable[[str], float]) -> AbstractContextManager[None]:
        """Within it, the dispatches of a step together take the `price` of its name."""
        self._step_is_paid = True  # Until the first begins.
        return self._using(_Estimate(price=price))

    def begin_step(self) -> None:
        self._step_is_paid = False

    def parts(self, step: str, threads: int, most: float = math.inf) -> Parts:
        """Those of the next dispatch. `threads` is 0 if only the GPU knows them."""
        (ms, thread_ns, varies, price), budget = self._estimate, self._gpu.profile.submission_ms
        if not self.is_limited:
            return Parts(1, 0.0, False)
        ms += 1e-6 * thread_ns * threads
        if price and not self._step_is_paid:
            ms = price(step)
            self._step_is_paid = ms <= budget  # Or else any of its dispatches may be the long one.
        times = int(max(min(math.ceil(ms / budget), most), 1))
        return Parts(times, ms / times, times > 1 or varies)

    def starts_submission(self, ms: float) -> bool:
        """Count work that is about to be recorded. True if it must not follow what came before."""
        before = self._submission_ms
        is_full = before > 0 and ms > 0 and before + ms > self._gpu.profile.submission_ms
        self._submission_ms = ms if is_full else before + ms
        return is_full

    def end_submission(self) -> None:
        self._submission_ms = 0.0

    @contextlib.contextmanager
    def _using(self, estimate: _Estimate) -> Iterator[None]:
        outer, self._estimate = self._estimate, estimate
        try:
            yield
        finally:
            self._estimate = outer


def with_parts(module: Module, entry: str) -> Module:
    """Each part is dispatched whole, and its workgroups take turns at being the ones that run.

    So ids are as ever, the GPU may count the workgroups, and each part has some from all over.
    """
    text = module.texts[entry]
    head = re.search(rf"\bfn {entry}\(", text)
    assert head
    end = closing(text, head.end(), "()")
    parameters, names = text[head.end() : end], []
    for builtin in ("workgroup_id", "num_workgroups"):
        found = re.search(rf"@builtin\({builtin}\)\s*(\w+)", parameters)
        names.append(found[1] if found else f"pace__{builtin}")
        if not found:
            parameters = f"@builtin({builtin}) {names[-1]}: vec3u, {parameters}"
    group, groups = names
    place = f"({group}.z * {groups}.y + {group}.y) * {groups}.x + {group}.x"
    opening = f"{{ if ({place}) % {PART}.y != {PART}.x {{ return; }}"
    text = text[: head.end()] + parameters + text[end:].replace("{", opening, 1)
    texts = *module.directives, *{**module.texts, entry: text}.values()
    return assemble((), (entry,), "\n".join([*texts, f"var<uniform> {PART}: vec4u;"]))


def tiles_of(area: Area, count: int) -> list[Area]:
    """At least `count` of them, for a fragment shader, unless they are single texels."""
    (left, top), (right, bottom) = area
    down = max((bottom - top) // count, 1)
    across = max(min((right - left) * (bottom - top) // count, right - left), 1)
    return [
        ((x, y), (min(x + across, right), min(y + down, bottom)))
        for y in range(top, bottom, down)
        for x in range(left, right, across)
    ]
