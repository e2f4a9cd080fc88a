// A grid of four numbers a sample, the first of which is a height, and the steps that refine it.
#import "world/relief.wgsl"

var sheet: texture_2d<f32>;
var source_sheet: texture_2d<f32>;  // On `source_grid`.
var new_sheet: texture_storage_2d<rgba32float, write>;

fn sheet_at(at: vec2i) -> vec4f {
    return textureLoad(sheet, clamp(at, vec2i(0), grid.sides - 1), 0);
}

@hook fn height_of(at: vec2i) -> f32 {
    return sheet_at(at).x;
}

@default fn source_at(at: vec2i) -> vec4f {
    return textureLoad(source_sheet, clamp(at, vec2i(0), source_grid.sides - 1), 0);
}

fn source_place(xz: vec2f) -> vec2f {
    return (xz - source_grid.corner) / source_grid.cell;
}

fn source_linear(xz: vec2f) -> vec4f {
    let p = source_place(xz);
    let at = vec2i(floor(p));
    let near = mix(source_at(at), source_at(at + vec2i(1, 0)), fract(p.x));
    return mix(near, mix(source_at(at + vec2i(0, 1)), source_at(at + 1), fract(p.x)), fract(p.y));
}

fn source_four(at: vec2i) -> mat4x4f {
    let step = vec2i(1, 0);
    return mat4x4f(source_at(at - step), source_at(at), source_at(at + step), source_at(at + 2 * step));
}

// It passes through the source's samples.
fn source_cubic(xz: vec2f) -> vec4f {
    let p = source_place(xz);
    let at = vec2i(floor(p));
    let across = catmull_rom(fract(p.x));
    let step = vec2i(0, 1);
    let rows = mat4x4f(
        source_four(at - step) * across,
        source_four(at) * across,
        source_four(at + step) * across,
        source_four(at + 2 * step) * across,
    );
    return rows * catmull_rom(fract(p.y));
}

@compute @workgroup_size(8, 8)
fn resample(@builtin(global_invocation_id) id: vec3u) {
    textureStore(new_sheet, id.xy, source_cubic(place_of(vec2i(id.xy))));
}

// What gullies `metres` apart add to the height, for a strength of 1. They are as deep as the
// ground is steep, so level ground stays smooth.
fn gullies_at(at: vec2i, metres: f32) -> f32 {
    let gradient = gradient_of(at, max(i32(0.2 * metres / grid.cell), 1));
    let slope = length(gradient);
    let ribs = ribs_at(place_of(at), vec2f(gradient.y, -gradient.x) / max(slope, 1e-4), metres);
    return metres * min(slope, 0.9) * smoothstep(0.1, 0.6, slope) * ribs.x * ribs.y;
}

@compute @workgroup_size(8, 8)
fn cut_gullies(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let here = sheet_at(at);
    textureStore(new_sheet, at, vec4f(here.x + scale.strength * gullies_at(at, scale.metres), here.yzw));
}

// Fades the rim into the coarser source as that is drawn, so that the two meet without a step.
@compute @workgroup_size(8, 8)
fn meet_source(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let inset = min(at, grid.sides - 1 - at);
    let own = smoothstep(0.0, scale.metres, f32(min(inset.x, inset.y)) * grid.cell);
    textureStore(new_sheet, at, mix(source_linear(place_of(at)), sheet_at(at), own));
}
