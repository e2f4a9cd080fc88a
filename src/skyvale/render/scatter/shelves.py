"""Species' models, laid one after another in the GPU's buffers and atlases."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from skyvale.core.cache import Arrays
from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Gpu, Texture
from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import count_of
from skyvale.scene.species import BARK_TEXTURES, Species
from skyvale.world.plants import key_of, models_of
from skyvale.world.plants.bare import bare_tiles_of
from skyvale.world.plants.foliage import TILE
from skyvale.world.plants.mips import LAYERS, mips_of
from skyvale.world.plants.parts import KINDS, MODEL, PART

TYPES = "render/scatter/types.wgsl"
MIPS = count_of(MODEL, "CUT_OUT_MIPS")
_MOST_MODELS, _TILES_ACROSS, _CORNERS_A_ROW = (
    count_of(TYPES, name) for name in ("MOST_MODELS", "FOLIAGE_ACROSS", "CORNERS_A_ROW")
)
_NO_SKIN = count_of(MODEL, "NO_SKIN")
_MOST_PARTS = 1 << 24  # A chunk holds its first in 24 bits.


class Atlas:
    """The three textures of atlas.wgsl, for pictures of one `size` at these columns and rows."""

    def __init__(self, gpu: Gpu, size: tuple[int, int], places: Sequence[tuple[int, int]]) -> None:
        self._corners = np.reshape(places, (-1, 2)) * size
        whole = self._corners.max(0) + size if places else (1 << MIPS, 1 << MIPS)
        self._textures = {
            name: Texture(gpu, tuple(whole), f"{'rgba'[: len(channels)]}8unorm", MIPS)
            for name, channels in LAYERS.items()
        }

    def write(self, pictures: Arrays, first: int) -> None:
        """Fill the places from `first` on, with some pictures' `as_layers`."""
        corners = self._corners[first:].tolist()
        for name, texture in self._textures.items():
            for mip in range(MIPS):
                for texels, (x, y) in zip(pictures[f"{name}{mip}"], corners, strict=False):
                    texture.write_part(texels, (x >> mip, y >> mip), mip)

    def bindings(self, prefix: str) -> dict[str, Texture]:
        return {f"{prefix}_{name}": texture for name, texture in self._textures.items()}


class Shelves:
    """Some species on the GPU. The `bare` ones have twigs too, and if `stripped` no leaves.

    Attributes:
        models: WGSL's `Models`.
        ranges: Each species' first model and the one after its last, by its key.
        bare_tiles: The first of each bare one's `bare_tiles_of`, likewise.
        bindings: The parts and their textures.
    """

    def __init__(
        self,
        gpu: Gpu,
        species: Sequence[Species],
        bare: Sequence[Species] = (),
        *,
        stripped: bool = False,
    ) -> None:
        twigs = [bare_tiles_of(each) for each in bare]
        grown = [models_of(each) for each in species]
        models, parts, tiles, corners, skins = (
            np.cumsum([0, *(len(each.get(name, ())) for each in grown)]).tolist()
            for name in ("models", "parts", "masks0", "corners", "skins0")
        )
        _refuse_past("forms", models[-1], _MOST_MODELS)
        _refuse_past("branches, sprays and triangles", parts[-1], _MOST_PARTS)
        _refuse_past("sprays of foliage to paint", tiles[-1] + 2 * len(twigs), min(KINDS.values()))
        _refuse_past("textures", skins[-1], _NO_SKIN)
        self.ranges = {key_of(each): (models[k], models[k + 1]) for k, each in enumerate(species)}
        self.bare_tiles = {key_of(each): tiles[-1] + 2 * k for k, each in enumerate(bare)}
        self.has_skins = corners[-1] > 0

        self.models = np.zeros(1, struct_type(f"{TYPES}:Models"))
        self.models["stone_layer"], self.models["moss_layer"] = map(
            BARK_TEXTURES.index, ("stone", "moss")
        )
        all_parts = Buffer(gpu, parts[-1] * PART.itemsize)
        for k, own in enumerate(grown):
            own["models"]["first_wood"] += parts[k]
            own["models"]["first_spray"] += parts[k]
            self.models["each"][0, models[k] : models[k + 1]] = own["models"]
            _renumber(own["parts"], tiles[k], corners[k], skins[k])
            if stripped:
                _strip(own["parts"], self.bare_tiles[key_of(species[k])])
            all_parts.write(own["parts"], parts[k] * PART.itemsize)

        foliage = Atlas(
            gpu, TILE, [divmod(k, _TILES_ACROSS)[::-1] for k in range(tiles[-1] + 2 * len(twigs))]
        )
        for own, first in zip(grown + twigs, [*tiles[:-1], *self.bare_tiles.values()], strict=True):
            if "masks0" in own:
                foliage.write(own, first)
        self.bindings: dict[str, Any] = {
            "parts": all_parts,
            "mip_sampler": gpu.sampler(mipmap_filter="nearest"),
            **foliage.bindings("foliage"),
            **_skin_bindings(gpu, [own for own in grown if "corners" in own]),
        }


def mipped_texture(gpu: Gpu, mips: Sequence[Array]) -> Texture:
    """From each mip's layers × height × width × RGBA."""
    # OpenGL takes 1, 6 or 12 square layers for a plain texture or for cubes.
    layers = len(mips[0]) + (len(mips[0]) == 1 or len(mips[0]) % 6 == 0)
    texture = Texture(gpu, (*mips[0].shape[2:0:-1], layers), "rgba8unorm", len(mips))
    for mip, texels in enumerate(mips):
        texture.write_part(texels, (0, 0), mip)
    return texture


def _refuse_past(what: str, count: int, most: int) -> None:
    if count > most:
        raise SkyvaleError(f"a scene's species have {count:,} {what}, and may have {most:,}")


def _renumber(parts: Array, first_tile: int, first_corner: int, first_skin: int) -> None:
    kinds = parts["kind"] & 255
    parts["kind"] += np.uint32(first_tile) * (kinds < min(KINDS.values()))
    if (is_skin := kinds == KINDS["skin"]).any():
        parts["flex"] += np.uint32(first_corner) * is_skin
        parts["kind"] += np.uint32(first_skin << 16) * (is_skin & (parts["kind"] >> 16 != _NO_SKIN))


def _strip(parts: Array, twigs: int) -> None:
    kinds = parts["kind"] & 255
    is_spray = kinds < min(KINDS.values())
    parts["kind"] += (np.uint32(twigs) - kinds) * is_spray
    leaves_no_twig = is_spray & (np.arange(len(parts)) % count_of(TYPES, "SPRAYS_A_TWIG") != 0)
    parts["along"][leaves_no_twig | ((kinds == KINDS["skin"]) & (parts["phase"] > 0))] = 0


def _skin_bindings(gpu: Gpu, grown: list[Arrays]) -> dict[str, Any]:
    corners = np.concatenate([np.zeros((0, 4), np.uint32), *(own["corners"] for own in grown)])
    rows = len(corners) // _CORNERS_A_ROW + 1
    padded = np.pad(corners, ((0, rows * _CORNERS_A_ROW - len(corners)), (0, 0)))
    textured = [mips_of(own, "skins") for own in grown if "skins0" in own]
    mips = [np.concatenate(layers) for layers in zip(*textured, strict=True)]
    return {
        "skin_corners": Texture(gpu, (_CORNERS_A_ROW, rows), "rgba32uint").write(padded),
        "skin_textures": mipped_texture(gpu, mips or [np.zeros((1, 1, 1, 4), np.uint8)]),
    }
