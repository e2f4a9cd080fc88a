"""The solid things that a frame draws, in the order they are prepared."""

from __future__ import annotations

from skyvale.render.frame.feature import Feature
from skyvale.render.grass import GrassFeature
from skyvale.render.meshes import MeshFeature
from skyvale.render.scatter import TreesFeature
from skyvale.render.terrain import TerrainFeature

FEATURES: tuple[type[Feature], ...] = (
    TerrainFeature,
    TreesFeature,
    MeshFeature,
    GrassFeature,
)
