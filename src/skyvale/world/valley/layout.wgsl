// The plan that the valley follows: its lake, its rivers and its crests.
#import "world/relief.wgsl"

struct Plan {
    lake_centre: vec2f,
    lake_radii: vec2f,
    island: vec3f,  // These two are as in forms.py.
    point: vec2f,
    peak: vec2f,
    dip: vec2f,
    side: f32,
    knoll_height: f32,
    ridge_count: u32,
    trough_count: u32,
    river_count: u32,
}

// Each end is x, z and height.
struct Segment {
    start: vec3f,
    end: vec3f,
}

var rivers: texture_2d<f32>;
var<uniform> plan: Plan;

fn segment_of(table: texture_2d<f32>, row: u32) -> Segment {
    return Segment(textureLoad(table, vec2u(0u, row), 0).xyz, textureLoad(table, vec2u(1u, row), 0).xyz);
}

// The distance to a segment, and its height there.
fn beside(segment: Segment, xz: vec2f) -> vec2f {
    let run = segment.end - segment.start;
    let along = saturate(dot(xz - segment.start.xy, run.xy) / dot(run.xy, run.xy));
    let nearest = segment.start + run * along;
    return vec2f(distance(xz, nearest.xy), nearest.z);
}

// What keeps the plan's lines from being straight.
fn bend_at(xz: vec2f) -> vec2f {
    return 130.0 * vec2f(land_noise(xz, 1100.0, 6u), land_noise(xz, 1100.0, 7u))
        + 45.0 * vec2f(land_noise(xz, 370.0, 8u), land_noise(xz, 370.0, 9u));
}

fn river_distance(xz: vec2f) -> f32 {
    let winding = xz + bend_at(xz) + 55.0 * vec2f(land_noise(xz, 190.0, 17u), land_noise(xz, 190.0, 18u));
    var nearest = 1e5;
    for (var i = 0u; i < plan.river_count; i++) {
        nearest = min(nearest, beside(segment_of(rivers, i), winding).x);
    }
    return nearest;
}

// Metres from the lake's centre, towards the main peak's side and towards the south.
fn in_lake(xz: vec2f) -> vec2f {
    return (xz - plan.lake_centre) * vec2f(plan.side, 1.0);
}

fn island_distance(xz: vec2f) -> f32 {
    return length((in_lake(xz) - plan.island.xy) * vec2f(0.75, 1.0)) - plan.island.z;
}

// Metres from the lake's shore, roughly; negative in the water.
fn shore_distance(xz: vec2f) -> f32 {
    let oval = (length((xz - plan.lake_centre) / plan.lake_radii) - 1.0) * plan.lake_radii.x;
    let bays = 110.0 * land_noise(xz, 330.0, 30u) + 30.0 * land_noise(xz, 95.0, 31u) + 6.0 * land_noise(xz, 27.0, 29u);
    // A point reaches into the lake from the main peak's side.
    let from_tip = in_lake(xz) - plan.point;
    let point = 26.0 + 0.22 * max(from_tip.x, 0.0) - length(vec2f(min(from_tip.x, 0.0), from_tip.y));
    let lobed = oval + bays * mix(0.3, 1.0, smoothstep(150.0, 450.0, length(xz)));
    return -smooth_min(-lobed, min(-point, island_distance(xz)) - 0.2 * bays, 40.0);
}
