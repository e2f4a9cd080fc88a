"""The tiling textures of rock, stones and mottling."""

from __future__ import annotations

from skyvale.gpu import Buffer, Commands, Texture
from skyvale.render.terrain.atlas import fill_mips

_TILES = {
    "rock_tile": (1024, ("sculpt_rock", "emboss")),
    "stone_tile": (512, ("sculpt_stones", "emboss")),
    "litter_tile": (512, ("sculpt_litter", "emboss")),
    "mottle_tile": (512, ("mottle",)),
}


def make_tiles(commands: Commands) -> dict[str, Texture]:
    gpu, tiles = commands.gpu, {}
    for name, (side, entries) in _TILES.items():
        tile = tiles[name] = Texture(gpu, (side, side), "rgba8unorm", side.bit_length())
        sculpture = Buffer(gpu, 8 * side * side)
        for entry in entries:
            kernel = gpu.kernel("render/terrain/tiles.wgsl", entry)
            commands.dispatch(kernel, tile.size, new_tile=tile, sculpture=sculpture)
        fill_mips(commands, tile)
    return tiles
