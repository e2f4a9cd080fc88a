"""Running the finish on a picture made in NumPy."""

from types import SimpleNamespace

import numpy as np

from skyvale.gpu import Commands, Texture
from skyvale.render.post import Finisher
from skyvale.scene.environment import Environment

RAW = {"antialiasing": "none", "sharpen": 0.0, "transparent": False, "debug": None}


def as_rgba(light):
    light = np.asarray(light, np.float32)
    rgba = np.ones((*light.shape[:2], 4), np.float32)
    rgba[..., : 4 if light.shape[2:] == (4,) else 3] = np.atleast_3d(light)
    return rgba


def finish(gpu, light, *, size=None, lists_edges=True, **settings):
    """`settings` are the renderer's and the environment's. Dither is off unless asked for."""
    options = SimpleNamespace(**{name: settings.pop(name, raw) for name, raw in RAW.items()})
    environment = Environment(**{"debanding": False} | settings)
    job = SimpleNamespace(
        commands=Commands(gpu), options=options, environment=environment, resources={}
    )
    color = Texture(gpu, np.shape(light)[1::-1], "rgba16float").write(as_rgba(light))
    width, height = size or color.size
    finisher = Finisher(gpu)
    finisher.lists_edges = lists_edges
    picture = finisher.apply(
        job, color, (width, height), lambda: Texture(gpu, color.size, "rgba16float")
    )
    result = job.commands.read(picture, (height, width, 3 + options.transparent), np.uint8)
    job.commands.submit()
    return result.get().astype(int)
