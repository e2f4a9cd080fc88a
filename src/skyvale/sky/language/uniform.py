"""A uniform, as its shader declares it."""

from __future__ import annotations

from dataclasses import dataclass, field

from skyvale.sky.language.types import Dimension, Scalar

Number = bool | int | float


@dataclass(frozen=True, slots=True)
class Sampling:
    """How a sampler uniform is read, from its hints."""

    dimension: Dimension
    nearest: bool = False
    mipmaps: bool = True
    """False when the filter reads mip 0 only."""
    anisotropic: bool = False
    repeat: bool = True
    unset_color: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)


@dataclass(frozen=True, slots=True)
class Uniform:
    """A `uniform` declaration."""

    name: str
    type: str
    """As the author spells it, without the array's size: "vec3", "mat4", "sampler2D"."""
    scalar: Scalar | None
    """The type of its components; None for a sampler."""
    components: int
    """Numbers in one element: 3 for a vec3, 9 for a mat3, 0 for a sampler."""
    length: int | None
    """The size of the array; None if it is not one."""
    default: tuple[Number, ...]
    """Every number of every element, matrices column by column, with no colour conversion.
    Where the author wrote none: zero, the identity for matrices, opaque black for colours."""
    line: int
    hints: tuple[str, ...] = ()
    """The name of each hint, in the author's order."""
    source_color: bool = False
    """Has `source_color`, and not `color_conversion_disabled`: `default` is sRGB."""
    range: tuple[float, ...] | None = None
    """The two or three arguments of `hint_range`."""
    choices: tuple[str, ...] | None = None
    """The arguments of `hint_enum`."""
    sampling: Sampling | None = None
    """None unless it is a sampler."""
    group: str = ""
    """The `group_uniforms` in force: "", "clouds" or "clouds.shape"."""
    is_global: bool = False
    doc: str = field(default="", compare=False)
    """The author's comment on it."""

    @property
    def texture_names(self) -> tuple[str, ...]:
        """A sampler's textures: ("clouds",), or ("layers[0]", "layers[1]") for an array."""
        if self.sampling is None:
            return ()
        if self.length is None:
            return (self.name,)
        return tuple(f"{self.name}[{index}]" for index in range(self.length))
