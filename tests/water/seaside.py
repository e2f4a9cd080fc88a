"""Small scenes with water, and the rays of their cameras."""

import numpy as np
from shapes import rays

import skyvale as sv

WATER = sv.label_names().index("water")
GROUND_TRUTH = "depth", "normal", "labels", "instances", "flow"


def white_sky(**parts):
    scene = sv.Scene(**parts)
    scene.environment.background_color = (1, 1, 1)
    return scene


def from_above(x, z, height, span):
    """It looks straight down on `span` metres, with +X to the right and +Z at the bottom."""
    fov = 2 * np.degrees(np.arctan(span / 2 / height))
    return sv.Camera((x, height, z), (x, 0, z), fov, up=(0, 0, -1))


def ground_of(height, size, samples=65):
    """Arrays of x and z, and `height` of them."""
    x, z = np.meshgrid(*[np.linspace(-size / 2, size / 2, samples)] * 2)
    return x, z, height(x, z) + 0 * x


def beach(**settings):
    """The sea lies to the west of x = 0, over a slope of 1 in 30. The wind blows on shore."""
    terrain = sv.Terrain(ground_of(lambda x, z: x / 30, 800)[2], size=800)
    return white_sky(terrain=terrain, sea=sv.Sea(), **settings)


def river(fall=0.002, **settings):
    """It is 20 m wide and 1 m deep, and flows along +X."""
    x, _, ground = ground_of(lambda x, z: -fall * x + (z / 10) ** 2 - 1, 128)
    return white_sky(terrain=sv.Terrain(ground, size=128, water=-fall * x), **settings)


def draw(backend, scene, size=(64, 64), time=0.0, **options):
    options = {"antialiasing": "none", "quality": "low", "outputs": GROUND_TRUTH} | options
    return sv.Renderer(size, backend, **options).render(scene, time)


def positions(frame):
    """Of what each pixel shows."""
    return frame.camera.position + frame.depth[..., None] * rays(
        frame.camera, frame.depth.shape[::-1]
    )
