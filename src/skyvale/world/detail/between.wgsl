// Detail between a terrain's samples, and the finished heights.
#import "world/detail/beyond.wgsl"

const GULLY_DEPTH = 0.1;
const ROUGHNESS = vec2f(0.004, 0.035);  // The height of hummocks per metre of length, on level ground and on crags.
const CRAGS = vec2f(0.45, 1.3);  // The slopes between those.

struct Lattice {
    parts: i32,  // Samples from one of the terrain's to the next.
    rim: f32,  // Samples over which the edge fades into `outer`.
    outer_corner: vec2f,
    outer_cell: f32,
}

var<uniform> lattice: Lattice;
var outer: texture_2d<f32>;
var finished: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn erode(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let here = sheet_at(at);
    let rough = mix(ROUGHNESS.x, ROUGHNESS.y, smoothstep(CRAGS.x, CRAGS.y, length(gradient_of(at, 1))));
    let hummocks = rough * scale.metres * land_noise(place_of(at), 0.6 * scale.metres, u32(scale.metres));
    let height = here.x + scale.strength * (GULLY_DEPTH * gullies_at(at, scale.metres) + hummocks);
    textureStore(new_sheet, at, vec4f(height, here.yzw));
}

// On the terrain's own grid: how far the finer source has moved from each sample.
@compute @workgroup_size(8, 8)
fn find_moves(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    textureStore(new_sheet, at, source_at(at * lattice.parts) - sheet_at(at));
}

@compute @workgroup_size(8, 8)
fn undo_moves(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    textureStore(new_sheet, at, sheet_at(at) - source_cubic(place_of(at)));
}

// The source, with its rim faded into the outer level, and the known samples to their last bit.
@compute @workgroup_size(8, 8)
fn finish(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    let inset = min(at, grid.sides - 1 - at);
    let last = vec2f(textureDimensions(outer) - 1u);
    let around = bilinear(outer, clamp((xz - lattice.outer_corner) / lattice.outer_cell, vec2f(0.0), last)).x;
    let own = select(1.0, smooth_ramp(0.0, lattice.rim, f32(min(inset.x, inset.y))), lattice.rim > 0.0);
    let sample = known_at(at / lattice.parts);
    let is_known = all(at % lattice.parts == vec2i(0)) && sample > UNKNOWN;
    textureStore(finished, at, vec4f(select(mix(around, source_linear(xz).x, own), sample, is_known)));
}
