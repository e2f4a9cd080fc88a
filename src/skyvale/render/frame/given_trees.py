"""Plants and stones on the GPU, as given_trees.wgsl reads them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from skyvale.gpu import Buffer, Commands, Scope
from skyvale.scene.species import Species
from skyvale.world.ecology import Things
from skyvale.world.paths.index import room_of


def given_trees(
    commands: Commands, things: Things, listed: Sequence[Species], paths: Buffer | None
) -> Scope:
    """Its bindings, and `tree_seeds`. Those that stand on one of the `paths` get no height."""
    gpu, count = commands.gpu, len(things.heights)
    given = Scope(
        given_count={"trees": count},
        tree_feet=Buffer(gpu, things.positions),
        tree_heights=Buffer(gpu, things.heights),
        tree_species=Buffer(gpu, np.pad(things.species, (0, -count % 4))),
        tree_seeds=Buffer(gpu, things.seeds),
    )
    if paths is None or not count:
        return given
    cleared = Buffer(gpu, 4 * count)
    commands.dispatch(
        gpu.kernel("render/frame/clear_paths.wgsl", "clear_paths"),
        (min(count, 1 << 16), -(-count >> 16)),
        given,
        path_index=paths,
        rooms=Buffer(gpu, np.array([room_of(each) for each in listed], np.float32)),
        cleared_heights=cleared,
    )
    return given | Scope(tree_heights=cleared)
