"""Models of plants and stones, with their textures. None depends on the scene."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator

from skyvale.core.cache import Arrays, begin_arrays, cached_arrays, code_digest
from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Array
from skyvale.core.srgb import to_bytes
from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.scene.mesh import unit
from skyvale.scene.species import BARK_TEXTURES, Bark, Species
from skyvale.world.plants import broadleaves, conifers, floor, forking, palms, reeds, solids
from skyvale.world.plants.bark import SIDE, paint_textures
from skyvale.world.plants.form import Form, Sheet
from skyvale.world.plants.limbs import Plant
from skyvale.world.plants.mips import as_layers, cut_out_mips, halve
from skyvale.world.plants.parts import KINDS, MODEL, PART, packed_bytes, plant_parts, solid_parts
from skyvale.world.plants.skins import skinned

FLAGS = {name: int(bit) for name, bit in constants_of(MODEL, "MODEL_").items()}
_HABITS: dict[str, Callable[[Generator, Form], Plant | solids.Solid]] = {
    "broadleaf": broadleaves.broadleaf,
    "forking": forking.forking,
    "thicket": forking.thicket,
    "palm": palms.palm,
    "columns": palms.columns,
    "bush": broadleaves.bush,
    "rosette": broadleaves.rosette,
    "spire": conifers.spire,
    "sweeping": conifers.sweeping,
    "padded": conifers.padded,
    "snag": conifers.snag,
    "sheaf": reeds.sheaf,
    "carpet": floor.carpet,
    "litter": floor.litter,
    "boulder": solids.boulder,
    "cushion": solids.cushion,
    "log": solids.log,
}
_THINNEST_PIXELS = constants_of(MODEL, "THINNEST_")["pixels"]
_MAT_RADIUS = 1.5  # In heights. What is wider lies on the ground, and tilts with it.
_MOST_PARTS = 1_500_000


def key_of(species: Species) -> tuple[str, ...]:
    """All that a species' models follow from."""
    return _code(), species.digest


def model_count(species: Species) -> int:
    return len(species.forms) or 1


def models_of(species: Species) -> Arrays:
    """Its `models` and `parts`, the `foliage_mips` of its tiles, and `corners` and `skinsN`.

    Places and layers count from this species' first. They are made once, and kept on disk.
    """
    return cached_arrays(*_species_entry(species))


def bark_mips() -> Arrays:
    """`barkN`: layers × side × side × RGBA."""
    return cached_arrays(*_bark_entry())


def begin_bark() -> None:
    """As `begin_arrays`, for `bark_mips`."""
    begin_arrays(*_bark_entry())


def begin_models(species: Iterable[Species]) -> None:
    """As `begin_arrays`, for `models_of`. Those with most forms take longest, and go first."""
    for each in sorted(species, key=lambda each: -len(each.forms)):
        begin_arrays(*_species_entry(each))


def _code() -> str:
    return code_digest("world/plants/*.*", "scene/species.py")


def _species_entry(species: Species) -> tuple[object, Callable[[], Arrays]]:
    return ("species", key_of(species)), lambda: _model(species)


def _bark_entry() -> tuple[object, Callable[[], Arrays]]:
    return ("bark", _code()), _bark


def _bark() -> Arrays:
    sides = [SIDE >> mip for mip in range(SIDE.bit_length() - 1)]
    mips = [np.empty((len(BARK_TEXTURES), side, side, 4), np.uint8) for side in sides]
    for layer, planes in enumerate(paint_textures()):
        for texels in mips:
            np.stack(list(to_bytes(planes)), -1, out=texels[layer])
            planes = halve(planes)
    return {f"bark{mip}": texels for mip, texels in enumerate(mips)}


def _model(species: Species) -> Arrays:
    models = np.zeros(model_count(species), struct_type(f"{MODEL}:Model"))
    models["give"], models["gloss"] = species.give, species.gloss
    models["flags"] = FLAGS["lies" if species.is_solid else "leafy"]
    arrays = _from_meshes(species, models) if species.meshes else _from_forms(species, models)
    models["flags"][models["radius"] > _MAT_RADIUS] |= FLAGS["lies"]
    return arrays | {"models": models}


