"""Small meadows on the plane y = 0, and what their pictures say about the world."""

import math

import numpy as np

import skyvale as sv

FOCAL_1080P = 1484.0  # Pixels, at the valley's 40°.


def meadow(camera, wind=0.0, sun=(27, 270), **settings):
    return sv.Scene(
        camera=camera,
        grass=sv.Grass(**settings),
        wind=sv.Wind(speed=wind),
        lights=[sv.DirectionalLight(sv.direction_from_angles(*sun), 2.0, shadows=False)],
        environment=sv.Environment(background="color", background_color=(0.2, 0.28, 0.4)),
    )


def below_horizon(height, rows, focal, x=0.0, yaw=0.0):
    """A level camera whose picture of `rows` starts at the horizon."""
    fov = 2 * math.degrees(math.atan(rows / 2 / focal))
    target = x + math.sin(yaw), height, -math.cos(yaw)
    return sv.Camera((x, height, 0), target, fov, shift=(0, -rows / 2 / focal))


def from_above(height, metres):
    """Looking straight down on a strip of ground that is `metres` from top to bottom."""
    return sv.Camera((0, height, 0), (0, 0, 0), 2 * math.degrees(math.atan(metres / 2 / height)))


def positions(camera, depth):
    """The world position of what each pixel shows."""
    height, width = depth.shape
    half_x, half_y = camera.half_extents(width / height)
    x = ((np.arange(width) + 0.5) * 2 / width - 1) * half_x + camera.shift[0]
    y = (1 - (np.arange(height) + 0.5) * 2 / height) * half_y + camera.shift[1]
    right, up, back = camera.axes()
    rays = x[None, :, None] * right + y[:, None, None] * up - back
    return np.array(camera.position) + rays * np.minimum(depth, 1e6)[..., None]


def block_means(image, side):
    height, width = image.shape
    return image.reshape(height // side, side, width // side, side).mean(axis=(1, 3))


def correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]
