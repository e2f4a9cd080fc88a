"""Space in a long array on the GPU, so that one mesh or image can change while the others stay."""

from __future__ import annotations

from collections import defaultdict

_LEAST_SPARE = 1 << 12


class Room:
    """For `count` items, and some more up to `most`. Once `outgrown`, it spares as many again.

    Doubling makes the cost of filling a new one, shared out over all additions, a constant.
    """

    def __init__(self, count: int, most: int, outgrown: bool) -> None:
        spare = _LEAST_SPARE + (count if outgrown else count // 4)
        self.size, self._end = max(count, min(count + spare, most)), 0
        self._free: dict[int, list[int]] = defaultdict(list)

    def take(self, count: int) -> int:
        """Where a run of `count` begins: one that was given back, or a new one."""
        if self._free.get(count):
            return self._free[count].pop()
        self._end += count
        return self._end - count

    def give_back(self, first: int, count: int) -> None:
        self._free[count].append(first)

    @property
    def overflows(self) -> bool:
        return self._end > self.size
