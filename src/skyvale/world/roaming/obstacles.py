"""A map of what stands on the ground round a place."""

from __future__ import annotations

import math

import numpy as np

from skyvale.core.settings import Array
from skyvale.scene.scene import Scene
from skyvale.scene.species import HABITS, Species
from skyvale.world.ecology.tiles import far_trees_side
from skyvale.world.free_ground import meshes_in_the_way

_MOST_CELLS = 2000  # Along a side.
_TALL_M = 8.0  # A taller plant can be passed under, between its lower branches.
_STEM = 0.035  # The radius of a stem that leans, as a share of the height.
_LOG = 0.08  # A log's thickness, as a share of its length.
_STEP_M = 0.3  # What is lower is stepped or driven over.


class Obstacles:
    """The heights of the tops of things, each widened by `clearance` metres.

    It covers `reach` metres round the camera, but no land whose trees are not in `scene.trees`.
    Places are complex numbers, x + zi.

    Attributes:
        solid: Of stems, low plants, boulders and meshes, by x and z; -inf where there is none.
        crowns: Of those and of whole trees.
    """

    def __init__(self, scene: Scene, reach: float, clearance: float, cell: float) -> None:
        low, high = np.full(2, -np.inf), np.full(2, np.inf)
        if terrain := scene.terrain:
            half = np.minimum(terrain.size, far_trees_side(scene) or np.inf) / 2
            low, high = terrain.centre - half, terrain.centre + half
        middle = np.clip(scene.camera.position[::2], low, high)
        self.low, self.high = np.maximum(middle - reach, low), np.minimum(middle + reach, high)
        self.cell = max(cell, 2 * reach / _MOST_CELLS)
        shape = np.ceil((self.high - self.low) / self.cell).astype(int) + 1
        self.solid, self.crowns = (np.full(shape, -np.inf, np.float32) for _ in range(2))
        self._margin = clearance + self.cell * math.sqrt(0.5)
        self._add_trees(scene)
        self._add_meshes(scene)
        np.maximum(self.crowns, self.solid, out=self.crowns)

    def holds(self, places: Array) -> Array:
        xz = np.stack([places.real, places.imag], axis=-1)
        return np.asarray(((xz >= self.low) & (xz <= self.high)).all(axis=-1))

    def at(self, tops: Array, places: Array) -> Array:
        """`tops` is one of its maps."""
        cells = self._cells(np.stack([places.real, places.imag], axis=-1))
        return np.asarray(tops[cells[..., 0], cells[..., 1]])

    def _cells(self, xz: Array) -> Array:
        cells = np.rint((xz - self.low) / self.cell)
        return np.asarray(cells.clip(0, np.subtract(self.solid.shape, 1)), int)

    def _add_trees(self, scene: Scene) -> None:
        if not scene.trees or not len(scene.trees.positions):
            return
        species, heights, _ = scene.trees.per_tree()
        widths, rises, has_stem = np.array([*map(shape_of, scene.trees.species_list)])[species].T
        feet, crowns = scene.trees.positions, widths * heights
        reach = (crowns + self._margin)[:, None]
        near = ((feet[:, ::2] + reach > self.low) & (feet[:, ::2] - reach < self.high)).all(axis=1)
        near &= rises * heights > _STEP_M
        stems = np.where((has_stem > 0) & (heights > _TALL_M), _STEM * heights, crowns)
        for tops, radii in (self.solid, stems), (self.crowns, crowns):
            self._add_discs(
                tops, feet[near, ::2], radii[near], (feet[:, 1] + rises * heights)[near]
            )

    def _add_discs(self, tops: Array, centres: Array, radii: Array, heights: Array) -> None:
        reaches = np.ceil((radii + self._margin) / self.cell).astype(int)
        for reach in np.unique(reaches).tolist():
            own, steps = reaches == reach, np.arange(-reach, reach + 1)
            disc = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) * self.cell
            disc = disc[np.hypot(*disc.T) <= (reach + 0.5) * self.cell]
            for offsets in np.array_split(disc, max(len(disc) * int(own.sum()) >> 21, 1)):
                x, z = self._cells(centres[own, None] + offsets).T
                np.maximum.at(tops, (x, z), heights[own].astype(np.float32))

    def _add_meshes(self, scene: Scene) -> None:
        for low, high in meshes_in_the_way(scene):
            ends = np.array([low[::2] - self._margin, high[::2] + self._margin])
            (left, top), (right, bottom) = self._cells(ends)
            covered = self.solid[left : right + 1, top : bottom + 1]
            np.maximum(covered, high[1], out=covered)


def shape_of(species: Species) -> tuple[float, float, bool]:
    """Its radius and its top, as shares of a plant's height, and whether it stands on a stem."""
    if any(form.habit == "log" for form in species.forms):
        return 0.5, _LOG, False
    widths = (form.value("width") / 2 for form in species.forms if "width" in HABITS[form.habit])
    return max(widths, default=species.crown_radius), 1.05, not species.is_solid
