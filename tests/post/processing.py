"""Running post-processing on a picture made in NumPy."""

from dataclasses import replace

import numpy as np
from cameras import drawing_of, eye_of

from skyvale.gpu import Commands, Texture
from skyvale.render.frame.options import Options
from skyvale.render.post import PostProcessor
from skyvale.scene.environment import Environment
from skyvale.scene.scene import Scene

RAW = {"antialiasing": "none", "sharpen": 0.0, "transparent": False, "debug": None}


def as_rgba(light):
    light = np.asarray(light, np.float32)
    rgba = np.ones((*light.shape[:2], 4), np.float32)
    rgba[..., : 4 if light.shape[2:] == (4,) else 3] = np.atleast_3d(light)
    return rgba


def process(gpu, light, *, size=None, lists_edges=True, **settings):
    """`settings` are the renderer's and the environment's. Dither is off unless asked for."""
    color = Texture(gpu, np.shape(light)[1::-1], "rgba16float").write(as_rgba(light))
    options = Options(size or color.size, **{n: settings.pop(n, raw) for n, raw in RAW.items()})
    commands = Commands(gpu)
    eye = eye_of(
        commands, options, Scene(environment=Environment(**{"debanding": False} | settings))
    )
    drawing = drawing_of(eye, color)
    replace(PostProcessor().plan(eye, None), lists_edges=lists_edges).record(drawing)
    result = commands.read(*drawing.recording.picture)
    commands.submit()
    return result.get().astype(int)