def _from_forms(species: Species, models: Array) -> Arrays:
    sheet, packed = Sheet(), list[Array]()
    for index, (growth, model) in enumerate(zip(species.forms, models, strict=True)):
        rng, height = np.random.default_rng(growth.seed), growth.height
        grown = _HABITS[growth.habit](rng, Form(growth, sheet))
        if isinstance(grown, Plant):
            if len(grown.sprays) + sum(map(len, packed)) > _MOST_PARTS:
                raise SkyvaleError(
                    f"the species '{species.name}' has more than {_MOST_PARTS:,} branches and "
                    "sprays; give it fewer or smaller forms, or larger sprays"
                )
            coverage = np.array([tile.mean() for tile, _ in sheet.tiles])
            wood, sprays = plant_parts(rng, grown, growth.bark, height, coverage)
            height = max((p["base"] + p["along"])[:, 1].max(initial=0) for p in (wood, sprays))
            model["give"] *= grown.give
            model["flags"] |= FLAGS["stems"]
        else:
            wood, sprays = solid_parts(grown, growth.bark), np.zeros(0, PART)
            model["give"], model["flags"] = 0.0, model["flags"] | FLAGS["levels"]
        _describe(model, wood, sprays, float(height), sum(map(len, packed)))
        thinnest = _THINNEST_PIXELS / 2.0 ** np.arange(2, 18)
        model["wood_counts"] = (wood["across"][:, :1] > thinnest).sum(0).reshape(4, 4)
        model["crowding"], model["seed"] = growth.crowding, growth.seed
        model["stains"] = _stains(growth.bark)
        for parts in (wood, sprays):
            parts["kind"] |= index << 8
        packed += [wood, sprays]
    arrays = {"parts": np.concatenate(packed, dtype=PART)}
    return arrays | foliage_mips(sheet.tiles) if sheet.tiles else arrays


def foliage_mips(tiles: list[tuple[Array, Array]]) -> Arrays:
    """`as_layers`, for tiles as `Canvas.texels` gives them."""
    each = []
    for coverage, channels in tiles:
        flat = np.concatenate([coverage[None] / 2, channels])  # Its depth is that of the card.
        each.append(cut_out_mips(coverage[None], flat[:, None], count_of(MODEL, "CUT_OUT_MIPS")))
    return as_layers(np.concatenate(mip, 1) for mip in zip(*each, strict=True))


def _from_meshes(species: Species, models: Array) -> Arrays:
    parts, corners, skins = skinned(species.meshes)
    tops = (parts["base"] + side for side in (0, parts["along"], parts["across"]))
    _describe(models[0], parts, parts[:0], float(max(top[:, 1].max() for top in tops)), 0)
    models["wood_counts"] = len(parts)
    mips = {f"skins{k}": np.stack(layers) for k, layers in enumerate(zip(*skins, strict=True))}
    return {"parts": parts, "corners": corners, **mips}


def _describe(model: Array, wood: Array, sprays: Array, height: float, first: int) -> None:
    """Scale the parts to a height of 1, and fill in what follows from them."""
    for parts in (wood, sprays):
        for name in ("base", "along", "across"):
            parts[name] /= height
    areas = 2 * np.linalg.norm(np.cross(sprays["along"], sprays["across"]), axis=1)
    model["height"], model["spray_area"] = height, areas.sum() / max(len(areas), 1)
    model["first_wood"], model["first_spray"], model["sprays"] = (
        first,
        first + len(wood),
        len(sprays),
    )
    model["radius"], model["frames"] = _outline(wood, sprays)


def _stains(bark: Bark) -> Array:
    colors = np.sqrt([bark.moss, bark.lichen, bark.stone_lichen, bark.litter])
    return packed_bytes(np.pad(colors, ((0, 0), (0, 1))), 255)


def _outline(wood: Array, sprays: Array) -> tuple[float, list[tuple[float, float, float, float]]]:
    """The radius about the stem, and `Model.frames`."""
    ends = [parts["base"] + end * parts["along"] for parts in (wood, sprays) for end in (0, 1)]
    ends += [end + side * sprays["across"] for end in ends[2:] for side in (-1, 1)]
    limbs, skins = (wood["kind"] & 255 == KINDS[name] for name in ("wood", "skin"))
    base, across = wood["base"], wood["across"]
    out = unit(base[limbs] * (1, 0, 1) + 1e-9) * across[limbs, :1]
    ends.append(base[limbs] + out)  # A cactus may be no wider than its stem.
    points = np.concatenate([*ends, base[skins] + across[skins]])
    shown = points[:, 1] > -0.03  # The rest is under the ground.
    x, y, z = (each[shown] for each in points.T)
    reach = np.hypot(x, z)
    # A few stray twigs may be cut off, but no part of a user's model.
    radius = float(np.quantile(reach, 1.0 if skins.any() else 0.998)) * 1.03
    frames = []
    for elevation in np.arange(3) * constants_of(MODEL, "ELEVATION_")["step"]:
        up, back = np.cos(elevation), np.sin(elevation)
        low, high = (y * up - reach * back).min(), (y * up + reach * back).max()
        frames.append((low - 0.005, high + 0.005, radius + 0.7 * back**2, 0.0))
    return radius, frames
