"""Users' own triangles."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from skyvale.errors import SkyvaleError
from skyvale.scene.color import linear_color, srgb_to_linear
from skyvale.scene.settings import (
    Array,
    Check,
    Settings,
    Vector3,
    array,
    flag,
    instance_of,
    number,
    optional,
    setting,
)
from skyvale.scene.textures import Texture

MAX_INSTANCES = 1 << 22
_MAX_ROWS = 1 << 28  # Of triangles or vertices.


class MeshPart(Settings):
    """`edits` has the revision and `id` of the latest edits to any mesh or material, so that a
    renderer need not look at the others.
    """

    edits: ClassVar[deque[tuple[int, int]]] = deque([(0, 0)], maxlen=512)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        MeshPart.edits.append((self.revision, id(self)))


def _image(value: Any) -> Texture:
    try:
        texture = value if isinstance(value, Texture) else Texture(value)
        if texture.kind == "2d":
            return texture
    except SkyvaleError:
        pass
    raise ValueError("a 2D Texture, or an image as an array")


@dataclass(eq=False)
class Material(MeshPart):
    """glTF's metallic-roughness material. Both sides of a triangle are drawn.

    Attributes:
        emission: Light that the surface gives off. It lights nothing else.
        specular: Scales what a non-metal reflects like a mirror; 0 is wholly matte.
        albedo_texture: Multiplies `albedo`. uint8 is sRGB, and floats are linear.
        emission_texture: Multiplies `emission`, in the same way.
        metallic_roughness_texture: Its green multiplies `roughness`, and its blue `metallic`.
        normal_texture: Normals in tangent space, with green pointing up the image.
        alpha_cutoff: Where `albedo_texture`'s alpha is below this, there is no surface.
    """

    albedo: Vector3 = setting(linear_color, (0.8, 0.8, 0.8))
    emission: Vector3 = setting(linear_color, (0.0, 0.0, 0.0))
    roughness: float = setting(number(0.0, 1.0), 1.0)
    metallic: float = setting(number(0.0, 1.0), 0.0)
    specular: float = setting(number(0.0, 1.0), 1.0)
    albedo_texture: Texture | None = setting(optional(_image), None)
    emission_texture: Texture | None = setting(optional(_image), None)
    metallic_roughness_texture: Texture | None = setting(optional(_image), None)
    normal_texture: Texture | None = setting(optional(_image), None)
    alpha_cutoff: float = setting(number(0.0, 1.0), 0.0)


def _rows(dtype: type, width: int) -> Check:
    return array(dtype, None, width, most=_MAX_ROWS)


def _colors(value: Any) -> Array:
    is_bytes = getattr(value, "dtype", None) == np.uint8
    check = _rows(np.float32, 3)
    colors: Array = check(srgb_to_linear(check(value) / 255) if is_bytes else value)
    return colors


def _affine(check: Check) -> Check:
    def affine(value: Any) -> Array:
        matrices: Array = check(value)
        if not np.allclose(matrices[..., 3, :], (0.0, 0.0, 0.0, 1.0), rtol=0.0, atol=1e-6):
            raise ValueError("4 × 4 with the translation in the last column and a row 0 0 0 1")
        return matrices

    return affine


@dataclass(eq=False)
class Mesh(MeshPart):
    """Triangles: `faces` holds three indices into `vertices` a row.

    Attributes:
        material: Its surface. Meshes may share one.
        normals: One a vertex. Without them each triangle is flat.
        uvs: One a vertex, with (0, 0) at the top left of the material's textures, which repeat.
        colors: One a vertex, in linear light, or in sRGB as uint8. They multiply the albedo.
        transform: A 4 × 4 matrix on column vectors, by default the identity. Assigning it uploads
            no triangles.
        instances: N × 4 × 4. The mesh is drawn once for each, by `transform @ instance`.
        shadows: Whether it casts them.
    """

    vertices: Array = setting(_rows(np.float32, 3), repr=False)
    faces: Array = setting(_rows(np.uint32, 3), repr=False)
    material: Material = setting(instance_of(Material), default_factory=Material)
    normals: Array | None = setting(optional(_rows(np.float32, 3)), None, repr=False)
    uvs: Array | None = setting(optional(_rows(np.float32, 2)), None, repr=False)
    colors: Array | None = setting(optional(_colors), None, repr=False)
    transform: Array = setting(
        _affine(array(np.float64, 4, 4)), default_factory=lambda: np.eye(4), repr=False
    )
    instances: Array | None = setting(
        optional(_affine(array(np.float32, None, 4, 4, most=MAX_INSTANCES))), None, repr=False
    )
    shadows: bool = setting(flag, True)

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        """Refuse arrays that do not fit each other."""
        count = len(self.vertices)
        if len(self.faces) and self.faces.max() >= count:
            raise SkyvaleError(
                f"Mesh.faces holds the index {self.faces.max()}, but there are {count} vertices"
            )
        for name in ("normals", "uvs", "colors"):
            values = getattr(self, name)
            if values is not None and len(values) != count:
                raise SkyvaleError(f"Mesh.{name} has {len(values)} rows for {count} vertices")
