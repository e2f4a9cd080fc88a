"""A grid of heights on the GPU, and the routing of water over it."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Iterator
from typing import Any

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Vector2
from skyvale.gpu import Buffer, Commands, Gpu, Texture, Uniform, open_gpu, uniform_of
from skyvale.gpu.adapters import choose_adapter
from skyvale.gpu.readback import Staging

_DRAINAGE = "world/drainage.wgsl"
_ROUTING_PASSES = 7  # Water runs 2^7 samples.


class Grid:
    """Each step reads its `heights` and writes the next. `shared` are bindings for every kernel."""

    def __init__(
        self, commands: Commands, corner: Vector2, cell: float, sides: tuple[int, int], seed: int
    ) -> None:
        self.commands, self.sides = commands, sides
        self.grid = grid_uniform(corner, cell, sides, seed)
        self.shared: dict[str, Any] = {}
        self.heights, self._spare = self.texture(), self.texture()
        self._routing: list[Buffer] = []

    def texture(self, format: str = "r32float") -> Texture:
        """A software driver reads one ten times as fast as a buffer."""
        return Texture(self.commands.gpu, self.sides, format)

    def buffer(self, words: int = 1) -> Buffer:
        return Buffer(self.commands.gpu, 4 * words * math.prod(self.sides))

    def run(self, path: str, entry: str, **own: Any) -> None:
        kernel = self.commands.gpu.kernel(path, entry)
        own = {"grid": self.grid, "heights": self.heights, "new_heights": self._spare} | own
        self.commands.dispatch(kernel, self.sides, self.shared, **own)
        self.commands.settle()

    def step(self, path: str, entry: str, **own: Any) -> None:
        self.run(path, entry, **own)
        self.heights, self._spare = self._spare, self.heights

    def route(self, number: int = 0) -> Buffer:
        """The water and rubble that pass through each sample, until the next call."""
        self._routing = self._routing or [self.buffer(words) for words in (2, 2, 2, 1, 1)]
        loads, arrived, arriving, links, new_links = self._routing
        self.run(_DRAINAGE, "link_downhill", new_links=links, loads=loads, turn=turn_of(number))
        for left in range(_ROUTING_PASSES, -1, -1):
            moves = {"links": links, "new_links": new_links, "arrived": arrived, "loads": loads}
            self.run(_DRAINAGE, "pass_downhill", arriving=arriving, turn=turn_of(left), **moves)
            links, new_links, arrived, arriving = new_links, links, arriving, arrived
        return loads


def grid_uniform(corner: Vector2, cell: float, sides: tuple[int, int], seed: int) -> Uniform:
    """WGSL's `Grid`."""
    return uniform_of("world/grid.wgsl:Grid", corner=corner, cell=cell, sides=sides, seed=seed)


def turn_of(number: int, strength: float = 0.0) -> dict[str, float]:
    return {"number": number, "strength": strength}


def land_maker(backend: str | None, adapter: int | str | None) -> Gpu:
    """The chosen adapter, through its Vulkan driver if it has one that opens.

    OpenGL rounds differently, and a change of back end should move no gully and no tree.
    """
    chosen = choose_adapter(backend, adapter)
    if chosen.backend == "gl":
        with contextlib.suppress(SkyvaleError):
            return open_gpu("vulkan", chosen.name)
    return open_gpu(adapter=chosen.index)


@contextlib.contextmanager
def recording(gpu: Gpu, earlier: Commands | None = None) -> Iterator[Commands]:
    """An `earlier` recording is carried on, with the bind groups that it has made."""
    with gpu.working():
        commands = earlier or Commands(gpu)
        if not gpu.profile.shares_process_memory:
            commands.staging = _staging(gpu)
        yield commands


def free_staging() -> None:
    """Give back the buffers through which lands were read. The next land makes them again."""
    _staging.cache_clear()


@functools.lru_cache(1)
def _staging(gpu: Gpu) -> Staging:
    """Kept, since a GPU takes longer to allocate read-back buffers than to make the land."""
    return Staging(gpu)
