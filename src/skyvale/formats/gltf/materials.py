"""glTF's materials and their images (glTF 2.0, sections 3.8 and 3.9)."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.gltf.compression import BASIS, ktx2_size
from skyvale.formats.gltf.container import Container, Json
from skyvale.formats.images.reading import image_bytes, open_image
from skyvale.scene.mesh import USUAL_IOR, Material, TextureMapping
from skyvale.scene.textures import Texture, as_rgba

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_TEXELS = 1 << 28  # A gibibyte as RGBA.
_GLOSSINESS, _UNLIT = "KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit"
# No two of these have a key in common.
_NAMES = "clearcoat", "emissive_strength", "ior", "sheen", "specular", "transmission", "volume"
_ADDITIONS = [f"KHR_materials_{name}" for name in _NAMES]
MATERIAL_EXTENSIONS = (
    *_ADDITIONS,
    _GLOSSINESS,
    _UNLIT,
    "KHR_texture_transform",
    "EXT_texture_webp",
)

# In the order in which they matter, as the specification has it.
_TEXTURES = {
    "baseColorTexture": "albedo",
    "metallicRoughnessTexture": "metallic_roughness",
    "normalTexture": "normal",
    "occlusionTexture": "occlusion",
    "emissiveTexture": "emission",
    "transmissionTexture": "transmission",
    "thicknessTexture": "thickness",
    "clearcoatTexture": "clearcoat",
    "clearcoatRoughnessTexture": "clearcoat_roughness",
    "clearcoatNormalTexture": "clearcoat_normal",
    "sheenColorTexture": "sheen",
    "sheenRoughnessTexture": "sheen_roughness",
    "specularTexture": "specular",
    "specularColorTexture": "specular_color",
}
_IN_ALPHA = "sheen_roughness", "specular"
_SHARES = {  # Our name for each, and its default.
    "roughnessFactor": ("roughness", 1.0),
    "metallicFactor": ("metallic", 1.0),
    "specularFactor": ("specular", 1.0),
    "transmissionFactor": ("transmission", 0.0),
    "clearcoatFactor": ("clearcoat", 0.0),
    "clearcoatRoughnessFactor": ("clearcoat_roughness", 0.0),
}
_MIRROR_IOR = 1e6  # It stands for the infinite one that glTF writes as 0.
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
_PLAIN = TextureMapping()
_Line = tuple[float, float]  # What the alphas 0 and 1 become.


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
        self._textures: dict[tuple[int, _Line | None], Texture] = {}

    def images(self, indices: Iterable[int | None]) -> set[int]:
        """Those that these materials use."""
        return {use.source for n in set(indices) for use in self.layout(n).uses.values()}

    def count_texels(self, indices: Iterable[int | None]) -> int:
        """Of the textures that these materials get, from the headers of their images alone."""
        made = {
            (use.source, kind)
            for index in set(indices)
            for name, use in self.layout(index).uses.items()
            for kind in (None, _derived(self._flat(index), name))
        }
        return sum(math.prod(self._size(source)) for source, _ in made)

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
        extensions = own.get("extensions", {})
        glossy = extensions.get(_GLOSSINESS)
        base = own.get("pbrMetallicRoughness", {}) if glossy is None else _from_glossiness(glossy)
        flat: Json = {**own, **base, **extensions}
        for name in _ADDITIONS if glossy is None else ():
            flat |= extensions.get(name, {})
        if _UNLIT in flat:
            heeded = ("baseColor", "alpha", "doubleSided", _UNLIT)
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
        others = texture.get("extensions", {})
        source = others.get("EXT_texture_webp", texture).get("source")
        source = others.get(BASIS, {}).get("source") if source is None else source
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
        *albedo, alpha = flat.get("baseColorFactor", (1.0, 1.0, 1.0, 1.0))
        mode, strength = flat.get("alphaMode", "OPAQUE"), flat.get("emissiveStrength", 1)
        material = Material(
            albedo=tuple(albedo),
            emission=tuple(strength * channel for channel in flat.get("emissiveFactor", (0, 0, 0))),
            alpha_cutoff=flat.get("alphaCutoff", 0.5) if mode == "MASK" else 0.0,
            alpha=_share(alpha),
            blend=mode == "BLEND",
            normal_scale=flat.get("normalTexture", {}).get("scale", 1.0),
            clearcoat_normal_scale=flat.get("clearcoatNormalTexture", {}).get("scale", 1.0),
            occlusion_strength=flat.get("occlusionTexture", {}).get("strength", 1.0),
            double_sided=bool(flat.get("doubleSided")),
            unlit=_UNLIT in flat,
            ior=max(flat.get("ior", USUAL_IOR) or _MIRROR_IOR, 1.0),
            thickness=flat.get("thicknessFactor", 0.0),
            sheen=tuple(flat.get("sheenColorFactor", (0.0, 0.0, 0.0))),
            specular_color=tuple(flat.get("specularColorFactor", (1.0, 1.0, 1.0))),
        )
        for key, (name, usual) in _SHARES.items():
            setattr(material, name, _share(flat.get(key, usual)))
        if distance := flat.get("attenuationDistance"):
            material.attenuation_color = flat.get("attenuationColor", (1.0, 1.0, 1.0))
            material.attenuation_distance = distance
        if any(material.sheen):
            material.sheen_roughness = _share(flat.get("sheenRoughnessFactor", 0.0))
        for name, use in layout.uses.items():
            setattr(material, f"{name}_texture", self._texture(use.source, _derived(flat, name)))
            uv_set = layout.uv_sets.index(use.uv_set)
            if (mapping := TextureMapping(uv_set, **use.transform, **use.sampler)) != _PLAIN:
                setattr(material, f"{name}_mapping", mapping)
        return material

    def _size(self, source: int) -> tuple[int, int]:
        return ktx2_size(self._container.image(source)) or self._open(source).size

    def _open(self, source: int) -> Image:
        return open_image(io.BytesIO(self._container.image(source)))

    def _texture(self, source: int, derived: _Line | None) -> Texture:
        if (whole := (source, None)) not in self._textures:
            pixels = self._container.pixels.get(source)  # Unlike Godot, glTF ignores a PNG's gamma.
            pixels = image_bytes(self._open(source)) if pixels is None else pixels
            self._textures[whole] = texture_of(pixels)
        if derived and (source, derived) not in self._textures:
            greys = np.rint(np.linspace(*derived, 256) * 255).astype(np.uint8)
            alpha = as_rgba(self._textures[whole].pixels)[..., 3:]
            self._textures[source, derived] = texture_of(greys[alpha])
        return self._textures[source, derived]


def _derived(flat: Json, name: str) -> _Line | None:
    """What glTF keeps in an image's alpha gets a grey texture of its own."""
    if name == "metallic_roughness" and "glossinessFactor" in flat:
        return 1.0, 1.0 - flat["glossinessFactor"]
    return (0.0, 1.0) if name in _IN_ALPHA else None


def texture_of(pixels: Array) -> Texture:
    """Grey is spread over three channels, which makes it sRGB where a colour is read."""
    return Texture(pixels if pixels.shape[2] >= 3 else as_rgba(pixels), mipmaps=True)


def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def _from_glossiness(given: Json) -> Json:
    """The same as a non-metal, whose index is so high that it mirrors all its specular colour."""
    glossiness, both = _share(given.get("glossinessFactor", 1.0)), "specularGlossinessTexture"
    textures = {
        "baseColorTexture": "diffuseTexture",
        "specularColorTexture": both,
        "metallicRoughnessTexture": both,
    }
    return {ours: given[theirs] for ours, theirs in textures.items() if theirs in given} | {
        "baseColorFactor": given.get("diffuseFactor", (1.0, 1.0, 1.0, 1.0)),
        "specularColorFactor": given.get("specularFactor", (1.0, 1.0, 1.0)),
        "ior": _MIRROR_IOR,
        "metallicFactor": 0.0,
        "roughnessFactor": 1.0 if both in given else 1.0 - glossiness,
        "glossinessFactor": glossiness,
    }
