"""The tiling textures of rock, stones, rills and mottling."""

from __future__ import annotations

from skyvale.core.cache import cached_arrays, code_digest
from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Texture
from skyvale.render.terrain.atlas import fill_mips

_TILES = {
    "rock_tile": (1024, ("sculpt_rock", "emboss")),
    "stone_tile": (512, ("sculpt_stones", "emboss")),
    "litter_tile": (512, ("sculpt_litter", "emboss")),
    "rill_tile": (512, ("sculpt_rills", "emboss")),
    "mottle_tile": (512, ("mottle",)),
}


def make_tiles(commands: Commands) -> dict[str, Texture]:
    gpu = commands.gpu
    code = code_digest("render/terrain/tiles.*", "gpu/library/*noise.wgsl")
    drawn = cached_arrays(("ground tiles", str(gpu.adapter), code), lambda: _draw(commands))
    tiles = {}
    for name, texels in drawn.items():
        side = len(texels)
        tiles[name] = Texture(gpu, (side, side), "rgba8unorm", side.bit_length()).write(texels)
        fill_mips(commands, tiles[name])
    return tiles


def _draw(commands: Commands) -> dict[str, Array]:
    gpu, tiles = commands.gpu, {}
    for name, (side, entries) in _TILES.items():
        tile, sculpture = Texture(gpu, (side, side), "rgba8unorm"), Buffer(gpu, 8 * side * side)
        for entry in entries:
            kernel = gpu.kernel("render/terrain/tiles.wgsl", entry)
            commands.dispatch(kernel, tile.size, new_tile=tile, sculpture=sculpture)
        tiles[name] = tile
    # A copy waits for the kernels before it, which would then be compiled one after another.
    readbacks = {name: commands.read_texture(tile) for name, tile in tiles.items()}
    commands.submit()
    return {name: readback.get() for name, readback in readbacks.items()}
