"""How a renderer draws, whatever the scene."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, get_args

from skyvale.core.settings import (
    Arguments,
    flag,
    integer,
    number,
    one_of,
    optional,
    picture_size,
    setting,
)

Quality = Literal["low", "medium", "high"]
Antialiasing = Literal["none", "fxaa", "msaa4", "temporal"]
Debug = Literal[
    "wind", "nan", "radiance", "half_res", "half_res_alpha", "quarter_res", "quarter_res_alpha"
]

OUTPUTS = ("linear", "depth", "distance", "normal", "labels", "instances", "flow", "objects")
_GATHERED_SAMPLES = 20.0  # Past this, more samples bring no finer detail.
MOST_PIXELS = 1 << 24  # WebGPU's default limit on a buffer's binding holds this many ids.
LONGEST_SIDE = 8192  # Its default limit on a texture.


def _outputs(value: Any) -> tuple[str, ...]:
    try:
        names = tuple(map(one_of(*OUTPUTS), [value] if isinstance(value, str) else value))
    except (TypeError, ValueError):
        raise ValueError("names from " + ", ".join(map(repr, OUTPUTS))) from None
    return (*names, "instances") if "objects" in names and "instances" not in names else names


@dataclass(eq=False)
class Options(Arguments):
    """The settings of a `Renderer`, which describes them."""

    size: tuple[int, int] = setting(picture_size(LONGEST_SIDE, MOST_PIXELS), (1280, 720))
    quality: Quality = setting(one_of("low", "medium", "high"), "medium")
    antialiasing: Antialiasing = setting(one_of(*get_args(Antialiasing)), "fxaa")
    supersample: int = setting(integer(1, 256), 1)
    sharpen: float = setting(number(0.0, 2.0), 0.3)
    render_scale: float = setting(number(0.1, 1.0), 1.0)
    outputs: tuple[str, ...] = setting(_outputs, ())
    transparent: bool = setting(flag, False)
    time_scale: float = setting(number(), 1.0)
    live: bool = setting(flag, False)
    debug: Debug | None = setting(optional(one_of(*get_args(Debug))), None)
    debug_roughness: float = setting(number(0.0, 1.0), 0.0)

    @property
    def is_temporal(self) -> bool:
        return self.antialiasing == "temporal"

    @property
    def needs_motion(self) -> bool:
        """Whether surfaces must say how far they have moved."""
        return self.is_temporal or "flow" in self.outputs

    @property
    def detail_samples(self) -> float:
        """How many samples of a drawn pixel the detail of plants and ground can count on."""
        return _GATHERED_SAMPLES if self.is_temporal else self.supersample

    @property
    def grain_scale(self) -> float:
        """A pixel of the picture in drawn pixels, if the samples resolve that. Otherwise 1."""
        return self.render_scale if self.is_temporal else 1.0

    def drawn_size(self, size: tuple[int, int]) -> tuple[int, int]:
        """The size that a picture is drawn at, before it is enlarged to `size`."""
        (width, height), scale = size, self.render_scale
        return round(width * scale) or 1, round(height * scale) or 1
