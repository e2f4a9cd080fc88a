"""Something that is drawn: a shadow cascade, the lake's mirror, or the camera's picture."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Literal

from skyvale.gpu import Buffer, Plan, Texture, Uniform
from skyvale.gpu.scratch import Scratch, Size

if TYPE_CHECKING:
    from skyvale.render.frame.drawing import Drawing

Kind = Literal["camera", "mirror", "shadow", "shelter", "lamp", "footprint", "contact", "probe"]


class Stage(Plan, ABC):
    """One thing that is done to a view."""

    @abstractmethod
    def record(self, drawing: Drawing) -> None: ...


class View(Plan):
    """A projection, and the stages that draw it.

    Attributes:
        scratch: The textures and buffers that it is drawn in.
        uniforms: WGSL's `View` for each sample of a pixel.
        stages: They run in order, once for each sample.
        after: They run once, on the last sample's `Drawing`.
        shares_shading: Whether a sample shades only what no earlier one met, as in "msaa4".
        is_unlit: Whether it is drawn only for ground truth.
    """

    kind: Kind
    size: Size
    scratch: Scratch
    uniforms: tuple[Uniform | Buffer, ...]
    stages: tuple[Stage, ...]
    after: tuple[Stage, ...] = ()
    shares_shading: bool = False
    is_unlit: bool = False

    @property
    def depth(self) -> Texture:
        """Metres along the view axis, water included; 1e9 for the sky."""
        return self.texture("depth", "r32float")

    @property
    def surfaces(self) -> Texture:
        """What surface.wgsl stores for each pixel."""
        return self.texture("surfaces", "rgba32uint")

    @property
    def spare(self) -> Texture:
        """Colours that one stage after another works in: the lake's bed, grass, the tone map."""
        return self.texture("spare")

    @property
    def blocks(self) -> tuple[int, int]:
        """How many of the 4 × 2 blocks of pixels.wgsl cover it, across and down."""
        return -(-self.size[0] // 4), -(-self.size[1] // 2)

    def color(self, sample: int = 0) -> Texture:
        """What a sample's light is drawn into."""
        return self.texture(f"color {sample if self.shares_shading else 0}")

    def step(self, name: str) -> str:
        """The name of a step of this view, in `frame.passes`."""
        return name if self.kind == "camera" else f"{self.kind} {name}"

    def texture(self, name: str, format: str = "rgba16float") -> Texture:
        """A kept texture of the view's size."""
        return self.scratch.texture(name, self.size, format)
