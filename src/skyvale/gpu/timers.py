"""The time that each named step takes on the device."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from skyvale.errors import SkyvaleError
from skyvale.gpu.readback import Readback

if TYPE_CHECKING:
    from skyvale.gpu.commands import Commands
    from skyvale.gpu.device import Gpu

_MOST_QUERIES = 4096  # WebGPU's limit on a query set.


class Timers:
    """A pair of timestamps round each pass."""

    def __init__(self, gpu: Gpu) -> None:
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

    def collect(self, commands: Commands) -> dict[str, float]:
        """Wait, and give the milliseconds of each step since the last call."""
        names, self._names = self._names, []
        count = 2 * len(names)
        ticks = Readback(commands.staging, 8 * count, (len(names), 2), np.int64)
        commands.encoder().resolve_query_set(self._queries, 0, count, self._ticks, 0)
        commands.encoder().copy_buffer_to_buffer(self._ticks, 0, ticks.buffer, 0, 8 * count)
        commands.submit()
        times = dict.fromkeys(names, 0.0)
        for name, (start, end) in zip(names, ticks.get().tolist(), strict=True):
            times[name] += (end - start) * 1e-6
        return times
