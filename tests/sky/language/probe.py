"""Runs a sky shader on a small grid, with the least host that the compiler's contract allows."""

from dataclasses import replace

import numpy as np

from skyvale.gpu import Buffer, Commands, Texture, Uniform
from skyvale.sky import language

HOST = """
fn host_time() -> f32 { return 2.5; }
fn host_position() -> vec3f { return vec3f(1.0, 2.0, 3.0); }
fn host_wind_offset() -> vec2f { return vec2f(7.0, 8.0); }
fn host_light_direction(slot: i32) -> vec3f { return vec3f(0.0, 0.6, 0.8); }
fn host_light_color(slot: i32) -> vec3f { return vec3f(f32(slot), 0.5, 0.25); }
fn host_light_energy(slot: i32) -> f32 { return 2.0; }
fn host_light_size(slot: i32) -> f32 { return 0.01; }
fn radiance_at(direction: vec3f, lod: f32) -> vec4f { return vec4f(direction, lod); }
fn radiance_size() -> i32 { return 256; }

var<storage, read_write> pixels: array<vec4f>;
fn shade(place: vec2f) {
    let uv = place / SIZE;
    let eye = normalize(vec3f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, -1.0));
    let input = SkyInput(eye, uv, uv, vec4f(place, 0.0, 1.0), vec4f(0.5), vec4f(0.25));
    let output = sky_main(input);
    if all(place < SIZE) {
        pixels[u32(place.y) * u32(SIZE.x) + u32(place.x)] = vec4f(output.color, output.alpha);
    }
}
@compute @workgroup_size(8, 8) fn compute(@builtin(global_invocation_id) id: vec3u) {
    shade(vec2f(id.xy) + 0.5);
}
@vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}
@fragment fn fragment(@builtin(position) place: vec4f) -> @location(0) vec4f {
    shade(place.xy);
    return vec4f(0.0);
}
"""


def shader(body: str, before: str = "") -> str:
    return f"shader_type sky;\n{before}\nvoid sky() {{\n{body}\n}}"


def draw(gpu, code, *, size=(1, 1), values=None, textures=None, scales=None, **variant):
    """COLOR and ALPHA, height × width × 4. `textures` maps names to (Texture, TextureTraits)."""
    program = language.compile_shader(code) if isinstance(code, str) else code
    values = {name: uniform.default for name, uniform in program.uniforms.items()} | (values or {})
    textures = textures or {}
    specialised = language.Variant(
        constants=language.constant_uniforms(program, values),
        textures=tuple((name, traits) for name, (_, traits) in textures.items()),
        software=True,
    )
    translation = language.write_wgsl(program, replace(specialised, **variant))
    source = f"{translation.wgsl}{HOST}const SIZE = vec2f({size[0]}, {size[1]});"

    commands = Commands(gpu)
    layers = {name: texture.layers for name, (texture, _) in textures.items()}
    resources = {
        "pixels": Buffer(gpu, 16 * size[0] * size[1]),
        "sky_fault": Buffer(gpu, 4),
        "sky_parameters": Uniform(language.pack_uniforms(program, values, scales, layers)),
    }
    for used in translation.textures:
        resources[used.binding] = textures[used.name][0]
        filter = "nearest" if used.uniform.sampling.nearest else "linear"
        resources[f"{used.binding}_sampler"] = gpu.sampler(filter)
    if translation.needs_derivatives:
        raster = gpu.raster((), ("cover", "fragment"), "rgba8unorm", source)
        commands.draw(raster, 3, Texture(gpu, size, "rgba8unorm"), resources)
    else:
        commands.dispatch(gpu.kernel((), "compute", source), size, resources)
    pixels = commands.read(resources["pixels"], (size[1], size[0], 4), np.float32)
    fault = commands.read(resources["sky_fault"], (1,), np.uint32)
    commands.submit()
    if culprit := int(fault.get()[0]):
        raise translation.loops[culprit - 1]
    return pixels.get()
