"""Where a pixel is sampled, and how its samples are averaged."""

from __future__ import annotations

import functools
from math import gcd

from skyvale.core.settings import Vector2
from skyvale.gpu import Texture
from skyvale.render.frame.options import Options
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.view import View

_SAMPLES = "render/raster/samples.wgsl"
_ROTATED_GRID = ((-0.125, -0.375), (0.375, -0.125), (-0.375, 0.125), (0.125, 0.375))


class Sampling:
    """One frame's drawings of the camera's view: call `begin` and `end` round each of `jitters`."""

    def __init__(self, options: Options, has_solids: bool) -> None:
        count = options.supersample
        self._shares_shading = count == 1 and options.antialiasing == "msaa4" and has_solids
        self.jitters = _ROTATED_GRID if self._shares_shading else _spread(count)
        self.hooks = (_SAMPLES,) if self._shares_shading else ()

    def begin(self, view: View) -> Texture:
        """The texture that this sample is drawn into."""
        index = view.sample
        if self._shares_shading:
            names = view.scratch.buffer("sample names", 16 * view.size[0] * view.size[1])
            view.resources.update(sample_names=names, sample={"index": index, "count": 4})
            return view.texture(f"sample {index}")
        return view.texture("sample 0")

    def end(self, plan: Plan, view: View) -> Texture:
        """The picture, which is whole after the last sample."""
        if len(self.jitters) == 1:
            return view.color
        index, mean = view.sample, view.texture("mean")
        plan.commands.step("samples")
        if not self._shares_shading:
            plan.commands.dispatch(
                plan.gpu.kernel(_SAMPLES, "add_sample"),
                view.size,
                view.resources,
                sample={"index": index, "count": len(self.jitters)},
                sample_0=view.color,
                sums=view.texture(f"sums {index % 2}", "rgba32float"),
                sums_out=view.texture(f"sums {1 - index % 2}", "rgba32float"),
                color_out=mean,
            )
            plan.commands.submit()  # No submission runs long.
        elif index == 3:
            samples = {f"sample_{k}": view.texture(f"sample {k}") for k in range(4)}
            kernel = plan.gpu.kernel(_SAMPLES, "blend_surfaces")
            plan.commands.dispatch(kernel, view.size, view.resources, color_out=mean, **samples)
        return mean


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
