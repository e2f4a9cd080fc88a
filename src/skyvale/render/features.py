"""The solid things that a frame draws, in the order they are prepared."""

from __future__ import annotations

from skyvale.render.feature import Feature
from skyvale.render.grass import GrassFeature
from skyvale.render.meshes import MeshFeature
from skyvale.render.terrain import TerrainFeature
from skyvale.render.trees import TreesFeature

FEATURES: tuple[type[Feature], ...] = (
    TerrainFeature,
    TreesFeature,
    MeshFeature,
    GrassFeature,
)
