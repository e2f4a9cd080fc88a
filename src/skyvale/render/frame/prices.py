"""How long the steps of a view may take, for gpu/pacing.py. A sky's passes have their own."""

from __future__ import annotations

from skyvale.gpu import Plan
from skyvale.render.frame.view import View
from skyvale.render.frame.world import World

# Milliseconds of an H100 for a view of 1920 × 1080 at medium quality, by the end of a step's name;
# the first that fits counts. They follow the valley's in docs/speed.md, and for single steps its
# times on a software driver. The rasteriser begins a step for each dispatch.
_STEP_MS = {
    "trees raster": 0.1,
    "raster": 0.02,
    "culling": 0.01,
    "terrain surfaces": 0.45,
    "trace": 0.35,
    "lighting": 0.3,
    "water": 0.4,
    "glass": 0.3,
    "weather streaks": 0.7,
    "dof": 0.35,
    "temporal": 0.3,
    "": 0.08,
}
# Within a wood the camera's trees take seven times as long. A frame of that size then still fits
# one submission, so only what goes beyond it pays this.
_WOOD_MS = {"trees raster": 1.0}
_EFFORTS = {"low": 1.0, "medium": 1.0, "high": 2.0}
_PIXELS = 1920 * 1080
_LEAST_SHARE = 0.1  # Of those: even a small view culls and transforms its solids.
# More, by docs/speed.md: at that size for each lamp, and at any size for each triangle of a mesh.
_LAMP_MS = {"lighting": 0.003, "water": 0.003, "glass": 0.003, "lamp glow": 0.006}
_TRIANGLE_MS = {"mesh raster": 5e-8}
_RAY_NS = {"stones met": 50.0, "trace": 18.0, "": 1.0}  # For each ray, of any length, in a wood.


class Prices(Plan):
    """Those of a world with so many lamps."""

    quality: str = "medium"
    lamps: int = 0

    @classmethod
    def of(cls, world: World) -> Prices:
        return cls(world.options.quality, len(world.scene.lamps))

    def of_step(self, view: View, triangles: int, name: str) -> float:
        layers = max(view.scratch.stack, 1)
        share = layers * view.size[0] * view.size[1] / _PIXELS + _LEAST_SHARE
        effort = share * _EFFORTS[self.quality]
        ms = effort * _found(_STEP_MS, name) + share * self.lamps * _found(_LAMP_MS, name)
        ms += max(effort - 1 - _LEAST_SHARE, 0.0) * _WOOD_MS.get(name, 0.0)
        return ms + layers * triangles * _found(_TRIANGLE_MS, name)


def price_of_rays(count: int, name: str) -> float:
    return 1e-6 * count * _found(_RAY_NS, name)


def _found(table: dict[str, float], name: str) -> float:
    return next((price for end, price in table.items() if name.endswith(end)), 0.0)
