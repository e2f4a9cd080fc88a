"""Writing pictures."""

from __future__ import annotations

import os
from pathlib import Path

from skyvale.errors import SkyvaleError
from skyvale.files import replacing
from skyvale.output.png import png_bytes
from skyvale.scene.settings import Array

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_STRIP_ROWS = 128


def save_image(path: str | os.PathLike[str], pixels: Array) -> None:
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
        if suffix == ".png":
            draft.write_bytes(png_bytes(pixels))
        else:
            from PIL import Image

            Image.fromarray(pixels).save(draft, quality=95, subsampling=0)
