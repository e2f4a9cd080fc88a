"""Every model, packed into the arrays that `types.wgsl` describes."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import constants_of
from skyvale.render.trees.models.broadleaves import beech, fern, shrub
from skyvale.render.trees.models.conifers import larch, pine, snag, spruce
from skyvale.render.trees.models.crown_light import crown_light
from skyvale.render.trees.models.floor import herb, twigs
from skyvale.render.trees.models.growth import Limbs, Plant, column
from skyvale.render.trees.models.reeds import reed
from skyvale.render.trees.models.solids import Solid, boulder, log, moss
from skyvale.render.trees.models.textures import TEXTURES
from skyvale.scene.settings import Array
from skyvale.scene.trees import SPECIES

TYPES = "render/trees/types.wgsl"
_GIVE = 0.045  # Metres that a breeze's gust moves a unit of flex.
_THINNEST_PIXELS = 0.12  # The radius under which wood is not drawn.
_LABELS = {"boulder": "boulder", "twigs": "ground", "moss": "ground"}
_LABELS |= dict.fromkeys(("shrub", "fern", "herb", "reed"), "shrub")
_BROWN = (1.3, 0.75, 0.75)  # The factor on the colour of withered foliage.


class Recipe(NamedTuple):
    """`make` is named after the species, and takes the height and then `shape`."""

    make: Callable[..., Plant | Solid]
    height: float
    crowding: float
    shape: tuple[float, ...] = ()


# Plants come first, as a plant's index is its row in the impostor atlas. A species' models adjoin.
RECIPES = (
    Recipe(spruce, 28, 0.1, (0.44, 0.97, 0.8, 0.4)),
    Recipe(spruce, 21, 0.1, (0.54, 0.98, 0.35, 0.2)),
    Recipe(spruce, 32, 0.3, (0.34, 0.92, 1.0, 0.6)),
    Recipe(spruce, 25, 0.3, (0.42, 0.84, 0.9, 1.0)),
    Recipe(spruce, 30, 0.8, (0.39, 0.62, 0.7, 0.5)),
    Recipe(spruce, 23, 0.7, (0.47, 0.72, 0.4, 0.3)),
    Recipe(spruce, 33, 0.9, (0.31, 0.56, 1.0, 0.9)),
    Recipe(spruce, 11, 0.4, (0.56, 0.98, 0.2, 0.3)),
    Recipe(spruce, 3.2, 0.4, (0.72, 0.97, 0.0, 0.0)),
    Recipe(pine, 22, 0.5, (0.42, 0.44)),
    Recipe(pine, 18, 0.1, (0.54, 0.62)),
    Recipe(pine, 25, 0.9, (0.36, 0.36)),
    Recipe(pine, 5, 0.4, (0.70, 0.88)),
    Recipe(beech, 24, 0.2, (0.66, 0.90)),
    Recipe(beech, 17, 0.1, (0.80, 0.92)),
    Recipe(beech, 27, 0.9, (0.50, 0.60)),
    Recipe(beech, 7, 0.4, (0.62, 0.90)),
    Recipe(larch, 26, 0.3, (0.44, 0.82)),
    Recipe(larch, 29, 0.85, (0.36, 0.52)),
    Recipe(larch, 13, 0.3, (0.52, 0.92)),
    Recipe(snag, 22, 0.5),
    Recipe(shrub, 3.0, 0.3, (1.3,)),
    Recipe(shrub, 1.4, 0.3, (1.9,)),
    Recipe(shrub, 0.35, 0.8, (9.0,)),
    Recipe(fern, 0.7, 0.5, (3, 50)),
    Recipe(fern, 0.7, 0.5, (2, 75)),
    Recipe(herb, 0.16, 0.5, (0.75,)),
    Recipe(twigs, 0.2, 0.5, (1.2,)),
    Recipe(reed, 2.3, 0.1, (1.7, 48, 0.12)),
    Recipe(reed, 0.8, 0.1, (1.0, 6, 0.1)),
    Recipe(reed, 0.9, 0.1, (0.8, 4, 0.55)),
    Recipe(boulder, 1.0, 0.3, (2.6, 2.0)),
    Recipe(boulder, 1.0, 0.3, (2.2, 1.9)),
    Recipe(boulder, 1.0, 0.3, (3.2, 2.2)),
    Recipe(boulder, 1.0, 0.3, (2.4, 1.8)),
    Recipe(moss, 0.2, 0.5, (1.5, 1.1)),
    Recipe(moss, 0.2, 0.5, (1.1, 0.9)),
    Recipe(log, 10, 0.5, (0.22,)),
    Recipe(log, 5, 0.5, (0.17,)),
)


def _bytes(values: Array, scale: int) -> Array:
    """N × 4 numbers as WGSL's `pack4x8unorm` (255) or `pack4x8snorm` (127) packs them."""
    rounded = np.rint(np.clip(values, -1, 1) * scale).astype(np.int16).astype(np.uint8, order="C")
    return np.asarray(rounded.view(np.uint32)[:, 0])


