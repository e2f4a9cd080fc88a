"""Users' own triangles."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import (
    Array,
    Check,
    Settings,
    Vector2,
    Vector3,
    array,
    flag,
    instance_of,
    integer,
    name_text,
    number,
    one_of,
    optional,
    setting,
    several,
    vector,
)
from skyvale.core.srgb import srgb_to_linear
from skyvale.scene.armature import MAX_CLIPS, Skin
from skyvale.scene.color import linear_color
from skyvale.scene.light import PointLight
from skyvale.scene.route import Route
from skyvale.scene.textures import Texture

MAX_INSTANCES = 1 << 22
_MAX_ROWS = 1 << 28  # Of triangles or vertices.
MAX_LIGHTS = 4096  # That one mesh carries.
HALF_OPAQUE = 0.5  # From here on, a see-through surface is solid in shadows, mirrors and masks.
USUAL_IOR = 1.5  # Of glass and most plastics.
FAR_OUT = 1024.0  # Past this, 32 bits no longer tell tenths of a millimetre apart.

Wrap = Literal["repeat", "clamp", "mirror"]
Filter = Literal["linear", "nearest"]
_wrap, _filter = one_of("repeat", "clamp", "mirror"), one_of("linear", "nearest")


class MeshPart(Settings):
    """`edits` has the revision and `id` of the latest edits to any mesh or part of one, so that
    a renderer need not look at the others.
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
class TextureMapping(MeshPart):
    """How one of a material's textures lies on a mesh, and how it is read.

    Attributes:
        uv_set: 0 for the mesh's `uvs`, or 1 for its `second_uvs`.
        scale: Multiplies the coordinates. `rotation` and `offset` follow, in that order.
        rotation: Degrees about (0, 0) by which the image appears turned clockwise.
        offset: Added to the coordinates.
        wrap_u: What lies past the image's sides: "repeat", "clamp" or "mirror".
        wrap_v: The same, past its top and bottom.
        mag_filter: "linear" or "nearest", where a texel is larger than a pixel.
        min_filter: The same, where it is smaller.
        mip_filter: "linear" blends two mips, "nearest" takes one, and "none" reads the full image.
    """

    uv_set: int = setting(integer(0, 1), 0)
    scale: Vector2 = setting(vector(2), (1.0, 1.0))
    rotation: float = setting(number(), 0.0)
    offset: Vector2 = setting(vector(2), (0.0, 0.0))
    wrap_u: Wrap = setting(_wrap, "repeat")
    wrap_v: Wrap = setting(_wrap, "repeat")
    mag_filter: Filter = setting(_filter, "linear")
    min_filter: Filter = setting(_filter, "linear")
    mip_filter: Filter | Literal["none"] = setting(one_of("linear", "nearest", "none"), "linear")

    def matrix(self) -> Array:
        """2 × 3: from a vertex's (u, v, 1) to its place in the image."""
        (width, height), (u, v), angle = self.scale, self.offset, math.radians(self.rotation)
        cosine, sine = math.cos(angle), math.sin(angle)
        return np.array([[cosine * width, sine * height, u], [-sine * width, cosine * height, v]])


_mapping, _texture = optional(instance_of(TextureMapping)), optional(_image)
_share = number(0.0, 1.0)


