"""Where a pixel is sampled, and how its samples are averaged."""

from __future__ import annotations

import functools
from math import gcd
from typing import NamedTuple

from skyvale.core.settings import Vector2
from skyvale.gpu import Scope
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.history import Turn
from skyvale.render.frame.options import Options
from skyvale.render.frame.view import Stage

_SAMPLES = "render/raster/samples.wgsl"
_ROTATED_GRID = ((-0.125, -0.375), (0.375, -0.125), (-0.375, 0.125), (0.125, 0.375))


class Sampling(NamedTuple):
    """How often the camera's view is drawn. `shares_shading` is that of `View`."""

    jitters: tuple[Vector2, ...]
    shares_shading: bool

    @classmethod
    def of(cls, options: Options, has_solids: bool, turn: Turn | None) -> Sampling:
        if turn:
            return cls((turn.jitter,), False)
        if options.supersample == 1 and options.antialiasing == "msaa4" and has_solids:
            return cls(_ROTATED_GRID, True)
        return cls(_spread(options.supersample), False)


class Averaging(Stage):
    """Takes in a sample. After the last, the drawing's colour is the mean of them all."""

    def record(self, drawing: Drawing) -> None:
        view, index, count = drawing.view, drawing.sample, len(drawing.view.uniforms)
        mean = view.texture("mean")
        drawing.commands.step("samples")
        if not view.shares_shading:
            drawing.dispatch(
                drawing.gpu.kernel(_SAMPLES, "add_sample"),
                view.size,
                sample={"index": index, "count": count},
                sample_0=drawing.color,
                sums=view.texture(f"sums {index % 2}", "rgba32float"),
                sums_out=view.texture(f"sums {1 - index % 2}", "rgba32float"),
                color_out=mean,
            )
            drawing.commands.submit()  # No submission runs long.
        elif index == count - 1:
            samples = Scope(color_out=mean, **{f"sample_{k}": view.color(k) for k in range(count)})
            drawing.run(shared_shading(drawing) | samples, "blend_surfaces", view.size)
        drawing.color = mean


def shared_shading(drawing: Drawing) -> Scope:
    """What keeps a sample from listing a surface that an earlier one has shaded."""
    view = drawing.view
    names = view.scratch.buffer("sample names", 16 * view.size[0] * view.size[1])
    sample = {"index": drawing.sample, "count": len(view.uniforms)}
    return Scope(_SAMPLES, sample_names=names, sample=sample)


@functools.cache
def _spread(count: int) -> tuple[Vector2, ...]:
    """`count` points in a pixel, one in each of as many rows and columns, on the widest lattice."""

    def closest(stride: int) -> float:
        gaps = ((k, k * stride % count) for k in range(1, count))
        return min((min(x, count - x) ** 2 + min(y, count - y) ** 2 for x, y in gaps), default=0)

    stride = max((s for s in range(1, count + 1) if gcd(s, count) == 1), key=closest)
    return tuple(
        ((k + 0.5) / count - 0.5, (k * stride % count + 0.5) / count - 0.5) for k in range(count)
    )
