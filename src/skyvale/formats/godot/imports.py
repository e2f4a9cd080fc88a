"""An image as Godot's importer leaves it, following its .import file, but never compressed."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from skyvale.core.settings import Array
from skyvale.core.srgb import srgb_to_linear
from skyvale.formats.godot.resources import Resource
from skyvale.formats.images.reading import read_pixels
from skyvale.scene.textures import Texture, TextureKind, as_rgba

_LAYERED: dict[str, TextureKind] = {
    "3d_texture": "3d",
    "2d_array_texture": "array",
    "cubemap_texture": "cube",
    "cubemap_array_texture": "array",
}
_CUBE_GRIDS = ((1, 6), (2, 3), (3, 2), (6, 1))  # Columns and rows.
_OPAQUE_FROM = 20  # Of 255: texels with less alpha take a neighbour's colour...
_BORDER_REACH = 4  # ...from at most this many texels away.
_CLAMP_FROM = 4096.0


def imported_texture(image: Resource) -> Texture:
    options = image.library.configuration(Path(f"{image.path}.import"))
    pixels = read_pixels(image.path)
    importer = options.text("remap/importer")
    if importer in _LAYERED:
        mipmaps = options.flag("params/mipmaps/generate", True)
        with options.blamed():
            return Texture(_sliced(pixels, options), _LAYERED[importer], mipmaps)
    if importer != "image":
        pixels = _processed(pixels, options)
    pixels.flags.writeable = False
    return Texture(pixels, mipmaps=options.flag("params/mipmaps/generate"))


def _sliced(pixels: Array, options: Resource) -> Array:
    """The cells of a grid, row by row."""
    importer = options.text("remap/importer")
    if importer.startswith("cubemap"):
        columns, rows = options.choice("params/slices/arrangement", _CUBE_GRIDS, 1)
        if importer == "cubemap_array_texture":
            cubes = options.integer("params/slices/amount", 1)
            down = options.integer("params/slices/layout", 1)
            columns, rows = (columns, rows * cubes) if down else (columns * cubes, rows)
    else:
        columns, rows = (
            options.integer(f"params/slices/{n}", 8) for n in ("horizontal", "vertical")
        )
    if not (0 < rows <= pixels.shape[0] and 0 < columns <= pixels.shape[1]):
        options.fail(f"the image cannot be cut into {columns} × {rows} slices")
    height, width = pixels.shape[0] // rows, pixels.shape[1] // columns
    grid = pixels[: rows * height, : columns * width].reshape(rows, height, columns, width, -1)
    return grid.swapaxes(1, 2).reshape(rows * columns, height, width, -1)


def _processed(pixels: Array, options: Resource) -> Array:
    def wanted(step: str, default: bool = False) -> bool:
        return options.flag(f"params/process/{step}", default)

    whole = pixels.dtype == np.uint8
    one = 255 if whole else 1.0
    if not whole and wanted("hdr_as_srgb"):
        pixels = _with_colors(pixels, srgb_to_linear(np.clip(_colors(pixels), 0.0, 1e15)))
    limit = options.integer("params/process/size_limit", 0)
    if 0 < limit < max(pixels.shape[:2]):
        pixels = _shrunk(pixels, limit)
    sources = [
        options.choice(f"params/process/channel_remap/{name}", range(11), channel)
        for channel, name in enumerate(("red", "green", "blue", "alpha"))
    ]
    if sources != [0, 1, 2, 3]:
        pixels = _remapped(as_rgba(pixels), sources, one)
    if whole and pixels.shape[2] == 4:
        if wanted("fix_alpha_border", True):
            pixels = _with_filled_borders(pixels)
        if wanted("premult_alpha"):
            product = pixels[..., :3].astype(np.uint16) * pixels[..., 3:]
            pixels = np.dstack([(product + 255) >> 8, pixels[..., 3]]).astype(np.uint8)
    if wanted("normal_map_invert_y"):
        pixels = _remapped(as_rgba(pixels), [0, 5, 2, 3], one)
    if not whole and wanted("hdr_clamp_exposure"):
        colors = _colors(pixels)
        luminance = np.maximum(colors @ np.array([0.2126, 0.7152, 0.0722]), _CLAMP_FROM)
        softened = _CLAMP_FROM * (4 * luminance - _CLAMP_FROM) / (2 * _CLAMP_FROM + luminance)
        pixels = _with_colors(pixels, colors * (softened / luminance)[..., None])
    return pixels


def _colors(pixels: Array) -> Array:
    return as_rgba(pixels)[..., :3].astype(np.float32)


def _with_colors(pixels: Array, colors: Array) -> Array:
    return np.dstack([colors.astype(np.float32), as_rgba(pixels)[..., 3]])


def _remapped(rgba: Array, sources: list[int], one: float) -> Array:
    """Sources 0 to 3 are the channels, 4 to 7 their inverses, then unused, zero and one."""
    result = np.empty_like(rgba)
    for channel, source in enumerate(sources):
        if source < 8:
            result[..., channel] = rgba[..., source] if source < 4 else one - rgba[..., source - 4]
        else:
            result[..., channel] = one if source == 10 or (source, channel) == (8, 3) else 0
    return result


def _shrunk(pixels: Array, limit: int) -> Array:
    """Cubic samples with no averaging, as in Godot. Pillow's `resize` would average."""
    from PIL import Image

    height, width = pixels.shape[:2]
    longer = max(width, height)
    size = max(1, width * limit // longer), max(1, height * limit // longer)
    scale = Image.Transform.AFFINE, (width / size[0], 0, 0, 0, height / size[1], 0)
    channels = (
        Image.fromarray(pixels[..., channel].astype(np.float32))
        for channel in range(pixels.shape[2])
    )
    shrunk = (channel.transform(size, *scale, Image.Resampling.BICUBIC) for channel in channels)
    result = np.dstack([np.asarray(channel) for channel in shrunk])
    if pixels.dtype == np.uint8:
        return np.asarray(np.clip(result + 0.5, 0, 255), np.uint8)
    return np.asarray(np.nan_to_num(result))


def _with_filled_borders(rgba: Array) -> Array:
    """Clear texels take the colour of the nearest opaque one, against fringes in filtering."""
    opaque = rgba[..., 3] >= _OPAQUE_FROM
    if opaque.all():
        return rgba
    reach = _BORDER_REACH
    padded = np.pad(opaque, reach)
    window = range(2 * reach + 1)
    near = np.logical_or.reduce([padded[n : n + opaque.shape[0]] for n in window])
    near = np.logical_or.reduce([near[:, n : n + opaque.shape[1]] for n in window])
    rows, columns = np.nonzero(near & ~opaque)
    result = rgba.copy()
    steps = [(down - reach, across - reach) for down in window for across in window]
    for down, across in sorted(steps, key=lambda step: step[0] ** 2 + step[1] ** 2):
        found = padded[rows + down + reach, columns + across + reach]
        y, x = rows[found], columns[found]
        result[y, x, :3] = rgba[y + down, x + across, :3]
        rows, columns = rows[~found], columns[~found]
    return result
