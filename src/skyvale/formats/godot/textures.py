"""Any of Godot's texture resources as a `Texture`."""

from __future__ import annotations

import base64
import math
from dataclasses import replace

import numpy as np

from skyvale.core.settings import Array
from skyvale.formats.godot.curves import curve_texture
from skyvale.formats.godot.gradients import gradient_1d, gradient_2d
from skyvale.formats.godot.imports import imported_texture
from skyvale.formats.godot.noise import count_noise, noise_texture
from skyvale.formats.godot.resources import IMAGE_FILE, Resource
from skyvale.formats.godot.sizes import SIDES, sides_of, spend_texels
from skyvale.formats.godot.syntax import Call
from skyvale.formats.images.reading import count_pixels
from skyvale.scene.textures import Texture, TextureKind

_STACKS: dict[str, TextureKind] = {
    "ImageTexture3D": "3d",
    "Texture2DArray": "array",
    "Cubemap": "cube",
    "CubemapArray": "array",
}
_WRAPPERS = {"ImageTexture": "image", "AtlasTexture": "atlas"}  # With the property that they show.
# The property that each generated texture is made from, and the type of that.
_SOURCES = {
    **dict.fromkeys(("GradientTexture1D", "GradientTexture2D"), ("gradient", "Gradient")),
    **dict.fromkeys(("NoiseTexture2D", "NoiseTexture3D"), ("noise", "FastNoiseLite")),
}
# The channels and the number type of each Image format that is not compressed.
_IMAGE_FORMATS = {
    "Lum8": ("L", "u1"),
    "LumAlpha8": ("LA", "u1"),
    "Red8": ("R", "u1"),
    "RedGreen": ("RG", "u1"),
    "RGB8": ("RGB", "u1"),
    "RGBA8": ("RGBA", "u1"),
    **{f"{channels}Float": (channels, "<f4") for channels in ("R", "RG", "RGB", "RGBA")},
    **{f"{channels}Half": (channels, "<f2") for channels in ("R", "RG", "RGB", "RGBA")},
}


def count_texels(resource: Resource) -> int:
    """Hold a texture against the limits of the load, once, without the work of making it."""
    counted = resource.library.counted_texels
    if resource.key not in counted:
        own = _own_texels(resource)
        spend_texels(resource, own)
        inner = _wrapped(resource)
        counted[resource.key] = count_texels(inner) if inner else own
    return counted[resource.key]


def _own_texels(resource: Resource) -> int:
    kind = resource.type
    if kind == IMAGE_FILE:
        return count_pixels(resource.path)
    if kind in _STACKS:
        return sum(count_texels(layer) for layer in _layers(resource) if layer)
    if kind == "Image":
        image = _image_data(resource)
        return math.prod(sides_of(image)) if image and image.text("format") in _IMAGE_FORMATS else 0
    if kind in _SOURCES:
        source = resource.link(*_SOURCES[kind])
        if source is None:
            return 0
        if source.type == "FastNoiseLite":
            count_noise(resource, source)
    return math.prod(sides_of(resource)) if kind in SIDES else 0


def _wrapped(resource: Resource) -> Resource | None:
    """The texture that this one only stands for. A shader is given an atlas whole."""
    if resource.type in _WRAPPERS:
        return resource.link(_WRAPPERS[resource.type])
    if resource.type.startswith("Compressed") and resource.text("load_path"):
        return resource.open(resource.text("load_path"), "load_path")
    return None


def _layers(stack: Resource) -> list[Resource | None]:
    references = stack.value("_images")
    listed = references if isinstance(references, list) else []
    return [stack.follow(reference, "_images") for reference in listed]


def build_texture(resource: Resource) -> Texture | None:
    """The texture, made once for each load. None if it is of a kind that is not drawn."""
    built = resource.library.textures
    if resource.key not in built:
        count_texels(resource)
        with resource.blamed():
            built[resource.key] = texture = _texture(resource)
        if texture and not texture.origin:
            texture._origin = resource.origin
    return built[resource.key]


