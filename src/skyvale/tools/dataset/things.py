"""A picture's instances, numbered so that a PNG holds them, and a table of what each one is."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from skyvale.core.settings import Array
from skyvale.scene.origin import terrain_origin
from skyvale.scene.scene import Scene
from skyvale.scene.species import HABITS, Species
from skyvale.world.ecology import Things
from skyvale.world.ecology.tiles import FIRST_FAR_ID, MOST_IN_A_TILE, far_species

_FIRST_STONE, _FIRST_TREE = 1 << 23, 1 << 24  # In `frame.instances`.
_FIRST_COUNTED, _FIRST_TREE_IN_FILES = 1 << 22, 1 << 23  # A PNG's three channels hold 24 bits.
THING = np.dtype(
    [
        ("id", "<u4"),
        ("frame_id", "<u4"),
        ("label", "u1"),
        ("species", "<i2"),
        ("pixels", "<u4"),
        ("position", "<f8", 3),
        ("height", "<f4"),
        ("stem_diameter", "<f4"),
    ]
)


def numbered(
    instances: Array, labels: Array, scene: Scene, tiles: dict[int, Things]
) -> tuple[Array, Array, list[str]]:
    """`frame.instances` as the files have them, a row for each, and the names of the species."""
    flat = instances.ravel()
    changes = np.ones(len(flat) + 1, bool)
    np.not_equal(flat[1:], flat[:-1], out=changes[1:-1])
    edges = np.flatnonzero(changes)  # Runs are far fewer than pixels.
    starts, lengths = edges[:-1], edges[1:] - edges[:-1]
    ids, which = np.unique(flat[starts], return_inverse=True)
    table = np.zeros(len(ids), THING)
    table["frame_id"], table["pixels"] = ids, np.bincount(which, lengths)
    table["label"][which] = labels.ravel()[starts]
    is_tree, is_mesh = (ids >= _FIRST_TREE) & (ids < FIRST_FAR_ID), ids < _FIRST_STONE
    table["id"] = np.where(is_tree, ids - (_FIRST_TREE - _FIRST_TREE_IN_FILES), ids)
    table["id"][~is_tree & ~is_mesh] = _FIRST_COUNTED + np.arange((~is_tree & ~is_mesh).sum())
    table["species"] = -1
    table["position"] = table["height"] = table["stem_diameter"] = np.nan

    names: list[str] = []
    if scene.trees:
        own = Things(scene.trees.positions, *scene.trees.per_tree())
        rows = np.flatnonzero(is_tree)
        _describe(table, rows, own.taken(ids[rows] - _FIRST_TREE), scene.trees.species_list, names)
    # The ids are in order, so each tile's follow each other.
    firsts, begins = np.unique(ids - ids % MOST_IN_A_TILE, return_index=True)
    spans = zip(firsts.tolist(), np.split(np.arange(len(ids)), begins[1:]), strict=True)
    if shown := {first: rows for first, rows in spans if first in tiles}:
        assert scene.terrain
        far = Things.joined([tiles[x].taken(ids[rows] - x) for x, rows in shown.items()])
        far = far._replace(positions=far.positions + terrain_origin(scene.terrain))
        _describe(table, np.concatenate([*shown.values()]), far, far_species(scene), names)
    picture = np.repeat(table["id"][which], lengths).reshape(instances.shape)
    order = np.argsort(table["id"], kind="stable")
    return picture, table.take(order[table["id"][order] > 0]), names


def _describe(
    table: Array, rows: Array, things: Things, listed: Sequence[Species], names: list[str]
) -> None:
    table["position"][rows], table["height"][rows] = things.positions, things.heights
    for code in np.unique(things.species).tolist():
        species, own = listed[code], things.species == code
        if species.name not in names:
            names.append(species.name)
        table["species"][rows[own]] = names.index(species.name)
        table["stem_diameter"][rows[own]] = _stems(species, things.heights[own])


def _stems(species: Species, heights: Array) -> Array:
    """Those of the forms that are nearest in height."""
    forms = [form for form in species.forms if "stem" in HABITS[form.habit]]
    if not forms:
        return np.full(len(heights), np.nan)
    grown, shares = np.array([(form.height, form.value("stem")) for form in forms]).T
    return np.asarray(heights * shares[np.abs(np.log(heights[:, None] / grown)).argmin(axis=1)])
