"""The public names, which `skyvale` hands out. A line here makes a name public."""

from skyvale.errors import FileError, ShaderError, SkyvaleError, SkyvaleWarning
from skyvale.scene.camera import Camera, Lens
from skyvale.scene.color import Color
from skyvale.scene.light import DirectionalLight
from skyvale.scene.wind import Wind

__all__ = [
    "Camera",
    "Color",
    "DirectionalLight",
    "FileError",
    "Lens",
    "ShaderError",
    "SkyvaleError",
    "SkyvaleWarning",
    "Wind",
]
