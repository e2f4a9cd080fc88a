// Where forest, scree, beaches and wet ground lie, from the shape of the land and the water that runs over it.
#import "world/drainage.wgsl"
#import "world/ecology/land.wgsl"
#import "world/habitat.wgsl"

// The biome's `Woodland`.
struct Woodland {
    tree_line: f32,  // Metres below the snow line.
    favour: f32,  // Added to the pattern of stands, which is wooded where it passes 0.
    stand_size: f32,
    on_slopes: f32,
    by_water: f32,
    steepest: f32,  // Rise per metre.
    scrub: f32,
    in_shade: f32,
    on_wet: f32,
    by_fields: f32,
    from_sea: f32,  // Metres.
    fringe: f32,
    gaps: f32,
    has_sea: f32,
    finds_scree: f32,  // 0 where the terrain has its own map of it.
}

var<uniform> woodland: Woodland;
var<uniform> drainage_grid: Grid;  // Of `loads`, `shores` and `coasts`.
var shores: texture_2d<f32>;  // Metres to a river or a lake.
var coasts: texture_2d<f32>;  // And to the sea.
var<uniform> fields: Fields;
var<storage, read_write> covers: array<u32>;  // Canopy, scree, wetness and sand, a byte each.

const SPUR_REACH = 90.0;  // Metres over which ground counts as a spur or a hollow.
const SPUR_LIFT = 700.0;  // Metres that the tree line rises for a bulge of 1: some 100 on a spur.
const STAND_LIFT = 150.0;  // And in the heart of a stand.
const TREE_LINE_BELT = vec2f(-40.0, 150.0);  // Metres below the line, over which forest closes.
const THINS_OVER = 2500.0;  // Metres of height that take 1 from a stand's favour.
const SHORE_BELT = vec2f(260.0, 60.0);  // Metres from a lake, over which its shore is wooded.
const DAMP_SHORE = 45.0;  // Metres.
// These three are sides of the area upstream, in metres.
const DAMP_CATCHMENT = vec2f(64.0, 640.0);
const CHUTE_CLIFFS = vec2f(130.0, 330.0);  // Whose rubble fills a gully.
const AVALANCHE_CLIFFS = vec2f(90.0, 140.0);  // Whose snow keeps a track clear.
const SNOWY_HEIGHTS = vec2f(-700.0, -200.0);  // Of the grid. Lower down, too little snow falls for that.
const DAMPEST = 0.8;  // Only a stream is wetter.
const BEACH_TOP = vec2f(5.0, 1.8);  // Metres above the sea, and
const BEACH_BACK = vec2f(130.0, 40.0);  // metres from it, over which turf gives way to sand.
const GAP_METRES = 55.0;
const GAP_CANOPY = 0.3;  // What saplings and bushes make of a gap.

// The terrain's mean height round each sample.
@compute @workgroup_size(8, 8)
fn take_heights(@builtin(global_invocation_id) id: vec3u) {
    var total = 0.0;
    for (var corner = 0; corner < 4; corner++) {
        let offset = 0.5 * vec2f(vec2i(corner % 2, corner / 2)) - 0.25;
        total += value_at(land_heights, land_place(vec2f(id.xy) + offset));
    }
    if all(vec2i(id.xy) < grid.sides) {
        leave_height(vec2i(id.xy), 0.25 * total - land.snow_line + SNOW_HEIGHT);
    }
}

// The grid is stretched to end where the land does, by less than a cell.
fn land_place(at: vec2f) -> vec2f {
    return land.corner + land.size * at / vec2f(grid.sides - 1);
}

fn elevation_of(at: vec2i) -> f32 {
    return height_of(at) - SNOW_HEIGHT + land.snow_line;
}

fn above_water_at(at: vec2i) -> f32 {
    return above_water(land_place(vec2f(at)), elevation_of(at));
}

// These three leave distances in the place of the heights.
@compute @workgroup_size(8, 8)
fn find_fresh_water(@builtin(global_invocation_id) id: vec3u) {
    let at = min(vec2i(id.xy), grid.sides - 1);
    let is_wet = above_fresh_water(land_place(vec2f(at)), elevation_of(at)) < 0.0 && elevation_of(at) > land.sea_level;
    leave_height(at, select(1e5, -0.5 * grid.cell, is_wet));
}

@compute @workgroup_size(8, 8)
fn find_sea(@builtin(global_invocation_id) id: vec3u) {
    let at = min(vec2i(id.xy), grid.sides - 1);
    leave_height(at, select(1e5, -0.5 * grid.cell, elevation_of(at) < land.sea_level));
}

@compute @workgroup_size(8, 8)
fn spread_shores(@builtin(global_invocation_id) id: vec3u) {
    let at = min(vec2i(id.xy), grid.sides - 1);
    var nearest = height_of(at);
    for (var i = 0; i < 8; i++) {
        let step = neighbour(i) * i32(turn.number);
        nearest = min(nearest, height_of(at + step) + grid.cell * length(vec2f(step)));
    }
    leave_height(at, nearest);
}

fn distances_of(cell: vec2i) -> vec2f {
    return vec2f(clamped_texel(shores, cell).x, clamped_texel(coasts, cell).x);
}

// Metres to fresh water, and to the sea.
fn shores_at(xz: vec2f) -> vec2f {
    let p = (xz - drainage_grid.corner) / drainage_grid.cell;
    let cell = vec2i(floor(p));
    let west = mix(distances_of(cell), distances_of(cell + vec2i(0, 1)), fract(p.y));
    let east = mix(distances_of(cell + vec2i(1, 0)), distances_of(cell + 1), fract(p.y));
    let found = mix(west, east, fract(p.x));
    return vec2f(found.x, select(FAR, found.y, woodland.has_sea > 0.0));
}

