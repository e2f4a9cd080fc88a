"""From linear light to the bytes of a picture: bloom, exposure, tone, edges and dither."""

from skyvale.render.finish.finisher import Finisher

__all__ = ["Finisher"]
