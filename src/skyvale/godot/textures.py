"""Any of Godot's texture resources as a `Texture`."""

from __future__ import annotations

import base64
from dataclasses import replace

import numpy as np

from skyvale.godot.curves import curve_texture
from skyvale.godot.gradients import gradient_1d, gradient_2d
from skyvale.godot.imports import imported_texture
from skyvale.godot.noise import noise_texture
from skyvale.godot.resources import IMAGE_FILE, Resource
from skyvale.godot.syntax import Call
from skyvale.scene.settings import Array
from skyvale.scene.textures import Texture, TextureKind

_STACKS: dict[str, TextureKind] = {
    "ImageTexture3D": "3d",
    "Texture2DArray": "array",
    "Cubemap": "cube",
    "CubemapArray": "array",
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


def build_texture(resource: Resource) -> Texture | None:
    """The texture, made once for each load. None if it is of a kind that is not drawn."""
    built = resource.library.textures
    if resource.key not in built:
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
    if kind in ("GradientTexture1D", "GradientTexture2D"):
        gradient = resource.link("gradient", "Gradient")
        make = gradient_1d if kind == "GradientTexture1D" else gradient_2d
        return Texture(make(resource, gradient)) if gradient else _placeholder(resource)
    if kind in ("NoiseTexture2D", "NoiseTexture3D"):
        noise = resource.link("noise", "FastNoiseLite")
        if noise is None:
            return _placeholder(resource)
        if kind == "NoiseTexture3D":
            return Texture(noise_texture(resource, noise), "3d")
        return Texture(
            noise_texture(resource, noise), "2d", resource.flag("generate_mipmaps", True)
        )
    if kind == "Image":
        return _embedded_image(resource)
    if kind in _STACKS:
        return _stack(resource)
    if kind in ("ImageTexture", "AtlasTexture"):  # A shader is given an atlas whole.
        inner = resource.link("image" if kind == "ImageTexture" else "atlas")
        return build_texture(inner) if inner else _placeholder(resource)
    if kind.startswith("Compressed") and resource.text("load_path"):
        return build_texture(resource.open(resource.text("load_path"), "load_path"))
    if kind.startswith(("Compressed", "Placeholder")) or kind.endswith("RD"):
        return _placeholder(resource)
    resource.library.leave_out(f"the {kind} {resource.name}")
    return None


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
    references = resource.value("_images")
    if not isinstance(references, list) or not references:
        return _placeholder(resource)
    images = (resource.follow(reference, "_images") for reference in references)
    layers = [build_texture(image) if image else None for image in images]
    first = layers[0]
    if first is None or None in layers:
        return None
    # The slices of a 3D texture's smaller mips follow its own.
    slices = [t.pixels for t in layers if t and t.pixels.shape == first.pixels.shape]
    resource.spend_texels(len(slices) * first.pixels.size // first.layers().shape[3])
    mipmaps = first.mipmaps or len(slices) < len(layers)
    return Texture(np.stack(slices), _STACKS[resource.type], mipmaps)


def _embedded_image(resource: Resource) -> Texture | None:
    data = resource.value("data")
    if not isinstance(data, dict):
        return _placeholder(resource)
    entries = {key: replace(resource.entries["data"], value=value) for key, value in data.items()}
    image = replace(resource, entries=entries)
    if image.text("format") not in _IMAGE_FORMATS:
        resource.library.leave_out(f"the {image.text('format')} image {resource.name}")
        return None
    channels, dtype = _IMAGE_FORMATS[image.text("format")]
    height, width = image.sides(0, "height", "width")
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