@dataclass(eq=False)
class Material(MeshPart):
    """glTF's metallic-roughness material.

    Attributes:
        emission: Light that the surface gives off. It lights nothing else.
        specular: Scales what a non-metal reflects like a mirror; 0 is wholly matte.
        albedo_texture: Multiplies `albedo`. uint8 is sRGB, and floats are linear.
        emission_texture: Multiplies `emission`, in the same way.
        metallic_roughness_texture: Its green multiplies `roughness`, and its blue `metallic`.
        normal_texture: Normals in tangent space, with green pointing up the image.
        alpha_cutoff: Where the surface's alpha is below this, there is no surface.
        alpha: The surface's alpha is this, times those of `albedo_texture` and the mesh's `colors`.
        normal_scale: Multiplies the x and y of `normal_texture`'s normals.
        occlusion_texture: Its red is the share of the sky's light that reaches the surface.
        occlusion_strength: How much of that shade applies.
        double_sided: If not, a triangle shows only from where its corners run counter-clockwise.
            Both sides still cast shadows.
        unlit: The surface shows its albedo and emission as they are, whatever the light.
        albedo_mapping: How `albedo_texture` lies on the mesh. Without one, it follows `uvs`,
            repeats, and is filtered smoothly.
        emission_mapping: The same for `emission_texture`.
        metallic_roughness_mapping: The same for `metallic_roughness_texture`.
        normal_mapping: The same for `normal_texture`.
        occlusion_mapping: The same for `occlusion_texture`.
        blend: Whether alpha is the share of a pixel that the surface covers, as of gauze or smoke.
        transmission: The share of the light under the gloss that passes through, tinted by the
            albedo. Glass has 1, and `roughness` frosts it.
        ior: The refractive index. It sets how much a non-metal mirrors, and how glass bends light.
        thickness: How far light goes through the glass, in the mesh's own units. With 0 it is a
            thin pane, which bends nothing.
        attenuation_color: What is left of white light after `attenuation_distance` metres in it.
        clearcoat: How much of a clear glaze lies on top, as on car paint or pottery.
        clearcoat_roughness: That of the glaze.
        clearcoat_normal_scale: As `normal_scale`, for the glaze.
        sheen: The colour of the soft shine at the edges of cloth.
        sheen_roughness: How far that spreads from the edges.
        specular_color: Tints what a non-metal mirrors when seen head-on.
        transmission_texture: Its red multiplies `transmission`.
        thickness_texture: Its green multiplies `thickness`.
        clearcoat_texture: Its red multiplies `clearcoat`.
        clearcoat_roughness_texture: Its green multiplies `clearcoat_roughness`.
        clearcoat_normal_texture: As `normal_texture`, for the glaze, which is otherwise smooth.
        sheen_texture: Multiplies `sheen`. uint8 is sRGB.
        sheen_roughness_texture: Its red multiplies `sheen_roughness`.
        specular_texture: Its red multiplies `specular`.
        specular_color_texture: Multiplies `specular_color`. uint8 is sRGB.
        transmission_mapping: How `transmission_texture` lies.
        thickness_mapping: How `thickness_texture` lies.
        clearcoat_mapping: How `clearcoat_texture` lies.
        clearcoat_roughness_mapping: How `clearcoat_roughness_texture` lies.
        clearcoat_normal_mapping: How `clearcoat_normal_texture` lies.
        sheen_mapping: How `sheen_texture` lies.
        sheen_roughness_mapping: How `sheen_roughness_texture` lies.
        specular_mapping: How `specular_texture` lies.
        specular_color_mapping: How `specular_color_texture` lies.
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
    alpha_cutoff: float = setting(number(0.0), 0.0)
    alpha: float = setting(number(0.0, 1.0), 1.0)
    normal_scale: float = setting(number(), 1.0)
    occlusion_texture: Texture | None = setting(optional(_image), None)
    occlusion_strength: float = setting(number(0.0, 1.0), 1.0)
    double_sided: bool = setting(flag, True)
    unlit: bool = setting(flag, False)
    albedo_mapping: TextureMapping | None = setting(_mapping, None)
    emission_mapping: TextureMapping | None = setting(_mapping, None)
    metallic_roughness_mapping: TextureMapping | None = setting(_mapping, None)
    normal_mapping: TextureMapping | None = setting(_mapping, None)
    occlusion_mapping: TextureMapping | None = setting(_mapping, None)
    blend: bool = setting(flag, False)
    transmission: float = setting(_share, 0.0)
    ior: float = setting(number(1.0), USUAL_IOR)
    thickness: float = setting(number(0.0), 0.0)
    attenuation_color: Vector3 = setting(linear_color, (1.0, 1.0, 1.0))
    attenuation_distance: float = setting(number(0.0, above=True), 1.0)
    clearcoat: float = setting(_share, 0.0)
    clearcoat_roughness: float = setting(_share, 0.0)
    clearcoat_normal_scale: float = setting(number(), 1.0)
    sheen: Vector3 = setting(linear_color, (0.0, 0.0, 0.0))
    sheen_roughness: float = setting(_share, 0.5)
    specular_color: Vector3 = setting(linear_color, (1.0, 1.0, 1.0))
    transmission_texture: Texture | None = setting(_texture, None, repr=False)
    thickness_texture: Texture | None = setting(_texture, None, repr=False)
    clearcoat_texture: Texture | None = setting(_texture, None, repr=False)
    clearcoat_roughness_texture: Texture | None = setting(_texture, None, repr=False)
    clearcoat_normal_texture: Texture | None = setting(_texture, None, repr=False)
    sheen_texture: Texture | None = setting(_texture, None, repr=False)
    sheen_roughness_texture: Texture | None = setting(_texture, None, repr=False)
    specular_texture: Texture | None = setting(_texture, None, repr=False)
    specular_color_texture: Texture | None = setting(_texture, None, repr=False)
    transmission_mapping: TextureMapping | None = setting(_mapping, None, repr=False)
    thickness_mapping: TextureMapping | None = setting(_mapping, None, repr=False)
    clearcoat_mapping: TextureMapping | None = setting(_mapping, None, repr=False)
    clearcoat_roughness_mapping: TextureMapping | None = setting(_mapping, None, repr=False)
    clearcoat_normal_mapping: TextureMapping | None = setting(_mapping, None, repr=False)
    sheen_mapping: TextureMapping | None = setting(_mapping, None, repr=False)
    sheen_roughness_mapping: TextureMapping | None = setting(_mapping, None, repr=False)
    specular_mapping: TextureMapping | None = setting(_mapping, None, repr=False)
    specular_color_mapping: TextureMapping | None = setting(_mapping, None, repr=False)

    @property
    def mask_cutoff(self) -> float:
        """The alpha below which there is no surface, for whatever cannot blend."""
        return max(self.alpha_cutoff, HALF_OPAQUE * self.blend)

    @property
    def is_see_through(self) -> bool:
        """Whether it may show what lies behind it."""
        return self.blend or self.transmission > 0


def unit(vectors: Array) -> Array:
    """Vectors along the last axis, with a length of 1. Those of length 0 stay so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-30)[..., None])


