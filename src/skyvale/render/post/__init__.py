"""From linear light to the bytes of a picture: bloom, exposure, tone, edges and dither."""

from skyvale.render.post.stage import PostProcessor

__all__ = ["PostProcessor"]