def _parts(
    kind: int | Array, base: Array, along: Array, across: Array, tint: Array, flutter: float = 0.0
) -> Array:
    parts = np.zeros(len(base), struct_type(f"{TYPES}:Part"))
    parts["kind"], parts["base"], parts["along"], parts["across"] = kind, base, along, across
    parts["tint"] = _bytes(np.column_stack([np.sqrt(tint), np.full(len(base), flutter)]), 255)
    return parts


def _flex(base: Array, tip: Array, height: float) -> Array:
    halves = np.column_stack([base, tip]) * _GIVE / height
    return np.asarray(halves.astype(np.float16).view(np.uint32)[:, 0])


def _wood(plant: Plant, limbs: Limbs, height: float) -> Array:
    base = limbs.points[:, :-1].reshape(-1, 3)
    along = np.diff(limbs.points, axis=1).reshape(-1, 3)
    radii = limbs.radius[:, :-1].ravel(), limbs.radius[:, 1:].ravel()
    foot, top, branches = np.array(plant.bark)
    stem = foot + (top - foot) * column(np.clip(base[:, 1] / height * 3.5 - 1, 0, 1))
    tint = branches + (stem - branches) * column(np.clip(radii[0] / 0.05 - 0.2, 0, 1))
    layer = np.where(radii[0] > 0.045, TEXTURES.index(plant.bark_texture), TEXTURES.index("smooth"))
    kind = int(constants_of(TYPES, "PART_")["wood"]) | layer << 16
    parts = _parts(kind, base, along, np.column_stack([*radii, 0 * radii[0]]), tint)
    parts["flex"] = _flex(limbs.flex[:, :-1].ravel(), limbs.flex[:, 1:].ravel(), height)
    parts["phase"] = np.repeat(limbs.phase, limbs.flex.shape[1] - 1)
    return parts


def _plant(rng: Generator, plant: Plant, height: float, coverage: Array) -> tuple[Array, Array]:
    """Its wood and its sprays, in metres. `coverage` is that of each tile of foliage."""
    wood = np.concatenate([_wood(plant, limbs, height) for limbs in plant.wood], dtype=_part_type())
    wood = wood[np.argsort(-wood["across"][:, 0], kind="stable")]
    cards = plant.sprays[rng.permutation(len(plant.sprays))]
    areas = 2 * np.linalg.norm(np.cross(cards.along, cards.across), axis=1) * coverage[cards.tile]
    leaves = np.concatenate([cards.base + t * cards.along for t in (0.25, 0.5, 0.75)])
    bases, sides = np.vstack([wood["base"], cards.base]), np.vstack([wood["along"], cards.along])
    light = crown_light(leaves, np.tile(areas / 3, 3), np.vstack([bases, bases + sides]))

    # Sprays differ a little, boughs differ more, and those in the light are yellower.
    sunny = light[-len(cards) :, 3] - 0.55
    bough = np.sin(cards.phase * 57), np.sin(cards.phase * 91)
    value = np.exp(rng.normal(0, 0.17, len(cards)) + 0.14 * bough[0] + 0.25 * sunny)
    yellow = rng.normal(0, 0.03, len(cards)) + 0.05 * bough[1] + 0.15 * sunny
    tint = column(value) * (1 + column(yellow) * (1, 0, -1)) / 4
    tint[cards.phase * 977 % 1 < plant.withered] *= _BROWN
    sprays = _parts(cards.tile, cards.base, cards.along, cards.across, tint, plant.flutter)
    sprays["flex"], sprays["phase"] = (
        _flex(cards.flex, cards.flex + 0.25 * plant.give, height),
        cards.phase,
    )
    wood["light"][:, :2], sprays["light"][:, :2] = np.split(
        _bytes(light, 127).reshape(2, -1).T, [len(wood)]
    )
    return wood, sprays