def _texture(resource: Resource) -> Texture | None:
    kind = resource.type
    if kind == IMAGE_FILE:
        return imported_texture(resource)
    if kind in ("CurveTexture", "CurveXYZTexture"):
        return Texture(curve_texture(resource))
    if kind in _SOURCES:
        source = resource.link(*_SOURCES[kind])
        return _generated(resource, source) if source else _placeholder(resource)
    if kind == "Image":
        return _embedded_image(resource)
    if kind in _STACKS:
        return _stack(resource)
    if inner := _wrapped(resource):
        return build_texture(inner)
    if kind.startswith(("Compressed", "Placeholder", *_WRAPPERS)) or kind.endswith("RD"):
        return _placeholder(resource)
    resource.library.leave_out(f"the {kind} {resource.name}")
    return None


def _generated(texture: Resource, source: Resource) -> Texture:
    match texture.type:
        case "GradientTexture1D":
            return Texture(gradient_1d(texture, source))
        case "GradientTexture2D":
            return Texture(gradient_2d(texture, source))
        case "NoiseTexture2D":
            mipmaps = texture.flag("generate_mipmaps", True)
            return Texture(noise_texture(texture, source), mipmaps=mipmaps)
        case _:
            return Texture(noise_texture(texture, source), "3d")


def _placeholder(resource: Resource) -> Texture:
    """The magenta and black checks that Godot binds for a texture with no contents."""
    resource.library.leave_out(f"the contents of the empty {resource.type} {resource.name}")
    checks = np.array([(255, 0, 255), (0, 0, 0)], np.uint8)[np.indices((4, 4)).sum(axis=0) % 2]
    if "Array" in resource.type:
        return Texture(np.stack([checks] * 6), "array")
    if "Cubemap" in resource.type:
        return Texture(np.stack([checks] * 6), "cube")
    return Texture(np.stack([checks] * 4), "3d") if "3D" in resource.type else Texture(checks)


def _stack(resource: Resource) -> Texture | None:
    layers = [build_texture(image) if image else None for image in _layers(resource)]
    if not layers:
        return _placeholder(resource)
    first = layers[0]
    if first is None or None in layers:
        return None
    # The slices of a 3D texture's smaller mips follow its own.
    slices = [t.pixels for t in layers if t and t.pixels.shape == first.pixels.shape]
    mipmaps = first.mipmaps or len(slices) < len(layers)
    return Texture(np.stack(slices), _STACKS[resource.type], mipmaps)


def _image_data(resource: Resource) -> Resource | None:
    """An Image whose properties are those in its dictionary `data`."""
    data = resource.value("data")
    if not isinstance(data, dict):
        return None
    entries = {key: replace(resource.entries["data"], value=value) for key, value in data.items()}
    return replace(resource, entries=entries)


def _embedded_image(resource: Resource) -> Texture | None:
    image = _image_data(resource)
    if image is None:
        return _placeholder(resource)
    if image.text("format") not in _IMAGE_FORMATS:
        resource.library.leave_out(f"the {image.text('format')} image {resource.name}")
        return None
    channels, dtype = _IMAGE_FORMATS[image.text("format")]
    height, width = sides_of(image)
    try:
        numbers = np.frombuffer(_bytes(image.value("data")), dtype, height * width * len(channels))
    except (ValueError, OverflowError):
        image.fail("the image's data is damaged or cut short", "data")
    pixels: Array = np.nan_to_num(numbers.reshape(height, width, -1))
    if channels in ("R", "RG"):  # As floats, which `source_color` leaves alone too.
        pixels = pixels.astype(np.float32) / (255 if dtype == "u1" else 1)
        pixels = np.pad(pixels, [(0, 0), (0, 0), (0, 3 - len(channels))])
    return Texture(pixels, mipmaps=image.flag("mipmaps"))


def _bytes(value: object) -> bytes:
    if not isinstance(value, Call):
        raise ValueError(value)
    if value.arguments and isinstance(value.arguments[0], str):
        return base64.b64decode(value.arguments[0])
    return bytes(map(int, value.numbers()))
