"""A small copy of a terrain, from which the land beyond it takes its forms."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Gpu, Texture

_MOST_SAMPLES = 768  # Along a side.
_SMALLEST_M = 2500.0  # A smaller terrain is enlarged, or its forms would repeat too soon.
_HEIGHTENING = 0.6  # Larger hills are gentler: their height grows by this power of their width.
_OPEN_SHARE = 0.6  # An edge with more sea along it looks out to the ocean.


class Pattern(NamedTuple):
    """`pattern` and `mirrors` of beyond.wgsl, and the mean slope of the known ground."""

    bindings: dict[str, Any]
    slope: float


def pattern_of(
    gpu: Gpu, heights: Array, holes: Array | None, cell: float, sea_level: float | None
) -> Pattern:
    taken = np.ix_(
        *(np.rint(np.linspace(0, n - 1, min(n, _MOST_SAMPLES))).astype(int) for n in heights.shape)
    )
    small = heights[taken]
    texels = np.zeros((*small.shape, 4), np.float32)
    texels[..., 0], texels[..., 1] = small, 0 if holes is None else holes[taken]
    size = np.subtract(heights.shape[::-1], 1) * cell
    zoom = np.maximum(_SMALLEST_M / size, 1.0)
    edges = small[:, 0], small[0], small[:, -1], small[-1]
    is_open = [sea_level is not None and np.mean(e < sea_level) > _OPEN_SHARE for e in edges]
    slopes = np.hypot(*np.gradient(small, *(size[::-1] / np.subtract(small.shape, 1))))
    slope = float(np.average(np.minimum(slopes, 1.0), weights=1.001 - texels[..., 1]))
    bindings = {
        "pattern": Texture(gpu, small.shape[::-1], "rgba32float").write(texels),
        "mirrors": {
            "open": np.array(is_open, float),
            "size": size,
            "zoom": zoom,
            "heightening": zoom.min() ** _HEIGHTENING,
            "base": np.quantile(small, 0.1) if sea_level is None else sea_level,
        },
    }
    return Pattern(bindings, slope)
