"""Where a world's meshes stand, for the features that make them belong there."""

from __future__ import annotations

import functools

import numpy as np

from skyvale.core.settings import Array
from skyvale.scene.mesh import Material
from skyvale.scene.textures import Texture, as_rgba

_GLOSSY = 0.4  # The roughness up to which a mirror image can be made out.
_GLANCE = 16  # Texels a side by which a texture is judged.
_KEPT_GREENS = 4096
_greens: dict[int, float] = {}


def is_glossy(material: Material) -> bool:
    roughness = material.roughness
    if roughness > _GLOSSY and (texture := material.metallic_roughness_texture):
        roughness *= _usual_green(texture)
    shines = roughness <= _GLOSSY and material.specular + material.metallic > 0
    return (shines or material.clearcoat > 0) and not material.unlit


def _usual_green(texture: Texture) -> float:
    """The median is kept by the texture's revision, as a moving mesh is asked in every frame."""
    if texture.revision not in _greens:
        if len(_greens) > _KEPT_GREENS:
            _greens.clear()
        rows, columns = (max(side // _GLANCE, 1) for side in texture.pixels.shape[:2])
        texels = as_rgba(texture.layers()[0, ::rows, ::columns])[..., 1]
        full = 255 if texels.dtype == np.uint8 else 1
        _greens[texture.revision] = float(np.median(texels)) / full
    return _greens[texture.revision]


class Placed:
    """There is a new one whenever a mesh has moved or changed. Places are those of the GPU.

    Attributes:
        lows: 3 × N: the lowest corner of each instance's box. `highs` has the highest.
        objects: Each instance's number in `frame.instances`.
    """

    def __init__(self, lows: Array, highs: Array, objects: Array, glossy: Array) -> None:
        self.lows, self.highs, self.objects, self._is_glossy = lows, highs, objects, glossy

    @functools.cached_property
    def box(self) -> tuple[Array, Array]:
        """The lowest and the highest corner of them all."""
        return self.lows.min(axis=1), self.highs.max(axis=1)

    @functools.cached_property
    def glossy(self) -> Array:
        """The instances in which a mirror image can be made out."""
        return np.flatnonzero(self._is_glossy)
