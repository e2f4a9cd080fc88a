"""Bringing a picture's colours to the primaries and the white that we draw in: Rec. 709's."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from skyvale.core.settings import Array

# The CIE x and y of red, green, blue and white.
REC_709 = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329)
CIE_XYZ = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1 / 3, 1 / 3)

# From XYZ to the cone responses of the Bradford transform (Lam 1985).
_CONES = np.array([(0.8951, 0.2664, -0.1614), (-0.7502, 1.7135, 0.0367), (0.0389, -0.0685, 1.0296)])
_ROUNDING = 1e-3  # Headers give chromaticities to three or four digits.
_BAND_PIXELS = 1 << 18


def to_xyz(chromaticities: Sequence[float]) -> Array:
    """The matrix that gives (1, 1, 1) the colour of the white point, and a luminance of 1."""
    x, y = np.reshape(chromaticities, (4, 2)).T
    primaries = np.array([x, y, 1 - x - y])[:, :3]
    if not (np.isfinite(chromaticities).all() and abs(np.linalg.det(primaries)) > 1e-6):
        raise ValueError("its primaries span no colours")
    return np.asarray(primaries * np.linalg.solve(primaries, _white(chromaticities[6:])))


def to_rec_709(chromaticities: Sequence[float], neutral: Sequence[float] | None = None) -> Array:
    """The matrix under which `neutral`, by default the white point, becomes our white."""
    matrix = to_xyz(chromaticities)
    theirs = _white(chromaticities[6:] if neutral is None else neutral)
    gains = (_CONES @ _white(REC_709[6:])) / (_CONES @ theirs)
    matrix = np.linalg.solve(_CONES @ to_xyz(REC_709), gains[:, None] * (_CONES @ matrix))
    return np.eye(3) if np.allclose(matrix, np.eye(3), atol=_ROUNDING) else matrix


def converted(pixels: Array, matrix: Array) -> Array:
    """Finite RGB or RGBA floats under `matrix`. What lies outside our gamut is clipped to it."""
    if np.array_equal(matrix, np.eye(3)):
        return pixels
    result = pixels.astype(np.float32, copy=False)
    step = max(_BAND_PIXELS // pixels.shape[1], 1)
    for top in range(0, len(result), step):
        colors = result[top : top + step, :, :3]
        colors[:] = np.clip(colors @ matrix.T, 0.0, np.finfo(np.float32).max)
    return result


def _white(place: Sequence[float]) -> Array:
    x, y = place
    if not (x > 0 and y > 0 and x + y <= 1):
        raise ValueError("its white point is no colour")
    return np.array([x / y, 1.0, (1 - x - y) / y])
