"""glTF's materials. They are read from the JSON, as trimesh rounds linear colours to 8 bits."""

from __future__ import annotations

import io
import math
from typing import Any

import numpy as np

from skyvale.gltf.container import Container
from skyvale.godot.images import read_with_pillow
from skyvale.godot.resources import MAX_TEXELS
from skyvale.scene.mesh import Material
from skyvale.scene.settings import Array
from skyvale.scene.textures import Texture, as_rgba

Json = dict[str, Any]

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
        self._texels_left = MAX_TEXELS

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
        own = {} if index is None else self._container.tree["materials"][index]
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
                setattr(material, name, self._texture(flat[key]["index"]))
        if flat.get("alphaMode", "OPAQUE") != "OPAQUE":
            material.alpha_cutoff = min(flat.get("alphaCutoff", 0.5) / max(alpha, 1e-6), 1.0)
        if flat.get("alphaMode") == "BLEND":
            self._undrawn["blending (surfaces are solid or cut out)"] = None
        if "KHR_materials_unlit" in extensions:
            material.emission, material.emission_texture = material.albedo, material.albedo_texture
            material.albedo, material.metallic, material.specular = (0, 0, 0), 0, 0
        return material

    def _texture(self, index: int) -> Texture:
        texture = self._container.tree["textures"][index]
        source = texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]
        if source not in self._textures:
            pixels = read_with_pillow(io.BytesIO(self._container.image(source)), self._admit)
            # Grey is spread over three channels, which makes it sRGB where a colour is read.
            pixels = pixels if pixels.shape[2] >= 3 else as_rgba(pixels)
            self._textures[source] = Texture(pixels, mipmaps=True)
        return self._textures[source]

    def _admit(self, width: int, height: int) -> None:
        self._texels_left -= width * height
        if self._texels_left < 0:
            raise ValueError(f"its images have more than the limit of {MAX_TEXELS:,} pixels")


def _mapping(use: Json) -> tuple[int, list[list[float]]]:
    """KHR_texture_transform scales, turns counter-clockwise as the image is seen, and offsets."""
    transform = use.get("extensions", {}).get("KHR_texture_transform", {})
    (u, v), (width, height) = transform.get("offset", (0, 0)), transform.get("scale", (1, 1))
    cosine, sine = (turn(transform.get("rotation", 0)) for turn in (math.cos, math.sin))
    matrix = [[cosine * width, sine * height, u], [-sine * width, cosine * height, v]]
    return transform.get("texCoord", use.get("texCoord", 0)), matrix
