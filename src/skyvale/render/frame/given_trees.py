"""Plants and stones on the GPU, as given_trees.wgsl reads them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Scope
from skyvale.gpu.scratch import Scratch
from skyvale.scene.species import Species
from skyvale.world.ecology import Things
from skyvale.world.paths.index import room_of


def given_trees(
    commands: Commands,
    things: Things,
    listed: Sequence[Species],
    paths: Buffer | None,
    scratch: Scratch | None = None,
    room: int = 0,
) -> Scope:
    """Its bindings, and `tree_seeds`. Those that stand on one of the `paths` get no height.

    The buffers may be those of a `scratch`, and have `room` for at least so many things.
    """
    gpu, count = commands.gpu, len(things.heights)
    buffer, room = (scratch or Scratch(gpu)).room, max(room, count)

    def filled(name: str, values: Array, size: int) -> Buffer:
        buffer(name, size).write(values)
        return buffer(name, size)

    given = Scope(
        given_count={"trees": count, "first": 0},
        tree_feet=filled("feet", things.positions, 12 * room),
        tree_heights=filled("heights", things.heights, 4 * room),
        tree_species=filled("species", np.pad(things.species, (0, -count % 4)), room),
        tree_seeds=filled("seeds", things.seeds, 4 * room),
    )
    if paths is None or not count:
        return given
    cleared = buffer("cleared heights", 4 * room)
    rooms = np.array([room_of(each) for each in listed], np.float32)
    commands.dispatch(
        gpu.kernel("render/frame/clear_paths.wgsl", "clear_paths"),
        (min(count, 1 << 16), -(-count >> 16)),
        given,
        path_index=paths,
        rooms=filled("rooms", rooms, rooms.nbytes),
        cleared_heights=cleared,
    )
    return given | Scope(tree_heights=cleared)
