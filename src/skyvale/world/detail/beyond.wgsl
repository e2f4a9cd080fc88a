// Land where a terrain has none: beyond its edge and in its holes.
//
// The terrain's own forms are mirrored outwards, bent more the further they go, and each finer grid
// cuts gullies of its own. What then differs from the known samples is spread smoothly outwards by
// pull and push (Gortler et al. 1996), so that the two join at every scale.
#import "world/bilinear.wgsl"
#import "world/sheet.wgsl"

const UNKNOWN = -1e9;
const BENDS_M = vec3f(17000.0, 5200.0, 1700.0);  // The lengths of the bends,
const BENDING = vec3f(0.27, 0.2, 0.11);  // and their reach for each metre of that.
const SWELL = 0.3;  // Far ranges are higher or lower by up to this share.
const OCEAN_DEPTH_M = 40.0;
const OFFSHORE_M = 2500.0;  // From an open edge to the last land.
const GULLIES = 0.17;
const HUMMOCKS = 0.02;  // Their height per metre of length, on a slope of 1.
const HILLS = 0.2;  // The same, where the pattern has none.
const LONGEST_HILLS_M = 600.0;  // Shorter ones are gentler.
const LEAST_KNOWN = 0.1;  // A coarse sample with this share known counts as known, so no step is left.

struct Mirrors {
    open: vec4f,  // 1 for each edge that has only sea beyond it: -x, -z, +x and +z.
    size: vec2f,  // Of the terrain, whose first sample is at 0.
    zoom: vec2f,
    heightening: f32,
    base: f32,  // The height that stays when the land is made higher or lower.
}

struct Known {
    stride: i32,  // Samples of `known` from one of the sheet's to the next.
}

var<uniform> mirrors: Mirrors;
var<uniform> taking: Known;
var pattern: texture_2d<f32>;  // The terrain's height, and 1 in its holes.
var known: texture_2d<f32>;  // The terrain's samples, from the sheet's corner on.

fn bend_at(xz: vec2f, metres: f32, layer: u32) -> vec2f {
    return metres * vec2f(land_noise(xz, metres, layer), land_noise(xz, metres, layer + 1u));
}

fn mirrored(share: vec2f) -> vec4f {
    return bilinear_across(pattern, 1.0 - abs(2.0 * fract(0.5 * share) - 1.0));
}

fn past_edges(xz: vec2f) -> vec4f {
    return max(vec4f(-xz, xz - mirrors.size), vec4f(0.0));
}

// Gives the height, and 1 where the pattern is too smooth for the grid.
@compute @workgroup_size(8, 8)
fn mirror(@builtin(global_invocation_id) id: vec3u) {
    let xz = place_of(vec2i(id.xy));
    let away = length(past_edges(xz));
    // Even at the edge the shortest bends have begun, or it would be a straight crease.
    let reach = BENDING * smoothstep(vec3f(0.0), vec3f(1.0), (away + vec3f(0.0, 1500.0, 1000.0)) / BENDS_M);
    let bent = xz + reach.x * bend_at(xz, BENDS_M.x, 1u) + reach.y * bend_at(xz, BENDS_M.y, 3u) + reach.z * bend_at(xz, BENDS_M.z, 5u);
    let share = (bent / mirrors.size - 0.5) / mirrors.zoom + 0.5;
    // Past an open edge, no land is higher than it is at that edge.
    let at_edge = clamp(share, (mirrors.open.xy - 1.0) * FAR, 1.0 + (1.0 - mirrors.open.zw) * FAR);
    let found = min(mirrored(share), mirrored(at_edge));
    let swell = mirrors.heightening * (1.0 + SWELL * ramp(0.0, BENDS_M.y, away) * land_noise(xz, 0.6 * BENDS_M.x, 7u));
    let offshore = smoothstep(0.0, OFFSHORE_M, length(past_edges(bent) * mirrors.open));
    let height = mirrors.base + mix((found.x - mirrors.base) * swell, -OCEAN_DEPTH_M, offshore);
    let is_coarse = mirrors.size.x * mirrors.zoom.x / f32(textureDimensions(pattern).x) > 3.0 * grid.cell;
    textureStore(new_sheet, id.xy, vec4f(height, max(found.y, f32(is_coarse)), 0.0, 0.0));
}

// Gullies and hummocks `metres` apart. Where the pattern is smooth, hills rise on level ground too.
fn weathering(at: vec2i, metres: f32, is_smooth: f32) -> f32 {
    let slope = min(length(gradient_of(at, 1)), 1.0);
    let hills = is_smooth * HILLS * scale.strength * sqrt(min(metres / LONGEST_HILLS_M, 1.0));
    let bumps = (hills + HUMMOCKS * slope) * metres * land_noise(place_of(at), 0.9 * metres, u32(metres));
    return GULLIES * gullies_at(at, metres) + bumps;
}

// In these two the scale's strength is the terrain's mean slope.
@compute @workgroup_size(8, 8)
fn weather_smooth_parts(@builtin(global_invocation_id) id: vec3u) {
    let here = sheet_at(vec2i(id.xy));
    let height = here.x + here.y * weathering(vec2i(id.xy), scale.metres, 1.0);
    textureStore(new_sheet, id.xy, vec4f(height, here.yzw));
}

@compute @workgroup_size(8, 8)
fn weather(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let here = sheet_at(at);
    textureStore(new_sheet, at, vec4f(here.x + weathering(at, scale.metres, saturate(here.y)), here.yzw));
}

fn known_at(at: vec2i) -> f32 {
    return textureLoad(known, min(at * taking.stride, vec2i(textureDimensions(known)) - 1), 0).x;
}

// From here on, a sheet holds what the source lacks times a weight, and that weight.
@compute @workgroup_size(8, 8)
fn find_lacks(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    textureStore(new_sheet, at, select(vec4f(0.0), vec4f(known_at(at) - source_at(at).x, 1.0, 0.0, 0.0), known_at(at) > UNKNOWN));
}

// From a source that is twice as fine.
@compute @workgroup_size(8, 8)
fn pull(@builtin(global_invocation_id) id: vec3u) {
    var total = vec4f(0.0);
    for (var i = 0; i < 9; i++) {
        let step = vec2i(i % 3, i / 3) - 1;
        total += source_at(2 * vec2i(id.xy) + step) / f32(4 << u32(dot(step, step)));
    }
    textureStore(new_sheet, id.xy, total / clamp(total.y, LEAST_KNOWN, 1.0));
}

// From a source that is half as fine.
@compute @workgroup_size(8, 8)
fn push(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let here = sheet_at(at);
    textureStore(new_sheet, at, here + (1.0 - here.y) * source_cubic(place_of(at)));
}

@compute @workgroup_size(8, 8)
fn add_lacks(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    textureStore(new_sheet, at, sheet_at(at) + vec4f(source_at(at).x, 0.0, 0.0, 0.0));
}
