// The square grids that the generator works on, and the plan that they follow.
#import "render/common/math.wgsl"
#import "render/common/relief_noise.wgsl"

struct Grid {
    corner: vec2f,  // World xz of the first sample.
    cell: f32,  // Metres between samples.
    side: i32,
}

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
    seed: u32,
}

// Each end is x, z and height.
struct Segment {
    start: vec3f,
    end: vec3f,
}

var<storage> rivers: array<Segment>;
var<uniform> grid: Grid;
var<uniform> plan: Plan;
var<storage> heights: array<f32>;
var<storage, read_write> new_heights: array<f32>;

fn index_in(g: Grid, at: vec2i) -> i32 {
    let inside = clamp(at, vec2i(0), vec2i(g.side - 1));
    return inside.y * g.side + inside.x;
}

fn index_of(at: vec2i) -> i32 {
    return index_in(grid, at);
}

fn place_of(at: vec2i) -> vec2f {
    return grid.corner + vec2f(at) * grid.cell;
}

fn height_of(at: vec2i) -> f32 {
    return heights[index_of(at)];
}

// Rise per metre along x and z, measured `reach` samples to each side.
fn gradient_of(at: vec2i, reach: i32) -> vec2f {
    let x = height_of(at + vec2i(reach, 0)) - height_of(at - vec2i(reach, 0));
    let z = height_of(at + vec2i(0, reach)) - height_of(at - vec2i(0, reach));
    return vec2f(x, z) / (2.0 * f32(reach) * grid.cell);
}

// How far the ground stands above its neighbours `reach` samples off, per metre to them.
fn bulge_of(at: vec2i, reach: i32) -> f32 {
    let x = height_of(at + vec2i(reach, 0)) + height_of(at - vec2i(reach, 0));
    let z = height_of(at + vec2i(0, reach)) + height_of(at - vec2i(0, reach));
    return (height_of(at) - 0.25 * (x + z)) / (f32(reach) * grid.cell);
}

// About -1 to 1, with features `metres` apart. Each `layer` is unrelated to the others.
fn land_noise(xz: vec2f, metres: f32, layer: u32) -> f32 {
    let turned = vec2f(0.8 * xz.x + 0.6 * xz.y, 0.8 * xz.y - 0.6 * xz.x);
    return gradient_noise(turned / metres + 0.37 * f32(layer), plan.seed + layer);
}

fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    let overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * width);
}

// 0 on soil-covered slopes, 1 where bedrock is bare.
fn bareness(height: f32, slope: f32) -> f32 {
    let limit = mix(1.1, 0.6, smoothstep(300.0, 1100.0, height));
    return smoothstep(limit - 0.2, limit + 0.25, slope);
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
        nearest = min(nearest, beside(rivers[i], winding).x);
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