def _rows(dtype: type, width: int) -> Check:
    return array(dtype, None, width, most=_MAX_ROWS)


def _vertices(value: Any) -> Array:
    """In 32 bits, unless they lie so far out that they need more."""
    rounded: Array = _rows(np.float32, 3)(value)
    is_far = max(rounded.max(initial=0), -rounded.min(initial=0)) > FAR_OUT
    if is_far and not np.array_equal(rounded, value):
        exact: Array = _rows(np.float64, 3)(value)
        return exact
    return rounded


def _colors(value: Any) -> Array:
    try:
        check = _rows(np.float32, 4 if np.shape(value)[1:] == (4,) else 3)
        colors: Array = check(value)
    except (TypeError, ValueError):
        raise ValueError(
            f"an array of N × 3 or N × 4 finite numbers (N up to {_MAX_ROWS:,})"
        ) from None
    if getattr(value, "dtype", None) == np.uint8:
        colors = check(np.hstack([srgb_to_linear(colors[:, :3] / 255), colors[:, 3:] / 255]))
    return colors


def _affine(check: Check) -> Check:
    def affine(value: Any) -> Array:
        matrices: Array = check(value)
        if not np.allclose(matrices[..., 3, :], (0.0, 0.0, 0.0, 1.0), rtol=0.0, atol=1e-6):
            raise ValueError("4 × 4 with the translation in the last column and a row 0 0 0 1")
        return matrices

    return affine


def _name(value: Any) -> str:
    name_text(value)
    return str(value)


def _clip(value: Any) -> str | int:
    try:
        is_name = isinstance(value, str) and value.isprintable()
        return str(value) if is_name else int(integer(0, MAX_CLIPS)(value))
    except ValueError:
        raise ValueError("the name or the index of one of the model's animations") from None


