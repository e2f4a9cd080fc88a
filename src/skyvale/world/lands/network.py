"""Growing a network of streams, coarse to fine."""

from __future__ import annotations

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Texture
from skyvale.gpu.wgsl import count_of
from skyvale.world.grid import grid_uniform
from skyvale.world.lands.processes import Streams

_NETWORK, _NODE = "world/lands/network.wgsl", "world/lands/node.wgsl"
UNITS_A_METRE = count_of(_NODE, "UNITS_A_METRE")
_UNIT_AREA_M2 = count_of(_NODE, "AREA_SIDE") ** 2
_NO_OFFSET, _IS_SETTLED = 0x808000, 16  # As node.wgsl reads them.
_FILLS = 3  # The widest pit, in nodes, that drawing a stream on a finer grid leaves.
_LONGEST_NEW_STREAM = 24  # Nodes, from a ridge to a settled stream.
_SETTLED_CELLS = 6  # A stream that drains this many cells keeps its bed on the next grid.


class Network:
    """A square of nodes round the origin, each in the middle of a `cell` of so many metres."""

    def __init__(
        self, commands: Commands, streams: Streams, seed: int, cell: int, side: int
    ) -> None:
        self.commands, self.streams, self.seed = commands, streams, seed
        self.cell, self.side = cell, side
        corner = (cell * (1 - side) / 2,) * 2
        self.grid = grid_uniform(corner, cell, (side, side), seed)
        gpu = commands.gpu
        self.nodes, self._spare = (Texture(gpu, (side, side), "rgba32uint") for _ in range(2))
        self._legs, self._counts = Texture(gpu, (side, side), "r32uint"), Buffer(gpu, 4 * side**2)
        self._slopes = Buffer(gpu, _slope_table(streams))
        self._longest = 2 * side

    def start(self, heights: Array, steepness: Array, outlets: Array) -> None:
        """From heights in metres that lead to the `outlets`, which stay as they are."""
        marks = _NO_OFFSET | outlets * _IS_SETTLED
        area = np.full_like(marks, (self.cell * self.side) ** 2 // _UNIT_AREA_M2)
        steepness = steepness * count_of(_NODE, "STEEPNESS_ONE")
        self.nodes.write(np.rint(np.stack([heights * UNITS_A_METRE, area, steepness, marks], -1)))

    def split(self, side: int) -> Network:
        """The middle of this one, on a grid that is twice as fine."""
        fine = Network(self.commands, self.streams, self.seed, self.cell // 2, side)
        fine._longest = _LONGEST_NEW_STREAM
        fine._step("split", first=(self.side - side // 2) // 2, nodes=self.nodes)
        for _ in range(_FILLS):
            fine._step("fill_pits")
        return fine

    def erode(self, rounds: int) -> Network:
        for number in range(rounds):
            self._step("link_nodes", number)
            self._run("gather")
            self._step("grade")
            self._step("climb")
        return self

    def _step(self, entry: str, number: int = 0, first: int = 0, **own: Texture) -> None:
        self._run(entry, number, first, **own)
        self.nodes, self._spare = self._spare, self.nodes

    def _run(self, entry: str, number: int = 0, first: int = 0, **own: Texture) -> None:
        growth = {
            "cell": self.cell,
            "first": (first, first),
            "settled": _SETTLED_CELLS * (2 * self.cell) ** 2 // _UNIT_AREA_M2,
            "longest": self._longest,
            "uneven": round(self.streams.uneven * count_of(_NODE, "STEEPNESS_ONE")),
            "number": number,
        }
        shared = {
            "grid": self.grid,
            "growth": growth,
            "slopes": self._slopes,
            "counts": self._counts,
            "nodes": self.nodes,
            "new_nodes": self._spare,
            "legs": self._legs,
            "new_legs": self._legs,
        }
        kernel = self.commands.gpu.kernel(_NETWORK, entry)
        self.commands.dispatch(kernel, (self.side, self.side), shared, **own)


def _slope_table(streams: Streams) -> Array:
    """A power law between each two of the given slopes."""
    sides, degrees = np.transpose(streams.slopes)
    doublings = np.log2(sides**2 / _UNIT_AREA_M2)
    slopes = np.exp(np.interp(np.arange(32), doublings, np.log(np.tan(np.radians(degrees)))))
    return np.array(np.rint(slopes * count_of(_NETWORK, "SLOPE_ONE")), np.int32)
