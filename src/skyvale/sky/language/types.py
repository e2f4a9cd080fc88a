"""The language's types. Each exists once, so they are compared with `is`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

Scalar = Literal["bool", "int", "uint", "float"]
Dimension = Literal["2d", "2d_array", "3d", "cube", "cube_array"]


@dataclass(eq=False, slots=True)
class Type:
    name: str
    scalar: Scalar | None = None
    """Of a scalar, a vector or a matrix."""
    rows: int = 1
    columns: int = 1
    size: int = 1
    """How many numbers it holds."""
    element: Type | None = None
    length: int = 0
    members: dict[str, Type] = field(default_factory=dict)
    depth: int = 0
    """Levels of structs within structs."""
    dimension: Dimension | None = None
    """Of a sampler."""
    texel: Scalar = "float"
    _arrays: dict[int, Type] = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        return self.name

    @property
    def is_scalar(self) -> bool:
        return self.scalar is not None and self.rows == 1

    @property
    def is_vector(self) -> bool:
        return self.rows > 1 and self.columns == 1

    @property
    def is_matrix(self) -> bool:
        return self.columns > 1

    @property
    def is_integer(self) -> bool:
        return self.scalar in ("int", "uint")

    @property
    def is_numeric(self) -> bool:
        return self.scalar in ("int", "uint", "float")

    @property
    def is_sampler(self) -> bool:
        """A sampler, or an array of them."""
        return (self.element or self).dimension is not None

    def array(self, length: int) -> Type:
        if length not in self._arrays:
            self._arrays[length] = Type(
                f"{self}[{length}]",
                size=self.size * length,
                element=self,
                length=length,
                depth=self.depth,
            )
        return self._arrays[length]

    def resized(self, rows: int) -> Type:
        """The scalar or vector with the same kind of component."""
        assert self.scalar is not None
        return vector(self.scalar, rows)

    def item(self) -> tuple[Type, int]:
        """What an index picks from an array, a matrix or a vector, and from how many."""
        if self.element is not None:
            return self.element, self.length
        return self.resized(self.rows if self.is_matrix else 1), self.rows


_PREFIXES: dict[Scalar, str] = {"float": "", "int": "i", "uint": "u", "bool": "b"}
_VECTORS = {
    (scalar, rows): Type(f"{prefix}vec{rows}" if rows > 1 else scalar, scalar, rows, size=rows)
    for scalar, prefix in _PREFIXES.items()
    for rows in (1, 2, 3, 4)
}
_FLAT_SAMPLERS: dict[str, Dimension] = {"2D": "2d", "2DArray": "2d_array", "3D": "3d"}

TYPES = {
    type.name: type
    for type in (
        Type("void", size=0),
        *_VECTORS.values(),
        *(Type(f"mat{n}", "float", n, n, n * n) for n in (2, 3, 4)),
        *(
            Type(f"{prefix}sampler{suffix}", dimension=dimension, texel=scalar)
            for scalar, prefix in _PREFIXES.items()
            for suffix, dimension in _FLAT_SAMPLERS.items()
            if scalar != "bool"
        ),
        Type("samplerCube", dimension="cube"),
        Type("samplerCubeArray", dimension="cube_array"),
        Type("samplerExternalOES", dimension="2d"),
    )
}
VOID, BOOL, INT, UINT, FLOAT = (TYPES[name] for name in ("void", "bool", "int", "uint", "float"))
VEC2, VEC3, VEC4 = TYPES["vec2"], TYPES["vec3"], TYPES["vec4"]


def vector(scalar: Scalar, rows: int) -> Type:
    """A vector, or the scalar itself for one row."""
    return _VECTORS[scalar, rows]
