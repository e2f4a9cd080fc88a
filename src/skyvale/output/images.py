"""Writing pictures."""

from __future__ import annotations

import io
from pathlib import Path

from skyvale.errors import SkyvaleError
from skyvale.files import FileName, replacing
from skyvale.output.png import png_bytes
from skyvale.scene.settings import Array

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_STRIP_ROWS = 128


def save_image(path: FileName, pixels: Array) -> None:
    """Write height × width × 3 or 4 in the format of the suffix: sRGB bytes, or linear floats."""
    suffix = Path(path).suffix.lower()
    if pixels.dtype.kind == "f":
        from skyvale.output.strips import save_strips

        strips = (pixels[top : top + _STRIP_ROWS] for top in range(0, len(pixels), _STRIP_ROWS))
        save_strips(path, (pixels.shape[1], pixels.shape[0]), strips)
        return
    if suffix not in PICTURE_SUFFIXES:
        raise SkyvaleError(f"cannot write {path}: a picture is one of {' '.join(PICTURE_SUFFIXES)}")
    with replacing(path) as draft:
        draft.write_bytes(picture_bytes(pixels, suffix))


def picture_bytes(pixels: Array, suffix: str, quality: int = 95) -> bytes:
    """sRGB bytes as a file with one of `PICTURE_SUFFIXES`."""
    if suffix == ".png":
        return png_bytes(pixels)
    from PIL import Image

    stream, kind = io.BytesIO(), "WEBP" if suffix == ".webp" else "JPEG"
    Image.fromarray(pixels).save(stream, kind, quality=quality, subsampling=0)
    return stream.getvalue()


def exr_bytes(light: Array) -> bytes:
    """A frame's linear light as an EXR file of half floats, which is what it was drawn in."""
    import OpenEXR

    stream, header = io.BytesIO(), {"compression": OpenEXR.ZIP_COMPRESSION}
    channels = {"RGBA"[: light.shape[2]]: light.astype("f2", order="C")}
    OpenEXR.File(header, channels).write(stream)
    return stream.getvalue()