def _facets(solid: Solid) -> Array:
    corners, light = solid.triangles()
    base, along, across = corners[:, 0], *(corners[:, k] - corners[:, 0] for k in (1, 2))
    kind = int(constants_of(TYPES, "PART_")["facet"]) | TEXTURES.index(solid.texture) << 16
    parts = _parts(kind, base, along, across, np.tile(solid.albedo, (len(base), 1)))
    light[..., 3] *= np.clip(0.75 + 2 * corners[..., 1] / corners[..., 1].max(), 0.5, 1)
    parts["light"] = _bytes(light.reshape(-1, 4), 127).reshape(-1, 3)
    return parts


def _part_type() -> np.dtype[np.void]:
    return struct_type(f"{TYPES}:Part")


def _outline(wood: Array, sprays: Array) -> tuple[float, list[tuple[float, float, float, float]]]:
    """The radius about the stem, and `Model.frames`."""
    ends = [parts["base"] + end * parts["along"] for parts in (wood, sprays) for end in (0, 1)]
    ends += [end + side * sprays["across"] for end in ends[2:] for side in (-1, 1)]
    points = np.concatenate(ends)
    points = points[points[:, 1] > -0.03]  # The rest is under the ground.
    reach, y = np.hypot(points[:, 0], points[:, 2]), points[:, 1]
    radius = float(np.quantile(reach, 0.998)) * 1.03
    frames = []
    for elevation in np.arange(3) * constants_of(TYPES, "FRAME_")["elevation_step"]:
        up, back = np.cos(elevation), np.sin(elevation)
        low, high = (y * up - reach * back).min(), (y * up + reach * back).max()
        frames.append((low - 0.005, high + 0.005, radius + 0.7 * back**2, 0.0))
    return radius, frames


def grow_models(coverage: Array) -> tuple[Array, Array]:
    """The `Models` and all `Part`s, given the share that each tile of foliage covers."""
    models = np.zeros(1, struct_type(f"{TYPES}:Models"))
    codes = {name: code for code, name in enumerate(SPECIES)} | constants_of(TYPES, "SPECIES_")
    labels = constants_of("render/common/surface.wgsl", "LABEL_")
    packed: list[Array] = []
    for index, (make, height, crowding, shape) in enumerate(RECIPES):
        rng = np.random.default_rng(index)
        grown = make(rng, height, *shape)
        if isinstance(grown, Solid):
            wood, sprays = _facets(grown), np.zeros(0, _part_type())
        else:
            wood, sprays = _plant(rng, grown, height, coverage)
            height = max(float((p["base"] + p["along"])[:, 1].max()) for p in (wood, sprays))
        for parts in (wood, sprays):
            parts["kind"] |= index << 8
            for name in ("base", "along", "across"):
                parts[name] /= height
        first = sum(map(len, packed))
        areas = 2 * np.linalg.norm(np.cross(sprays["along"], sprays["across"]), axis=1)
        thinnest = _THINNEST_PIXELS / 2.0 ** np.arange(2, 18)
        radius, frames = _outline(wood, sprays)
        kin = [k for k, recipe in enumerate(RECIPES) if recipe.make is make]
        models["of_species"][0, int(codes[make.__name__]), :2] = kin[0], kin[-1] + 1
        models["each"][0, index] = (
            grown.give if isinstance(grown, Plant) else 0.0,
            labels[_LABELS.get(make.__name__, "tree")],
            height,
            crowding,
            first + len(wood),
            len(sprays),
            first,
            areas.sum() / max(len(areas), 1),
            radius,
            (wood["across"][:, :1] > thinnest).sum(0).reshape(4, 4),
            frames,
        )
        packed += [wood, sprays]
    return models, np.concatenate(packed, dtype=_part_type())
