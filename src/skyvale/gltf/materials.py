"""glTF's materials and their images."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from skyvale.gltf.container import Container, Json
from skyvale.godot.images import image_bytes, open_image
from skyvale.scene.mesh import Material
from skyvale.scene.settings import Array
from skyvale.scene.textures import Texture, as_rgba

if TYPE_CHECKING:
    from PIL.Image import Image

_TEXTURES = {
    "baseColorTexture": "albedo_texture",
    "emissiveTexture": "emission_texture",
    "metallicRoughnessTexture": "metallic_roughness_texture",
    "normalTexture": "normal_texture",
}


class Materials:
    """Makes each material and texture of a file once. What is not drawn goes into `undrawn`."""

    def __init__(self, container: Container, undrawn: dict[str, None]) -> None:
        self._container, self._undrawn = container, undrawn
        self._materials: dict[int | None, Material] = {}
        self._textures: dict[int, Texture] = {}

    def count_texels(self, indices: Iterable[int | None]) -> int:
        """Of the images that these materials use, from their headers alone."""
        flats = map(self._flat, set(indices))
        sources = {self._source(flat[key]) for flat in flats for key in _TEXTURES if key in flat}
        return sum(math.prod(self._open(source).size) for source in sources)

    def material(self, index: int | None) -> Material:
        if index not in self._materials:
            self._materials[index] = self._material(self._flat(index))
        return self._materials[index]

    def mapping(self, index: int | None) -> tuple[int, Array]:
        """The set of texture coordinates that a material reads, and the 2 × 3 matrix on them."""
        flat = self._flat(index)
        mappings = [_mapping(flat[key]) for key in _TEXTURES if key in flat] or [_mapping({})]
        if any(mapping != mappings[0] for mapping in mappings):
            self._undrawn["differing texture coordinates in one material"] = None
        return mappings[0][0], np.array(mappings[0][1])

    def _flat(self, index: int | None) -> Json:
        own = {} if index is None else self._container.item("materials", index)
        return {**own, **own.get("pbrMetallicRoughness", {})}

    def _material(self, flat: Json) -> Material:
        extensions = flat.get("extensions", {})
        strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
        *albedo, alpha = flat.get("baseColorFactor", (1.0, 1.0, 1.0, 1.0))
        material = Material(
            albedo=tuple(albedo),
            emission=tuple(strength * channel for channel in flat.get("emissiveFactor", (0, 0, 0))),
            roughness=flat.get("roughnessFactor", 1.0),
            metallic=flat.get("metallicFactor", 1.0),
            specular=extensions.get("KHR_materials_specular", {}).get("specularFactor", 1.0),
        )
        for key, name in _TEXTURES.items():
            if key in flat:
                setattr(material, name, self._texture(self._source(flat[key])))
        if flat.get("alphaMode", "OPAQUE") != "OPAQUE":
            material.alpha_cutoff = min(flat.get("alphaCutoff", 0.5) / max(alpha, 1e-6), 1.0)
        if flat.get("alphaMode") == "BLEND":
            self._undrawn["blending (surfaces are solid or cut out)"] = None
        if "KHR_materials_unlit" in extensions:
            material.emission, material.emission_texture = material.albedo, material.albedo_texture
            material.albedo, material.metallic, material.specular = (0, 0, 0), 0, 0
        return material

    def _source(self, use: Json) -> int:
        """The index of the image that a material reads."""
        texture = self._container.item("textures", use["index"])
        source: int = texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]
        return source

    def _open(self, source: int) -> Image:
        return open_image(io.BytesIO(self._container.image(source)))

    def _texture(self, source: int) -> Texture:
        if source not in self._textures:
            pixels = image_bytes(self._open(source))  # Unlike Godot, glTF ignores a PNG's gamma.
            # Grey is spread over three channels, which makes it sRGB where a colour is read.
            pixels = pixels if pixels.shape[2] >= 3 else as_rgba(pixels)
            self._textures[source] = Texture(pixels, mipmaps=True)
        return self._textures[source]


def _mapping(use: Json) -> tuple[int, list[list[float]]]:
    """KHR_texture_transform scales, turns counter-clockwise as the image is seen, and offsets."""
    transform = use.get("extensions", {}).get("KHR_texture_transform", {})
    (u, v), (width, height) = transform.get("offset", (0, 0)), transform.get("scale", (1, 1))
    cosine, sine = (turn(transform.get("rotation", 0)) for turn in (math.cos, math.sin))
    matrix = [[cosine * width, sine * height, u], [-sine * width, cosine * height, v]]
    return transform.get("texCoord", use.get("texCoord", 0)), matrix