@dataclass(eq=False)
class Mesh(MeshPart):
    """Triangles: `faces` holds three indices into `vertices` a row.

    Attributes:
        vertices: Kept in 32 bits, or in 64 where they lie far out, as map coordinates do.
        material: Its surface. Meshes may share one.
        normals: One a vertex. Without them each triangle is flat.
        uvs: One a vertex, with (0, 0) at the top left of the material's textures.
        colors: One a vertex, in linear light, or in sRGB as uint8. They multiply the albedo,
            and a fourth column multiplies the alpha.
        transform: A 4 × 4 matrix on column vectors, by default the identity. Assigning it uploads
            no triangles.
        instances: N × 4 × 4. The mesh is drawn once for each, by `transform @ instance`.
        shadows: Whether it casts them.
        tangents: One a vertex: the direction of `normal_texture`'s x, and 1 or −1. Its y runs along
            that sign times normal × tangent. Without them, or where the sign is 0, a triangle takes
            both from its texture coordinates.
        second_uvs: As `uvs`, for textures whose `TextureMapping` has `uv_set=1`.
        label: Its pixels' class in `frame.labels`, if not "mesh".
        name: Meshes that follow each other in a scene and have the same name are one object.
        rank: Its place among its object's parts. Where that does not rise, another object begins.
        repeats: How many of `instances` belong to each copy of its object, as four wheels do.
        route: Carries it over the ground as time passes, after `transform`.
        skin: How its `animations` move it. `load_model` makes one.
        animation: The name or index of the one that plays. With None it stays as `vertices` has it.
        animation_speed: How many of the animation's seconds pass in one of the scene's.
        animation_start: The scene's time at which the animation begins.
        animation_loop: Whether it repeats. If not, its first and last poses are held.
        lights: Lamps that move with it, placed as `vertices` are. Each copy has its own.
        flattens_grass: Whether grass lies down under it and round it, and undergrowth and loose
            stones keep clear of it. Turn it off for a plant, or for a ground of your own.
    """

    vertices: Array = setting(_vertices, repr=False)
    faces: Array = setting(_rows(np.uint32, 3), repr=False)
    material: Material = setting(instance_of(Material), default_factory=Material)
    normals: Array | None = setting(optional(_rows(np.float32, 3)), None, repr=False)
    uvs: Array | None = setting(optional(_rows(np.float32, 2)), None, repr=False)
    colors: Array | None = setting(optional(_colors), None, repr=False)
    transform: Array = setting(
        _affine(array(np.float64, 4, 4)), default_factory=lambda: np.eye(4), repr=False
    )
    instances: Array | None = setting(
        optional(_affine(array(np.float64, None, 4, 4, most=MAX_INSTANCES))), None, repr=False
    )
    shadows: bool = setting(flag, True)
    tangents: Array | None = setting(optional(_rows(np.float32, 4)), None, repr=False)
    second_uvs: Array | None = setting(optional(_rows(np.float32, 2)), None, repr=False)
    label: str | None = setting(optional(name_text), None)
    name: str | None = setting(optional(_name), None)
    rank: int | None = setting(optional(integer(0, _MAX_ROWS)), None, repr=False)
    repeats: int = setting(integer(1, MAX_INSTANCES), 1, repr=False)
    route: Route | None = setting(optional(instance_of(Route)), None, repr=False)
    skin: Skin | None = setting(optional(instance_of(Skin)), None, repr=False)
    animation: str | int | None = setting(optional(_clip), None)
    animation_speed: float = setting(number(), 1.0, repr=False)
    animation_start: float = setting(number(), 0.0, repr=False)
    animation_loop: bool = setting(flag, True, repr=False)
    lights: tuple[PointLight, ...] = setting(several(PointLight, MAX_LIGHTS), (), repr=False)
    flattens_grass: bool = setting(flag, True, repr=False)

    def __post_init__(self) -> None:
        self.check()

    @property
    def instance_count(self) -> int:
        """How often it is drawn."""
        return 1 if self.instances is None else len(self.instances)

    @property
    def animations(self) -> dict[str, float]:
        """The seconds that each of them lasts, by its name. A part that none moves has none."""
        return {clip.name: clip.seconds for clip in self.skin.armature.clips} if self.skin else {}

    @property
    def playing(self) -> Skin | None:
        """Its `skin`, if it has an `animation`."""
        return None if self.animation is None else self.skin

    def check(self) -> None:
        """Refuse arrays that do not fit each other."""
        count = len(self.vertices)
        if len(self.faces) and self.faces.max() >= count:
            raise SkyvaleError(
                f"Mesh.faces holds the index {self.faces.max()}, but there are {count} vertices"
            )
        for name in ("normals", "uvs", "colors", "tangents", "second_uvs"):
            values = getattr(self, name)
            if values is not None and len(values) != count:
                raise SkyvaleError(f"Mesh.{name} has {len(values)} rows for {count} vertices")
        if self.skin and self.animation is not None:
            self.skin.armature.clip_index(self.animation)
            if len(self.skin.vertices) != count:
                raise SkyvaleError(f"Mesh.skin has {len(self.skin.vertices)} vertices, not {count}")
