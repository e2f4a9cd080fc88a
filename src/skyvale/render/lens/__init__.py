"""Depth of field."""

from skyvale.render.lens.depth_of_field import DepthOfField

__all__ = ["DepthOfField"]
