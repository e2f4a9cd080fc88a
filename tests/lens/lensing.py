"""Running depth of field on colour and depth made in NumPy."""

import math

import numpy as np
from cameras import drawing_of, eye_of
from post.processing import as_rgba

from skyvale.gpu import Commands, Texture
from skyvale.render.frame.options import Options
from skyvale.render.sensors.lens import lens_stages
from skyvale.scene.camera import Camera, Lens
from skyvale.scene.scene import Scene

FOCAL_M, SENSOR_M, FOCUS_M = 0.085, 0.024, 4.0


def blur_radius(depth, height, f_number=2.0):
    """The thin-lens circle of confusion, in pixels."""
    disc_m = FOCAL_M**2 * abs(depth - FOCUS_M) / (f_number * depth * (FOCUS_M - FOCAL_M))
    return 0.5 * disc_m / SENSOR_M * height


def through_lens(gpu, light, depth, quality="medium", picture_size=None, **settings):
    """With `depth=None`, the view is of sky alone."""
    size = np.shape(light)[1::-1]
    lens = Lens(**{"f_number": 2.0, "focus_distance": FOCUS_M} | settings)
    camera = Camera(fov=math.degrees(2 * math.atan(0.5 * SENSOR_M / FOCAL_M)), lens=lens)
    drawn = size[0] / (picture_size or size)[0]
    options = Options(quality=quality, size=picture_size or size, render_scale=drawn)
    commands = Commands(gpu)
    eye = eye_of(commands, options, Scene(camera))
    color = Texture(gpu, size, "rgba16float").write(as_rgba(light))
    depths = None if depth is None else Texture(gpu, size, "r32float").write(depth)
    drawing = drawing_of(eye, color, depths)
    for stage in lens_stages(eye, 1)[1]:
        stage.record(drawing)
    result = commands.read_texture(drawing.color)
    commands.submit()
    return result.get().astype(np.float64)
