"""The solid things that a frame draws, in the order they are prepared."""

from __future__ import annotations

from skyvale.render.feature import Feature
from skyvale.render.terrain import TerrainFeature

FEATURES: tuple[type[Feature], ...] = (TerrainFeature,)
