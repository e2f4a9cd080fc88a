// A coarse grid of what it costs to reach a goal, which leads walkers round lakes and cliffs.
#import "gpu/library/noise.wgsl"
#import "world/ecology/land.wgsl"

const GUIDE_SIDE = 256; // Cells, at most: the size of a workgroup of `sweep_costs`.
const NO_GOAL = 1e9;
const FORD_DEPTH = 0.4; // Metres of water that can be waded.
const DRY_BANK = 0.25; // Metres above water.
const STREAM_WETNESS = 0.84; // Past this, the ground's shading draws a stream.
const DEEP_SAND = 0.4;
const UNDER_SNOW = 280.0; // Metres below the snow line at which paths end.
const BARRED = 60.0; // The toll of ground that holds no path, where level ground's is about 1.
const EDGE_CELLS = 14.0; // From the square's edge, which no way should follow.
const WINDING_METRES = vec2f(370.0, 110.0); // Across the patches of toll that make a way wind over a plain.

// One kind of way, over one square of land.
struct Ways {
    corner: vec2f,
    cells: vec2i,
    kept_clear: vec3f, // The x, z and radius of a circle.
    cell: f32, // Metres.
    grade: f32, // The most rise per metre along it,
    side_slope: f32, // and across it.
    stiffness: f32, // How much it resists a bend: about 1 for feet, and more for wheels.
    sharpest: f32, // Radians that it may turn in a stride.
    seed: u32,
}

struct Sweep { along: vec2i, across: vec2i }

var<uniform> ways: Ways;
var<uniform> sweep: Sweep;
var<storage> goals: array<vec2f>; // For each cell, a place in it, or `NO_GOAL`.
var<storage, read_write> waypoints: array<vec4f>; // The x and z of its best place, and its height and toll.
var<storage, read_write> costs: array<f32>;
var<storage, read_write> onward: array<i32>; // The next cell on its cheapest way; for a goal, itself.
var<workgroup> rows: array<array<vec3f, GUIDE_SIDE>, 2>; // Height, toll and cost.

struct Footing { height: f32, is_wet: bool, is_barred: bool }

fn nearest_in(map: texture_2d<f32>, xz: vec2f) -> f32 {
    let samples = vec2f(textureDimensions(map) - 1u);
    return textureLoad(map, vec2u(saturate((xz - land.corner) / land.size) * samples + 0.5), 0).x;
}

fn footing_at(xz: vec2f) -> Footing {
    let height = value_at(land_heights, xz);
    let above = above_water(xz, height);
    let within = (xz - ways.corner) / ways.cell;
    let is_outside = any(within < vec2f(0.0)) || any(within > vec2f(ways.cells)) || distance(xz, ways.kept_clear.xy) < ways.kept_clear.z;
    let is_bare = nearest_in(land_sand, xz) > DEEP_SAND || height > land.snow_line - UNDER_SNOW || height < land.sea_level + 1.0;
    return Footing(height, above < DRY_BANK || nearest_in(land_wetness, xz) > STREAM_WETNESS, above < -FORD_DEPTH || is_bare || is_outside);
}

fn cell_index(cell: vec2i) -> i32 {
    let at = clamp(cell, vec2i(0), ways.cells - 1);
    return at.y * ways.cells.x + at.x;
}

@compute @workgroup_size(8, 8)
fn survey_cells(@builtin(global_invocation_id) id: vec3u) {
    let cell = min(vec2i(id.xy), ways.cells - 1);
    let middle = ways.corner + (vec2f(cell) + 0.5) * ways.cell;
    let height = value_at(land_heights, middle);
    var toll = 0.0;
    var rise = vec2f();
    var best = vec3f(middle, FAR);
    for (var index = 0; index < 9; index++) {
        let offset = vec2f(vec2i(index % 3, index / 3) - 1);
        let xz = middle + offset * ways.cell / 3.0;
        let footing = footing_at(xz);
        let own = BARRED * f32(footing.is_barred) + 2.0 * f32(footing.is_wet);
        toll += own / 3.0; // A river bars a cell with three of its places.
        rise += offset * (footing.height - height) / (2.0 * ways.cell);
        best = select(best, vec3f(xz, own + 0.1 * length(offset)), own + 0.1 * length(offset) < best.z);
    }
    let steep = length(rise) / ways.side_slope;
    toll += exp2(2.2 * (value_noise(middle / WINDING_METRES.x, ways.seed) + value_noise(middle.yx / WINDING_METRES.y, ways.seed) - 1.0)) + 2.0 * steep * steep + BARRED * smooth_ramp(0.8, 1.2, steep);
    let from_edge = min(cell, ways.cells - 1 - cell);
    toll *= 1.0 + 2.0 * ramp(EDGE_CELLS, 0.0, f32(min(from_edge.x, from_edge.y)));
    let goal = goals[cell_index(cell)];
    waypoints[cell_index(cell)] = vec4f(select(best.xy, goal, goal.x < NO_GOAL), height, toll);
    costs[cell_index(cell)] = select(FAR, 0.0, goal.x < NO_GOAL);
}

// Between two neighbours, by their heights and tolls. Above a critical grade a zigzag is cheaper
// than the straight way (Llobera and Sluckin 2007).
fn step_cost(a: vec2f, b: vec2f, cells: f32) -> f32 {
    let climb = (a.x - b.x) / (cells * ways.cell * 0.55 * ways.grade);
    return cells * 0.5 * (a.y + b.y) * select(1.0 + climb * climb, 2.0 * abs(climb), abs(climb) > 1.0);
}

// One workgroup carries the costs across the grid, a row at a time.
@compute @workgroup_size(256)
fn sweep_costs(@builtin(local_invocation_index) thread: u32) {
    let lane = i32(thread);
    let last = dot(sweep.across, ways.cells) - 1;
    let first = max(-sweep.along, vec2i(0)) * (ways.cells - 1) + sweep.across * lane;
    for (var row = 0; row < abs(dot(sweep.along, ways.cells)); row++) {
        let index = cell_index(first + row * sweep.along);
        var own = vec3f(waypoints[index].zw, costs[index]);
        for (var aside = -1; aside <= 1; aside++) {
            let before = rows[(row + 1) & 1][clamp(lane + aside, 0, last)];
            let through = before.z + step_cost(own.xy, before.xy, select(sqrt(2.0), 1.0, aside == 0));
            own.z = select(own.z, min(own.z, through), row > 0);
        }
        rows[row & 1][lane] = own;
        if lane <= last {
            costs[index] = own.z;
        }
        workgroupBarrier();
    }
}

@compute @workgroup_size(8, 8)
fn link_cells(@builtin(global_invocation_id) id: vec3u) {
    let own = cell_index(vec2i(id.xy));
    let cell = vec2i(own % ways.cells.x, own / ways.cells.x);
    var best = own;
    var least = 2.0 * FAR;
    for (var index = 0; index < 9; index++) {
        let offset = vec2i(index % 3, index / 3) - 1;
        let other = cell_index(cell + offset);
        let through = costs[other] + step_cost(waypoints[own].zw, waypoints[other].zw, max(length(vec2f(offset)), 1.0));
        if costs[other] < costs[own] && through < least {
            best = other;
            least = through;
        }
    }
    onward[own] = best;
}
