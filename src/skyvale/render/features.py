"""The solid things that a frame draws, in the order they are prepared."""

from __future__ import annotations

from skyvale.render.feature import Feature

FEATURES: tuple[type[Feature], ...] = (
)
