"""From an octahedral image of the sky to its GGX levels. prefilter.wgsl explains the method."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Commands, Gpu, Kernel, Sealed, Texture
from skyvale.render.sky.atlas import (
    MOST_IMAGES,
    Atlas,
    bordered,
    octahedral_image,
    padded,
)
from skyvale.render.sky.structs import static_struct

_WGSL = "render/sky/prefilter.wgsl"
_WIDE_ALPHAS = (0.25, 0.5, 1.0)  # Those of `integrate`.
_WIDEST_GAUSSIAN = 0.35  # Radians.
_THREADS_IN_A_ROW = 4096
_TEXEL_NS = 0.25  # Of an H100, in a blur, which is the dearest of the large steps.


class _Step(NamedTuple):
    kernel: Kernel
    threads: tuple[int, int]
    resources: dict[str, Any]


def _texel_variance(side: int) -> float:
    """The square of a texel's mean width in radians, which is the unit of a filter's variance."""
    return 4 * math.pi / side**2


def _copy(sky: Texture, levels: Atlas) -> _Step:
    return _Step(
        sky.gpu.kernel(_WGSL, "copy_sky"), sky.size, {"source": sky, "result": levels.texture}
    )


class _Chain:
    """The kernels that follow from one image of the sky, with their results in `atlas`."""

    def __init__(self, gpu: Gpu, atlas: Atlas) -> None:
        self.gpu, self.atlas = gpu, atlas
        self.steps: list[_Step] = []

    def add(
        self, entry: str, source: Texture, image: int, spacing: float = 0.0, **constants: Any
    ) -> Texture:
        side, corner = self.atlas.sides[image], self.atlas.corners[image]
        resources = {
            "filter_step": static_struct(
                self.gpu, f"{_WGSL}:FilterStep", corner=corner, side=side, spacing=spacing
            ),
            "source": source,
            "linear_clamp": self.gpu.sampler(),
            "result": (result := octahedral_image(self.gpu, side)),
            "bases_out": self.atlas.texture,
        }
        self.steps.append(_Step(self.gpu.kernel(_WGSL, entry, **constants), result.size, resources))
        return result

    def add_reductions(self, sky: Texture, images: range) -> list[Texture]:
        results = [sky]
        for image in images:
            results.append(self.add("reduce", results[-1], image, FROM_SKY=results[-1] is sky))
        return results[1:]


class Reductions:
    """The sky and its plain halvings, which a shader reads as the levels of RADIANCE."""

    def __init__(self, gpu: Gpu, sky: Texture, size: int) -> None:
        self.levels = Atlas(gpu, [2 * size >> level for level in range(size.bit_length() - 2)])
        chain = _Chain(gpu, self.levels)
        chain.add_reductions(sky, range(1, len(self.levels.sides)))
        self._steps = [*chain.steps, _copy(sky, self.levels)]

    def run(self, commands: Commands) -> None:
        for step in self._steps:
            commands.dispatch(*step)


class Prefilter(Sealed):
    """Fills `levels` with `sky`, of side 2 × `size`, and then with one image for each GGX alpha.

    The `fast` filter mixes plain reductions rather than round blurs, into smaller images.
    """

    def __init__(
        self, gpu: Gpu, sky: Texture, size: int, alphas: Sequence[float], *, fast: bool
    ) -> None:
        least, texels_per_lobe = (32, 2.0) if fast else (64, 16.0)
        sides = [max(least, min(size, _power_of_two(texels_per_lobe / a))) for a in alphas]
        self.levels = Atlas(gpu, [2 * size, *sides])

        reduced = [size >> level for level in range((2 * size // least).bit_length())]
        blurs = [] if fast else _blur_plan(size, least)
        wide = [least] * len(_WIDE_ALPHAS)
        chain = _Chain(gpu, Atlas(gpu, reduced + [b.side for b in blurs] + wide, len(wide)))
        self.reductions = chain.add_reductions(sky, range(len(reduced)))
        source = self.reductions[0]
        for image, blur in enumerate(blurs, len(reduced)):
            source = chain.add("blur", source, image, blur.spacing)
        first_wide = len(reduced) + len(blurs)
        chain.add("integrate", self.reductions[-1], first_wide)

        # The variance of each round basis as it is tapped: a reduction adds 1/4 of a texel's, a
        # bilinear tap 1/6 and a cubic one 1/3.
        if fast:
            rounds = {i: (1 / 4 + 1 / 3) * _texel_variance(side) for i, side in enumerate(reduced)}
        else:
            rounds = {0: _first_variance(size)}
            rounds |= {image: blur.variance for image, blur in enumerate(blurs, len(reduced))}
        weights = [
            _mixture_weights(alpha, np.array([*rounds.values()]) + _texel_variance(side) / 6)
            for alpha, side in zip(alphas, sides, strict=True)
        ]
        used = [*rounds, *range(first_wide, first_wide + len(wide))]
        coarse = len(rounds) if fast else 0
        combination = self._combination(gpu, chain.atlas, used, coarse, weights)
        self._steps = [*chain.steps, _copy(sky, self.levels), combination]

    def _combination(
        self, gpu: Gpu, bases: Atlas, used: list[int], coarse: int, weights: list[Array]
    ) -> _Step:
        spans = np.array([bordered(side) for side in self.levels.sides[1:]])
        ends = np.cumsum(spans**2)
        levels = np.column_stack([self.levels.corners[1:], spans, ends - spans**2])
        mixture = static_struct(
            gpu,
            f"{_WGSL}:Mixture",
            bases=padded(bases.places()[used]),
            levels=padded(levels),
            weights=padded(np.array(weights), MOST_IMAGES).reshape(-1, 4),
        )
        texels = int(ends[-1])
        counts: dict[str, Any] = {"LEVELS": len(spans), "TEXELS": texels, "BASES": len(used)}
        resources = {
            "mixture": mixture,
            "bases": bases.texture,
            "linear_clamp": gpu.sampler(),
            "result": self.levels.texture,
        }
        return _Step(
            gpu.kernel(_WGSL, "combine", COARSE_BASES=coarse, **counts),
            (_THREADS_IN_A_ROW, -(-texels // _THREADS_IN_A_ROW)),
            resources,
        )

    def run(self, commands: Commands) -> Iterator[None]:
        """Record the work, pausing after each large step. Only the last changes `levels`."""
        for step in self._steps:
            with commands.pace.each_thread(_TEXEL_NS):
                commands.dispatch(*step)
            if step.kernel.entry in ("blur", "integrate"):
                yield


class _Blur(NamedTuple):
    side: int
    spacing: float
    variance: float
    """Of the result as a bilinear tap sees it."""


def _first_variance(size: int) -> float:
    return (3 / 16 + 1 / 6) * _texel_variance(size)


def _blur_plan(size: int, least_side: int) -> list[_Blur]:
    """Gaussians that each double the width of the one before, with 5 texels to a deviation."""
    plan: list[_Blur] = []
    variance = _first_variance(size)
    while 2 * math.sqrt(variance) < _WIDEST_GAUSSIAN:
        side = max(least_side, min(size, _power_of_two(10 / math.sqrt(variance))))
        # The first taps are no farther apart than the smallest texels, or a sun could slip through.
        spacing = math.sqrt(3 * variance) if plan else 2 / size
        variance += 0.98 * spacing**2 + _texel_variance(side) / 6  # The taps stop at 3 deviations.
        plan.append(_Blur(side, spacing, variance))
    return plan


def _mixture_weights(alpha: float, variances: Array) -> Array:
    """How much of each Gaussian, then of each wide lobe, makes the lobe of `alpha`.

    The least squares are of errors relative to the lobe, so its faint tail is right too.
    """
    edges = np.geomspace(min(alpha / 8, 0.01), math.pi, 257)
    angles = np.sqrt(edges[1:] * edges[:-1])[:, None]
    rings = -np.diff(np.cos(edges))[:, None]
    alphas = np.array([alpha, *_WIDE_ALPHAS])
    lobes = np.maximum(np.cos(angles), 0) / (1 + (alphas**2 - 1) * np.cos(angles / 2) ** 2) ** 2
    shapes = np.hstack([lobes[:, :1], np.exp((np.cos(angles) - 1) / variances), lobes[:, 1:]])
    shapes /= (shapes * rings).sum(axis=0)
    rows = shapes * np.sqrt(rings / (shapes[:, :1] + 1e-3 * alpha**2))
    # A Gaussian that is subtracted would ring round a sun, wherever it is not quite round.
    weights = np.zeros(rows.shape[1] - 1)
    used = np.ones(len(weights), bool)
    while True:
        weights[used] = np.linalg.lstsq(rows[:, 1:][:, used], rows[:, 0], rcond=None)[0]
        worst = weights[: len(variances)].argmin()
        if weights[worst] >= 0.0:
            return np.asarray(weights / weights.sum())
        weights[worst], used[worst] = 0.0, False


def _power_of_two(value: float) -> int:
    return 1 << max(round(math.log2(value)), 0)
