"""Small pictures of the gallery's views. `make goldens` draws them again: look at them first."""

import functools
from pathlib import Path
from unittest.mock import patch

import flip_evaluator
import numpy as np
from PIL import Image

import skyvale as sv
from examples.gallery import VIEWS
from skyvale.gpu import open_gpu

FOLDER = Path(__file__).with_suffix("")
DRIVER = "llvmpipe"  # Mesa's. A GPU filters and rounds otherwise, by a FLIP of 0.02 to 0.09.
SIZE = 256, 144
# Of FLIP (Andersson et al. 2020), which runs from 0 to 1. OpenGL and Vulkan differ by up to
# 0.003 and 0.03, and each change in `test_a_worse_picture_is_noticed` passes one of them.
MOST_MEAN, MOST_IN_A_PATCH = 0.02, 0.08
PATCH = 16  # Pixels a side.


def golden(name):
    with Image.open(FOLDER / f"{name}.png") as picture:
        return np.asarray(picture)


def _made(name):
    with patch("skyvale.world.valley.land_maker", lambda *_: open_gpu("vulkan", DRIVER)):
        return VIEWS[name](0)


@functools.cache
def _land():
    scene = _made("valley")
    return {"terrain": scene.terrain, "trees": scene.trees, "biome": scene.biome}


def view(name):
    """All share one land, which a renderer then surveys once. That takes longer than a picture."""
    return _made(name).replace(**_land())


def perceived_error(reference, picture):
    pair = (np.ascontiguousarray(each, np.float32) / 255 for each in (reference, picture))
    return flip_evaluator.evaluate(*pair, "LDR", applyMagma=False)[0][..., 0]


def assert_looks_like(name, picture, folder):
    """A failure leaves the golden, the picture and their difference in `folder`."""
    error = perceived_error(golden(name), picture)
    worst = error.reshape(-1, PATCH, SIZE[0] // PATCH, PATCH).mean((1, 3)).max()
    if error.mean() > MOST_MEAN or worst > MOST_IN_A_PATCH:
        heat = np.minimum(error[..., None] * (1020, 510, 255), 255).astype(np.uint8)
        path = folder / f"{name}-difference.png"
        Image.fromarray(np.hstack([golden(name), picture, heat])).save(path)
        raise AssertionError(f"FLIP is {error.mean():.3f}, and {worst:.3f} at worst: see {path}")


if __name__ == "__main__":
    renderer = sv.Renderer(SIZE, adapter=DRIVER)
    for name in VIEWS:
        Image.fromarray(renderer.render(view(name)).rgb).save(FOLDER / f"{name}.png", optimize=True)
