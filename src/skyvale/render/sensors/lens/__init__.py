"""Depth of field."""

from skyvale.render.sensors.lens.depth_of_field import DepthOfField

__all__ = ["DepthOfField"]
