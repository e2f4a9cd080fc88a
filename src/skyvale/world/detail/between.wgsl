// Detail between a terrain's samples, and the finished heights.
#import "world/detail/beyond.wgsl"

// Fitted to a 5 m survey of an alpine valley that was reduced to 30 m. Ground is as rough below
// its grid as it is just above: a scree stays smooth, and a broken slope breaks further.
const GULLIES_BY_ROUGHNESS = vec2f(0.012, 1.1);  // Their strength on smooth ground, and its rise.
const STRONGEST_GULLIES = 0.2;
const HUMMOCKS_BY_ROUGHNESS = vec2f(0.003, 0.16);  // The same for their height per metre of length.
const TALLEST_HUMMOCKS = 0.045;

struct Lattice {
    parts: i32,  // Samples from one of the terrain's to the next.
    rim: f32,  // Samples over which the edge fades into `outer`.
    outer_corner: vec2f,
    outer_cell: f32,
}

var<uniform> lattice: Lattice;
var outer: texture_2d<f32>;
var finished: texture_storage_2d<r32float, write>;

// On the terrain's own grid: how far samples stand out from their neighbours, per metre to them.
@compute @workgroup_size(8, 8)
fn find_roughness(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var total = 0.0;
    for (var i = 0; i < 4; i++) {
        total += abs(bulge_of(at + 2 * vec2i(i % 2, i / 2) - 1, 1));
    }
    textureStore(new_sheet, at, vec4f(height_of(at), (total + 2.0 * abs(bulge_of(at, 1))) / 6.0, 0.0, 0.0));
}

@compute @workgroup_size(8, 8)
fn erode(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let here = sheet_at(at);
    let rough = vec2f(1.0, max(here.y, 0.0));
    let gullies = min(dot(GULLIES_BY_ROUGHNESS, rough), STRONGEST_GULLIES) * gullies_at(at, scale.metres);
    let hummocks = min(dot(HUMMOCKS_BY_ROUGHNESS, rough), TALLEST_HUMMOCKS) * land_noise(place_of(at), 0.6 * scale.metres, u32(scale.metres));
    let height = here.x + gullies + scale.metres * hummocks;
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
