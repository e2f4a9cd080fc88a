"""The time that each named step takes on the device."""

from __future__ import annotations

from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.gpu.readback import Readback
from skyvale.gpu.resources import Buffer

if TYPE_CHECKING:
    from skyvale.gpu.commands import Commands

_MOST_QUERIES = 4096  # WebGPU's limit on a query set.


class Stopwatch:
    """Runs each step alone, by the host's clock. Mesa's software Vulkan driver takes its
    timestamps when it flushes, not when a pass ends, and its host is the device anyway.
    """

    def __init__(self, commands: Commands) -> None:
        self._commands = commands
        self._marker = Buffer(commands.gpu, 8)
        self._times: dict[str, float] = {}

    def around(self, name: str) -> None:
        """The `timestamp_writes` of one more pass."""

    def end_step(self, name: str) -> None:
        done = self._commands.read(self._marker, (1,), np.uint32)
        began = perf_counter()
        self._commands.submit()
        done.get()
        self._times[name] = self._times.get(name, 0.0) + 1000 * (perf_counter() - began)

    def collect(self) -> dict[str, float]:
        """Wait, and give the milliseconds of each step."""
        self._commands.step("")
        return {name: self._times[name] for name in self._commands.steps}


class Timestamps:
    """A pair of timestamps round each pass."""

    def __init__(self, commands: Commands) -> None:
        self._commands, gpu = commands, commands.gpu
        if "timestamp-query" not in gpu.features:
            raise SkyvaleError(f"{gpu.adapter} cannot time passes")
        self._queries = gpu.device.create_query_set(type="timestamp", count=_MOST_QUERIES)
        self._ticks = gpu.device.create_buffer(
            size=8 * _MOST_QUERIES, usage="QUERY_RESOLVE|COPY_SRC"
        )
        self._names: list[str] = []

    def around(self, name: str) -> dict[str, Any] | None:
        """The `timestamp_writes` of one more pass."""
        first = 2 * len(self._names)
        if first == _MOST_QUERIES:
            return None
        self._names.append(name)
        return {
            "query_set": self._queries,
            "beginning_of_pass_write_index": first,
            "end_of_pass_write_index": first + 1,
        }

    def end_step(self, name: str) -> None:
        self._commands.encoder()  # It ends the pass.

    def collect(self) -> dict[str, float]:
        """Wait, and give the milliseconds of each step."""
        names, commands = self._names, self._commands
        self.end_step("")
        count = 2 * len(names)
        ticks = Readback(commands.staging, 8 * count, (len(names), 2), np.int64)
        commands.encoder().resolve_query_set(self._queries, 0, count, self._ticks, 0)
        commands.encoder().copy_buffer_to_buffer(self._ticks, 0, ticks.buffer, 0, 8 * count)
        commands.submit()
        times = dict.fromkeys(names, 0.0)
        tick_ms = commands.gpu.queue.nanoseconds_a_tick() * 1e-6
        for name, (start, end) in zip(names, ticks.get().tolist(), strict=True):
            times[name] += (end - start) * tick_ms
        return times


Timers = Stopwatch | Timestamps


def timers_for(commands: Commands) -> Timers:
    return (Timestamps if commands.gpu.profile.has_true_timestamps else Stopwatch)(commands)
