"""What a habit has grown, as the `Part`s of model.wgsl."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from skyvale.core.settings import Array
from skyvale.gpu.layout import struct_type
from skyvale.gpu.wgsl import constants_of
from skyvale.scene.species import BARK_TEXTURES, Bark
from skyvale.world.plants.crown_light import crown_light
from skyvale.world.plants.limbs import Limbs, Plant, column
from skyvale.world.plants.solids import Solid

MODEL = "world/plants/model.wgsl"
PART = struct_type(f"{MODEL}:Part")
KINDS = {name: int(code) for name, code in constants_of(MODEL, "PART_").items()}
_GIVE = 0.045  # Metres that a breeze's gust moves a unit of flex.
_BROWN = (1.3, 0.75, 0.75)  # The factor on the colour of withered foliage.


def packed_bytes(values: Array, scale: int) -> Array:
    """N × 4 numbers as WGSL's `pack4x8unorm` (255) or `pack4x8snorm` (127) packs them."""
    rounded = np.rint(np.clip(values, -1, 1) * scale).astype(np.int16).astype(np.uint8, order="C")
    return np.asarray(rounded.view(np.uint32)[:, 0])


def new_parts(
    kind: int | Array, base: Array, along: Array, across: Array, tint: Array, flutter: float = 0.0
) -> Array:
    parts = np.zeros(len(base), PART)
    parts["kind"], parts["base"], parts["along"], parts["across"] = kind, base, along, across
    parts["tint"] = packed_bytes(np.column_stack([np.sqrt(tint), np.full(len(base), flutter)]), 255)
    return parts


def _flex(base: Array, tip: Array, height: float) -> Array:
    halves = np.column_stack([base, tip]) * _GIVE / height
    return np.asarray(halves.astype(np.float16).view(np.uint32)[:, 0])


def _wood(bark: Bark, limbs: Limbs, height: float) -> Array:
    base = limbs.points[:, :-1].reshape(-1, 3)
    along = np.diff(limbs.points, axis=1).reshape(-1, 3)
    radii = limbs.radius[:, :-1].ravel(), limbs.radius[:, 1:].ravel()
    foot, top, branches = np.array(
        [each or bark.color for each in (None, bark.top_color, bark.twig_color)]
    )
    stem = foot + (top - foot) * column(np.clip(base[:, 1] / height * 3.5 - 1, 0, 1))
    tint = branches + (stem - branches) * column(np.clip(radii[0] / 0.05 - 0.2, 0, 1))
    rough, smooth = map(BARK_TEXTURES.index, (bark.texture, "smooth"))
    kind = KINDS["wood"] | np.where(radii[0] > 0.045, rough, smooth) << 16
    parts = new_parts(kind, base, along, np.column_stack([*radii, 0 * radii[0]]), tint)
    parts["flex"] = _flex(limbs.flex[:, :-1].ravel(), limbs.flex[:, 1:].ravel(), height)
    parts["phase"] = np.repeat(limbs.phase, limbs.flex.shape[1] - 1)
    return parts


def plant_parts(
    rng: Generator, plant: Plant, bark: Bark, height: float, coverage: Array
) -> tuple[Array, Array]:
    """Its wood and its sprays, in metres. `coverage` is that of each tile of foliage."""
    wood = np.concatenate([_wood(bark, limbs, height) for limbs in plant.wood], dtype=PART)
    wood = wood[np.argsort(-wood["across"][:, 0], kind="stable")]
    order = rng.permutation(len(plant.sprays))
    cards, withered = plant.sprays[order], np.broadcast_to(plant.withered, order.shape)[order]
    areas = 2 * np.linalg.norm(np.cross(cards.along, cards.across), axis=1) * coverage[cards.tile]
    leaves = np.concatenate([cards.base + t * cards.along for t in (0.25, 0.5, 0.75)])
    bases, sides = np.vstack([wood["base"], cards.base]), np.vstack([wood["along"], cards.along])
    light = crown_light(leaves, np.tile(areas / 3, 3), np.vstack([bases, bases + sides]))

    # Sprays differ a little, boughs differ more, and those in the light are yellower.
    sunny = light[len(light) - len(cards) :, 3] - 0.55
    bough = np.sin(cards.phase * 57), np.sin(cards.phase * 91)
    value = np.exp(rng.normal(0, 0.17, len(cards)) + 0.14 * bough[0] + 0.25 * sunny)
    yellow = rng.normal(0, 0.03, len(cards)) + 0.05 * bough[1] + 0.15 * sunny
    tint = column(value) * (1 + column(yellow) * (1, 0, -1)) / 4
    tint[cards.phase * 977 % 1 < withered] *= _BROWN
    sprays = new_parts(cards.tile, cards.base, cards.along, cards.across, tint, plant.flutter)
    sprays["flex"], sprays["phase"] = (
        _flex(cards.flex, cards.flex + 0.25 * plant.give, height),
        cards.phase,
    )
    wood["light"][:, :2], sprays["light"][:, :2] = np.split(
        packed_bytes(light, 127).reshape(2, -1).T, [len(wood)]
    )
    return wood, sprays


def solid_parts(solid: Solid, bark: Bark) -> Array:
    corners, light = solid.triangles()
    base, along, across = corners[:, 0], *(corners[:, k] - corners[:, 0] for k in (1, 2))
    kind = KINDS["facet"] | BARK_TEXTURES.index(bark.texture) << 16
    parts = new_parts(kind, base, along, across, np.tile(bark.color, (len(base), 1)))
    light[..., 3] *= np.clip(0.75 + 2 * corners[..., 1] / corners[..., 1].max(), 0.5, 1)
    parts["light"] = packed_bytes(light.reshape(-1, 4), 127).reshape(-1, 3)
    return parts
