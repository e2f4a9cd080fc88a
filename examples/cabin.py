"""A log cabin and a car from cabin_models/, in the valley: `python examples/cabin.py docs/gallery`.

Nothing in it tells the grass to keep off the deck, the walls to shade the ground or the paint to
mirror the meadow. Meshes do that by themselves.
"""

import numpy as np
from cabin_models.log_cabin import cabin
from cabin_models.modelling import GRIT, Model, Y, noise, sheet, unit
from cabin_models.motor_car import TRACK, car
from galleries import draw_gallery

import skyvale as sv


def standing(scene, x, z, heading, lift=0.0, leans=False):
    """A matrix that puts a model on the ground, turned by so many degrees."""
    ahead = np.array([np.sin(np.radians(heading)), 0, np.cos(np.radians(heading))])
    up = Y
    if leans:
        slope = [
            scene.ground_at(x + a, z + b) - scene.ground_at(x - a, z - b) for a, b in np.eye(2)
        ]
        up = unit(np.array([-slope[0], 2, -slope[1]]))
    right, matrix = unit(np.cross(up, ahead)), np.eye(4)
    matrix[:3] = np.column_stack(
        [right, up, np.cross(right, up), (x, scene.ground_at(x, z) + lift, z)]
    )
    return matrix


def track(scene, line):
    """Two ruts of gravel along a line, laid just over the ground."""
    aside, model = unit(np.gradient(line, axis=0))[:, ::-1] * (1, -1), Model("track")
    taper = np.minimum(np.linspace(12, 0.1, len(line)), 1)[:, None]
    for side in (-1, 1):
        width = taper * (0.25 + 0.04 * noise(2, 2, len(line))[:, :1])
        across = side * TRACK + np.linspace(-1, 1, 5) * width
        x, z = np.moveaxis(line[:, None] + across[..., None] * aside[:, None], -1, 0)
        points = np.dstack([x, scene.ground_at(x, z) + 0.015, z])
        model.add(GRIT, sheet(points, points[..., ::2] / 3), (0.15, 0.11, 0.07))
    return list(model.meshes(np.eye(4)))


def homestead(eye, target, fov, lamps=0.0, **day):
    """The valley with the cabin and the car. Heights are over the ground."""
    scene, t = sv.valley(0, **day), np.linspace(0, 1, 200)[:, None]
    line = np.hstack([(1 - t) ** 2, 2 * t * (1 - t), t**2]) @ TRACK_CURVE
    heading = np.degrees(np.arctan2(*(line[PARKED + 1] - line[PARKED])))
    scene.meshes += cabin(standing(scene, *CABIN, lift=0.85), 0.12 * lamps, "date" in day)
    scene.meshes += car(standing(scene, *line[PARKED], heading, 0.01, leans=True), 1.2 * lamps)
    scene.meshes += track(scene, line)
    position, target = ((x, y + scene.ground_at(x, z), z) for x, y, z in (eye, target))
    scene.camera = sv.Camera(position, target, fov)
    return scene


def at_night():
    scene = homestead((-9, 2.0, 3.5), (-8.4, 3.6, -12), 40, lamps=0.8, hour=19.7)
    scene.environment.haze = scene.environment.haze.replace(mist_distance=500, mist_height=30)
    scene.environment.exposure = 1.35
    return scene


CABIN = -5, -13.5, -42  # Its x and z, and its heading.
TRACK_CURVE, PARKED = np.array([(-24, -40), (-19, -12), (-10, -6.5)]), 170
VIEWS = {
    "cabin-by-day": lambda: homestead((-9, 2.0, 3.5), (-8.2, 3.7, -12), 40, hour=15.6),
    "cabin-at-night": at_night,
    "cabin-under-snow": lambda: homestead(
        (-9, 2.1, 3.5), (-8.2, 3.7, -12), 40, date="2025-02-20", hour=15.0
    ),
    "cabin-in-fog": lambda: homestead(
        (-19, 2, 0), (-8.6, 1.9, -10), 35, lamps=0.5, hour=19.9, weather=sv.Weather(visibility=160)
    ),
    "car": lambda: homestead((-10.9, 1.4, -2.3), (-12.1, 1.5, -9), 37, hour=16.8),
}


def save(image, path):
    """At the best quality that keeps the file under 150 kB."""
    for quality in range(94, 40, -2):
        image.save(path, quality=quality, optimize=True, progressive=True)
        if path.stat().st_size < 150_000:
            break


if __name__ == "__main__":
    draw_gallery(__doc__, VIEWS, save=save)