// The least height above water half a cell away, so that no crown's ground dips into a lake.
fn lowest_bank(at: vec2i) -> f32 {
    let around = min(min(height_of(at + 1), height_of(at - 1)), min(height_of(at + vec2i(1, -1)), height_of(at - vec2i(1, -1))));
    return above_water_at(at) + 0.5 * min(around - height_of(at), 0.0);
}

// A map that is finer than the grid is added afterwards, at its own resolution.
fn unless_finer(map: texture_2d<f32>, value: f32) -> f32 {
    let sides = vec2i(textureDimensions(map));
    return select(value, 0.0, sides.x * sides.y > grid.sides.x * grid.sides.y);
}

fn between(ends: vec2f, x: f32) -> f32 {
    return smooth_ramp(ends.x, ends.y, x);
}

@compute @workgroup_size(8, 8)
fn lay_cover(@builtin(global_invocation_id) id: vec3u) {
    let at = min(vec2i(id.xy), grid.sides - 1);
    let xz = land_place(vec2f(at));
    let height = height_of(at);
    let gradient = gradient_of(at, 1);
    let slope = length(gradient);
    let spur = bulge_of(at, max(i32(SPUR_REACH / grid.cell), 1));
    let to_water = shores_at(xz);
    let shore = to_water.x;
    let stream = value_at(land_wetness, xz);
    // Borders are ragged at the size of a few crowns, and gullies wander by as much.
    let ragged = 0.6 * land_noise(xz, 130.0, 40u) + 0.4 * land_noise(xz, 42.0, 41u);
    let upstream = drained(drainage_grid, xz + 22.0 * vec2f(ragged, land_noise(xz, 170.0, 45u)));
    let size = woodland.stand_size;
    let stands = 0.7 * land_noise(xz, size, 42u) + 0.45 * land_noise(xz, 0.40625 * size, 43u) + 0.4 * ragged;

    let chute = between(CHUTE_CLIFFS, upstream.y) * smoothstep(0.25, 0.5, slope);
    let scree = max(value_at(land_scree, xz), chute * woodland.finds_scree);
    let damp = DAMPEST * max(between(DAMP_CATCHMENT, upstream.x), smooth_ramp(DAMP_SHORE, 0.0, shore));
    let inland = to_water.y * (1.0 + 0.7 * ragged);
    let beach = between(BEACH_TOP, elevation_of(at) - land.sea_level + 1.5 * ragged) * between(BEACH_BACK, inland)
        * smooth_ramp(0.5, 0.25, slope) * (1.0 - scree);
    let sand = max(value_at(land_sand, xz), beach);

    let tree_line = SNOW_HEIGHT - woodland.tree_line + SPUR_LIFT * clamp(spur, -0.3, 0.15) + STAND_LIFT * (stands + 0.47 * ragged);
    let mild = between(TREE_LINE_BELT, tree_line - height);
    let holds = smooth_ramp(woodland.steepest, 0.75 * woodland.steepest, slope + 0.15 * ragged);
    let swept = upstream.y + 0.12 * upstream.x + 40.0 * ragged - 450.0 * spur;
    let avalanche = between(AVALANCHE_CLIFFS, swept) * smoothstep(0.12, 0.3, slope) * between(SNOWY_HEIGHTS, height);
    let favoured = stands + woodland.favour - max(height, 0.0) / THINS_OVER
        + woodland.on_slopes * smoothstep(0.08, 0.4, slope) + woodland.by_water * between(SHORE_BELT, shore)
        + woodland.in_shade * clamp(3.0 * gradient.y, -1.0, 1.0) + woodland.on_wet * damp * smooth_ramp(0.15, 0.05, slope)
        + woodland.by_fields * (0.5 - field_at(xz, fields).luck) - smooth_ramp(woodland.from_sea + 1.0, 0.0, 0.6 * inland);
    // Scrub and lone trees creep out from the stands, and line the streams.
    let creeping = max(smoothstep(-0.55, 0.0, favoured), smoothstep(0.18, 0.75, stream));
    let scrub = woodland.scrub * smoothstep(0.55, 1.3, creeping + 0.6 * land_noise(xz, 75.0, 48u) + 0.3 * ragged);
    // A stand frays into groves at its fringe, and has gaps within.
    let groves = land_noise(xz, 34.0, 49u) + 0.5 * ragged;
    let closed = smoothstep(-0.08, 0.1, favoured / (1.0 + 3.0 * woodland.fringe) + 0.3 * woodland.fringe * groves * smoothstep(-0.7, -0.2, favoured));
    let gap = smooth_ramp(1.2 * woodland.gaps + 1e-4, 0.8 * woodland.gaps, evened(patch_pattern(xz, 1.0 / GAP_METRES, grid.seed + 50u)));
    let wooded = max(closed * mix(1.0, GAP_CANOPY, gap), scrub) * smooth_ramp(0.6, 0.15, sand);
    let dry_land = smoothstep(0.15, 0.45, lowest_bank(at) - max(ragged - 0.2, 0.0));
    let canopy = wooded * mild * holds * dry_land * (1.0 - avalanche) * smooth_ramp(0.55, 0.3, scree);

    covers[index_of(at)] = pack4x8unorm(vec4f(canopy, scree, max(damp, unless_finer(land_wetness, stream)), max(beach, unless_finer(land_sand, sand))));
}
