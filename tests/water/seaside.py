"""One small land with every kind of water, under a white sky."""

import numpy as np
from shapes import rays

import skyvale as sv

WATER = sv.label_names().index("water")
SIDE = 64
LAKES = {(270.0, -250.0): 18.0, (270.0, -80.0): 12.0}  # The middle of each, and its level.
RIVER_Z, GLIDE_X, RAPIDS_X = 200.0, 240.0, 360.0


def river_level(x):
    """It flows along +X, gently and then steeply."""
    return np.interp(x, (160, 330, 400), (19.0, 18.0, 4.0))


def seaside():
    """The sea lies to the west of x = 0, over a slope of 1 in 30. The wind blows on shore."""
    x, z = np.meshgrid(*[np.linspace(-400, 400, 201)] * 2)
    ground = np.interp(x, (-400, 90, 150), (-400 / 30, 3, 20))
    water = np.full(x.shape, -50.0)
    for (east, south), level in LAKES.items():
        away = np.hypot(x - east, z - south)
        ground = np.minimum(ground, level - 4 + 4 * (away / 40) ** 2)
        water[away < 80] = level
    trough = np.hypot(z - RIVER_Z, np.minimum(x - 190, 0))
    ground = np.minimum(ground, river_level(x) - 1 + (trough / 12) ** 2)
    water = np.where((x > 160) & (z > 100), river_level(x), water)
    scene = sv.Scene(terrain=sv.Terrain(ground, 800, water=water), sea=sv.Sea(), biome=sv.Biome())
    scene.environment.background_color = (1, 1, 1)
    return scene


def from_above(x, z, span, level=0.0):
    """It looks straight down on `span` metres, with +X to the right and +Z at the bottom."""
    fov = 2 * np.degrees(np.arctan(1 / 8))
    return sv.Camera((x, level + 4 * span, z), (x, level, z), fov, up=(0, 0, -1))


def positions(frame):
    """Of what each pixel shows."""
    return frame.camera.position + frame.depth[..., None] * rays(frame.camera, (SIDE, SIDE))


def grey(frame):
    return frame.linear[..., :3].astype(float).mean(axis=-1)


def shift_between(first, second, most=8):
    """The pixels, to the right and down, by which a pattern has moved."""
    inner, steps = slice(most, -most), range(-most, most + 1)

    def misfit(shift):
        return (np.roll(second, (-shift[1], -shift[0]), (0, 1)) - first)[inner, inner].std()

    return np.array(min(((right, down) for right in steps for down in steps), key=misfit))
