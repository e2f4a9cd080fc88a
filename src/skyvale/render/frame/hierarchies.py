"""Hierarchies of boxes for rays. The host sorts the items, and the GPU fits the boxes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Scope
from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import count_of

_WGSL = "render/frame/hierarchy.wgsl"
NODE = struct_type(f"{_WGSL}:Node")
_LEAF = count_of(_WGSL, "LEAF") << 30
_NO_ITEM = (1 << 30) - 1


class Hierarchies:
    """One for each run of items, which are numbered as the rows of `centres` are.

    Attributes:
        firsts: Where each lies among all nodes, which count from `first_node`.
        nodes: WGSL's, with their links and without their boxes.
    """

    def __init__(self, centres: Array, runs: Sequence[range], first_node: int = 0) -> None:
        depths = np.array([max(len(run) - 1, 0).bit_length() for run in runs])
        sizes = 2 << depths
        self.firsts = (first_node + np.cumsum(sizes) - sizes).astype(np.uint32)
        self.nodes = np.zeros(sizes.sum(), NODE)
        starts, counts = np.array([(run.start, len(run)) for run in runs]).T[..., None]
        coordinates = np.ascontiguousarray(centres.T, np.float32)
        by_height: dict[int, list[Array]] = defaultdict(list)
        for depth in np.unique(depths).tolist():
            own = depths == depth
            # Some items stand twice, so that every branch parts its own in equal halves.
            places = np.arange(1 << depth) * counts[own] >> depth
            is_real = (np.diff(places, prepend=-1) > 0) & (counts[own] > 0)
            axes, order = _halvings(coordinates, starts[own] + places, depth)
            items = np.where(is_real, starts[own] + places, _NO_ITEM).ravel()[order]
            for level in range(depth + 1):
                heap = np.arange(1 << level, 2 << level)
                nodes = (self.firsts[own, None] + heap).ravel()
                children = (self.firsts[own, None] + 2 * heap).ravel()
                links = _LEAF | items if level == depth else axes[level] << 30 | children
                self.nodes["link"][nodes - first_node] = links
                by_height[depth - level].append(nodes)
        self._passes = [np.concatenate(by_height[height]) for height in sorted(by_height)]
        self._order: Buffer | None = None

    def fit(self, commands: Commands, scope: Scope) -> None:
        """`scope` has `nodes_out`, and the hook `item_bounds`."""
        gpu, first = commands.gpu, 0
        self._order = self._order or Buffer(gpu, np.concatenate(self._passes).astype(np.uint32))
        for height, nodes in enumerate(self._passes):
            kernel = (
                gpu.kernel(_WGSL, "fit_branches") if height else scope.kernel(gpu, "fit_leaves")
            )
            threads = min(len(nodes), 1 << 16), -(-len(nodes) >> 16)
            fitting = {"first": first, "count": len(nodes)}
            commands.dispatch(kernel, threads, scope, fitting=fitting, fitting_order=self._order)
            first += len(nodes)


def _halvings(coordinates: Array, items: Array, depth: int) -> tuple[list[Array], Array]:
    """Halves each row of `items` at the median of its longest side, again and again.

    It returns those sides for each level, and the order that the items end in.
    """
    order, axes = np.arange(items.size), []
    points = coordinates.take(items.ravel(), axis=1, mode="clip")
    for level in range(depth):
        length = 1 << (depth - level)
        starts = np.arange(0, items.size, length)
        highs, lows = (end.reduceat(points, starts, axis=1) for end in (np.maximum, np.minimum))
        axes.append((highs - lows).argmax(axis=0))
        keys = points.reshape(3, -1, length)[axes[-1], np.arange(len(starts))]
        moves = (np.argpartition(keys, length // 2, axis=1) + starts[:, None]).ravel()
        order, points = order[moves], points.take(moves, axis=1)
    return axes, order
