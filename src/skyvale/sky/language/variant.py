"""What the renderer tells the compiler, and the WGSL that it gets back.

The WGSL holds no entry point. It defines one of these, as `Variant.root` says:

    struct SkyInput {
        eyedir: vec3f, sky_coords: vec2f, screen_uv: vec2f, fragcoord: vec4f,
        half_res_color: vec4f, quarter_res_color: vec4f,
    }
    struct SkyOutput { color: vec3f, alpha: f32, fog: vec4f }
    fn sky_main(input: SkyInput) -> SkyOutput
    fn sky_sun_transmittance(direction: vec3f) -> vec3f
    fn sky_cloud_shadow(world_position: vec3f) -> f32
    fn sky_cloud_in_front(world_position: vec3f) -> vec4f

A field of `SkyInput` is read only if its built-in is in `Translation.builtins`. A shader without
the root function gives black, no tint and no shadow. The WGSL calls these, which the host defines:

    fn host_time() -> f32
    fn host_position() -> vec3f
    fn host_wind() -> vec2f
    fn host_wind_offset() -> vec2f
    fn host_overcast() -> f32
    fn host_rain() -> f32
    fn host_snow() -> f32
    fn host_visibility() -> f32
    fn host_land_height(xz: vec2f) -> f32
    fn host_land_shadow(position: vec3f) -> f32
    fn host_pixel_angle() -> f32                    // Radians, mid-picture in this pass.
    fn host_light_direction(slot: i32) -> vec3f     // An empty slot gives zeros.
    fn host_light_color(slot: i32) -> vec3f
    fn host_light_energy(slot: i32) -> f32
    fn host_light_size(slot: i32) -> f32
    fn radiance_at(direction: vec3f, lod: f32) -> vec4f
    fn radiance_size() -> i32                       // S, the side of a face.

It declares these resources, each only if it is used, one a line and without binding numbers:

    var<uniform> sky_parameters: SkyParameters;     // The bytes of `pack_uniforms`.
    var<storage, read_write> sky_fault: SkyFault;   // Two u32: see `Translation.loops`.
    var NAME: texture_2d<f32>;  var NAME_sampler: sampler;     // `Translation.textures`

Its other top-level names start with `u_`, `f_`, `c_`, `S_` or `glsl_`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from skyvale.core.errors import ShaderError
    from skyvale.sky.language.uniform import Number, Uniform

Root = Literal["sky", "sun_transmittance", "cloud_shadow", "cloud_in_front"]


@dataclass(frozen=True, slots=True)
class TextureTraits:
    """What the code needs to know of a bound texture. All textures are of filterable floats."""

    mipmapped: bool = False
    """It has mips. Reading one with `texture()` and a mipmap filter needs derivatives."""
    grey: bool = False
    """It has one channel, to be read as (r, r, r, 1)."""
    scaled: bool = False
    """Its RGB is multiplied by the scale given to `pack_uniforms`."""


@dataclass(frozen=True, slots=True)
class Variant:
    """Everything that is compiled in. Hashable: with the `Program`, a key for pipelines."""

    root: Root = "sky"
    cubemap: bool = False
    half_res: bool = False
    quarter_res: bool = False
    lights: int = 0
    """How many slots are filled, from LIGHT0 on."""
    constants: tuple[tuple[str, Number], ...] = ()
    """Values of scalar int, uint and bool uniforms, from `constant_uniforms`. One that is left
    out is read from `sky_parameters`, which suits a value that changes on every frame."""
    textures: tuple[tuple[str, TextureTraits], ...] = ()
    """By `Uniform.texture_names`. One that is left out is unset: it takes no binding, and its
    look-ups become its `Sampling.unset_color`."""
    quality: int = 2
    """The built-in QUALITY: 0 for low, 1 for medium, 2 for high."""
    weather: bool = False
    """Whether OVERCAST, RAIN, SNOW and VISIBILITY are read. Otherwise they are a constant 0."""
    software: bool = False
    """The adapter is a software driver, which has its own costs and a limit on loops."""
    many_pixels: bool = False
    """It is drawn so large that a slower compile pays for faster code."""


@dataclass(frozen=True, slots=True)
class TextureBinding:
    """A texture that the WGSL reads. `uniform.sampling` gives its dimension and its sampler."""

    name: str
    """One of `uniform.texture_names`."""
    uniform: Uniform
    binding: str
    """The texture's name in WGSL. Its sampler, which may go unused, adds `_sampler`."""


@dataclass(frozen=True, slots=True)
class Translation:
    """One variant of a shader, as WGSL."""

    wgsl: str
    builtins: frozenset[str]
    """The built-in variables that this variant still reads or writes, dead code removed."""
    textures: tuple[TextureBinding, ...]
    needs_derivatives: bool
    """It must be called from a fragment entry point."""
    loops: tuple[ShaderError, ...]
    """Empty if every loop is known to end soon. Otherwise the host zeroes `sky_fault` before a
    frame and reads it afterwards: if it starts with n > 0, a loop was cut short, the picture is
    wrong and the host raises `loops[n - 1]`. Once that is set, later pixels skip their loops. Its
    second number is the most turns that any pixel counted."""
    work: int
    """The most operations that a pixel runs, as limits.py counts them, but for counted turns."""
    work_a_turn: int
    """And the most for each of those."""
