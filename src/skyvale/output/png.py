"""PNG encoding, which takes longer than drawing the picture."""

from __future__ import annotations

import io

from skyvale.scene.settings import Array


def png_bytes(pixels: Array) -> bytes:
    from PIL import Image

    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG", compress_level=1)
    return stream.getvalue()
