// How paths wear the ground. The terrain's shading and the plants on it share these edges.
#import "render/frame/ground.wgsl"
#import "render/frame/meadow.wgsl"
#import "world/paths/index.wgsl"

const RUT_MIDDLE = 0.62; // Of a track's half width. Wheels 1.6 m apart wear one of 2.6 m.
const RUT_HALF_WIDTH = 0.3;
const VERGE_METRES = 0.9; // Over which trampled grass regains its height.

// A place across a path, whose edges are frayed.
struct Across {
    way: vec2f, // Unit, away from the middle line.
    out: f32, // Metres from the middle of a strip of bare soil, along `way`.
    strip: f32, // That strip's half width.
    other: f32, // Metres from the middle of a track's other rut, or far.
    past_edge: f32, // Of the whole path, with a track's crown.
}

fn across_path(beside: Beside, is_track: bool, fray: vec2f) -> Across {
    let range = length(beside.offset);
    let half = beside.half_width;
    let rut = select(0.0, RUT_MIDDLE * half, is_track);
    let even = select(1.0, RUT_HALF_WIDTH, is_track) * half;
    let strip = even + min(even, 0.6) * clamp(1.1 * fray.x + 0.9 * fray.y, -0.55, 0.55);
    let way = (beside.offset + vec2f(1e-6, 0.0)) / (range + 1e-6);
    return Across(way, range - rut, strip, select(1e4, range + rut, is_track), range - rut - strip);
}

fn past_soil(across: Across) -> f32 {
    return abs(across.out) - across.strip;
}

// The path whose soil is nearest. Detail finer than `blur` metres is left out.
fn across_paths(xz: vec2f, blur: f32) -> Across {
    // Feet wander within a path, and turf breaks off in tufts.
    let slow = textureSampleLevel(meadow_patches, linear_repeat, xz / 110.0, 1.0) - 0.5;
    let tufts = textureSampleLevel(meadow_patches, linear_repeat, xz.yx / 8.0, log2(max(blur * 64.0, 1.0))) - 0.5;
    let near = paths_near(xz + 0.35 * slow.zw);
    let trodden = across_path(near.trodden, false, vec2f(slow.x, tufts.x));
    let track = across_path(near.track, true, vec2f(slow.x, tufts.x));
    var nearest = trodden;
    if past_soil(track) < past_soil(trodden) {
        nearest = track;
    }
    nearest.past_edge = min(trodden.past_edge, track.past_edge);
    return nearest;
}

@hook fn path_wear(xz: vec2f) -> PathWear {
    let across = across_paths(xz, 0.0);
    let spared = mix(0.22, 1.0, smooth_ramp(0.0, VERGE_METRES, past_soil(across)));
    return PathWear(across.past_edge, smooth_ramp(0.0, 0.12, past_soil(across)), spared);
}
