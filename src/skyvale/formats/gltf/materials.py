"""glTF's materials and their images (glTF 2.0, sections 3.8 and 3.9)."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from skyvale.core.settings import Array
from skyvale.formats.gltf.container import Container, Json
from skyvale.formats.images.reading import image_bytes, open_image
from skyvale.scene.mesh import Material, TextureMapping
from skyvale.scene.textures import Texture, as_rgba

if TYPE_CHECKING:
    from PIL.Image import Image

# In the order in which they matter, as the specification has it.
_TEXTURES = {
    "baseColorTexture": "albedo",
    "metallicRoughnessTexture": "metallic_roughness",
    "normalTexture": "normal",
    "occlusionTexture": "occlusion",
    "emissiveTexture": "emission",
}
_REPEAT, _LINEAR, _TRILINEAR = 10497, 9729, 9987
_WRAPS = {_REPEAT: "repeat", 33071: "clamp", 33648: "mirror"}
_FILTERS = {  # Within a mip, and among mips.
    9728: ("nearest", "none"),
    _LINEAR: ("linear", "none"),
    9984: ("nearest", "nearest"),
    9985: ("linear", "nearest"),
    9986: ("nearest", "linear"),
    _TRILINEAR: ("linear", "linear"),
}
_BLEND_CUTOFF = 0.5  # What is blended is drawn where it hides more than it shows.
_PLAIN = TextureMapping()


class _Use(NamedTuple):
    """A material's reading of an image."""

    source: int
    uv_set: int
    transform: dict[str, Any]  # Both hold settings of a `TextureMapping`.
    sampler: dict[str, Any]


class Layout(NamedTuple):
    """Where a material's textures lie.

    Attributes:
        uv_sets: The one or two sets of the file that become `uvs` and `second_uvs`.
        shared: A transform that all its textures have. It goes into `uvs`, and costs nothing.
    """

    uses: dict[str, _Use]
    uv_sets: list[int]
    shared: Array | None


class Materials:
    """Makes each material and texture of a file once. What is not drawn goes into `undrawn`."""

    def __init__(self, container: Container, undrawn: dict[str, None]) -> None:
        self._container, self._undrawn = container, undrawn
        self._materials: dict[int | None, Material] = {}
        self._layouts: dict[int | None, Layout] = {}
        self._textures: dict[int, Texture] = {}

    def count_texels(self, indices: Iterable[int | None]) -> int:
        """Of the images that these materials use, from their headers alone."""
        sources = {use.source for n in set(indices) for use in self.layout(n).uses.values()}
        return sum(math.prod(self._open(source).size) for source in sources)

    def material(self, index: int | None) -> Material:
        if index not in self._materials:
            self._materials[index] = self._material(self._flat(index), self.layout(index))
        return self._materials[index]

    def layout(self, index: int | None) -> Layout:
        if index not in self._layouts:
            self._layouts[index] = self._layout(self._flat(index))
        return self._layouts[index]

    def _flat(self, index: int | None) -> Json:
        """A material's keys on one level. An unlit one keeps only those that it heeds."""
        own = {} if index is None else self._container.item("materials", index)
        flat = {**own, **own.get("pbrMetallicRoughness", {}), **own.get("extensions", {})}
        if "KHR_materials_unlit" in flat:
            heeded = ("baseColor", "alpha", "doubleSided", "KHR_materials_unlit")
            return {key: value for key, value in flat.items() if key.startswith(heeded)}
        return flat

    def _layout(self, flat: Json) -> Layout:
        found = {name: self._use(flat[key]) for key, name in _TEXTURES.items() if key in flat}
        uses = {name: use for name, use in found.items() if use}
        uv_sets = list(dict.fromkeys(use.uv_set for use in uses.values())) or [0]
        if len(uv_sets) > 2:
            self._undrawn["textures on a material's third set of coordinates"] = None
            uses = {name: use for name, use in uses.items() if use.uv_set in uv_sets[:2]}
        transforms = [use.transform for use in uses.values()]
        if len(uv_sets) == 1 and any(transforms) and all(t == transforms[0] for t in transforms):
            plain = {name: use._replace(transform={}) for name, use in uses.items()}
            return Layout(plain, uv_sets, TextureMapping(**transforms[0]).matrix())
        return Layout(uses, sorted(uv_sets[:2]), None)

    def _use(self, info: Json) -> _Use | None:
        texture = self._container.item("textures", info["index"])
        source = texture.get("extensions", {}).get("EXT_texture_webp", texture).get("source")
        if source is None:
            self._undrawn["textures without an image"] = None
            return None
        given = info.get("extensions", {}).get("KHR_texture_transform", {})
        transform = {key: given[key] for key in ("offset", "scale") if key in given}
        if "rotation" in given:
            transform["rotation"] = math.degrees(given["rotation"])
        own = self._container.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        sampler = {
            "wrap_u": _WRAPS[own.get("wrapS", _REPEAT)],
            "wrap_v": _WRAPS[own.get("wrapT", _REPEAT)],
            "mag_filter": _FILTERS[own.get("magFilter", _LINEAR)][0],
        }
        sampler["min_filter"], sampler["mip_filter"] = _FILTERS[own.get("minFilter", _TRILINEAR)]
        return _Use(source, given.get("texCoord", info.get("texCoord", 0)), transform, sampler)

    def _material(self, flat: Json, layout: Layout) -> Material:
        strength = flat.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
        specular = flat.get("KHR_materials_specular", {})
        *albedo, alpha = flat.get("baseColorFactor", (1.0, 1.0, 1.0, 1.0))
        mode = flat.get("alphaMode", "OPAQUE")
        material = Material(
            albedo=tuple(albedo),
            emission=tuple(strength * channel for channel in flat.get("emissiveFactor", (0, 0, 0))),
            roughness=flat.get("roughnessFactor", 1.0),
            metallic=flat.get("metallicFactor", 1.0),
            specular=specular.get("specularFactor", 1.0),
            alpha_cutoff={"MASK": flat.get("alphaCutoff", 0.5), "BLEND": _BLEND_CUTOFF}.get(
                mode, 0
            ),
            alpha=min(max(alpha, 0.0), 1.0),
            normal_scale=flat.get("normalTexture", {}).get("scale", 1.0),
            occlusion_strength=flat.get("occlusionTexture", {}).get("strength", 1.0),
            double_sided=bool(flat.get("doubleSided")),
            unlit="KHR_materials_unlit" in flat,
        )
        for name, use in layout.uses.items():
            setattr(material, f"{name}_texture", self._texture(use.source))
            uv_set = layout.uv_sets.index(use.uv_set)
            if (mapping := TextureMapping(uv_set, **use.transform, **use.sampler)) != _PLAIN:
                setattr(material, f"{name}_mapping", mapping)
        if mode == "BLEND":
            self._undrawn["blending (surfaces are solid or cut out)"] = None
        is_tinted = specular.get("specularColorFactor", [1, 1, 1]) != [1, 1, 1]
        if is_tinted or specular.keys() & {"specularTexture", "specularColorTexture"}:
            self._undrawn["specular colours and textures"] = None
        return material

    def _open(self, source: int) -> Image:
        return open_image(io.BytesIO(self._container.image(source)))

    def _texture(self, source: int) -> Texture:
        if source not in self._textures:
            pixels = image_bytes(self._open(source))  # Unlike Godot, glTF ignores a PNG's gamma.
            # Grey is spread over three channels, which makes it sRGB where a colour is read.
            pixels = pixels if pixels.shape[2] >= 3 else as_rgba(pixels)
            self._textures[source] = Texture(pixels, mipmaps=True)
        return self._textures[source]
