// A network of streams, and the land that stands between them when erosion keeps pace with uplift:
// a stream's slope then follows from the area that it drains (Flint 1974). Heights are summed up
// each stream from its mouth, on finer and finer grids (Tzathas et al. 2024).
//
// One stream that turned another way would move a whole valley, so every number here is an integer
// and every adapter grows the same network.
#import "world/grid.wgsl"
#import "world/lands/node.wgsl"

const NO_LINK = 8;  // After the eight neighbours.
const HIGHEST = 0x7fffffff;
const LEG_BITS = 4u;  // Of a leg, that hold its link.
const FINE = 32;  // Places within a cell are counted in this many parts of it.
const SLOPE_ONE = 4096;
const LANDSLIDES = 3700;  // The slope, 42°, past which landslides carry off most further uplift.
const ON_STREAM = 23;  // Parts. Every point of a line is this near to a node.
const WANDER = 10;  // Parts, by which a stream strays from its nodes, and so from the grid's directions.

struct Growth {
    cell: i32,  // Metres.
    first: vec2i,  // The node of the coarser grid in whose cell this one begins.
    settled: i32,  // The least area of a stream whose bed stays as the coarser grid had it.
    longest: i32,  // The most nodes that a walk downstream visits.
    uneven: i32,  // Of STEEPNESS_ONE, by which steepness varies from one node to the next.
    number: u32,
}

var<uniform> growth: Growth;
var<storage> slopes: array<i32>;  // For each doubling of area, of SLOPE_ONE.
var new_nodes: texture_storage_2d<rgba32uint, write>;
var legs: texture_2d<u32>;  // A node's link, and its rise over that one or else its height.
var new_legs: texture_storage_2d<r32uint, write>;
var<storage, read_write> counts: array<atomic<i32>>;

// The half keeps these two so far from a whole number that no rounding shows, for lengths of up to
// 256 parts and quotients of up to FINE.
fn quotient(n: i32, d: i32) -> i32 {
    return i32((f32(n) + 0.5) / f32(d));
}

fn whole_length(v: vec2i) -> i32 {
    return i32(sqrt(f32(dot(v, v)) + 0.5));
}

// Four numbers from -128 to 127.
fn whole_random(at: vec2i, layer: u32) -> vec4i {
    let bits = bitcast<i32>(hash_cell(at, grid.seed + 977u * u32(growth.cell) + layer));
    return (vec4i(bits) << vec4u(0u, 8u, 16u, 24u)) >> vec4u(24u);
}

fn slope_for(area: i32, steepness: i32) -> i32 {
    let doublings = u32(firstLeadingBit(area));
    let beyond = (((area << 4u) >> doublings) & 15);
    let slope = slopes[doublings] * (16 - beyond) + slopes[doublings + 1u] * beyond;
    let wanted = max((slope * steepness) >> 12u, 1);
    return min(wanted, LANDSLIDES + ((wanted - LANDSLIDES) >> 2u));
}

// In units of height, over `parts` of a cell.
fn rise_over(parts: i32, slope: i32) -> i32 {
    return (slope * parts * (growth.cell >> 4u)) >> 3u;
}

fn own_area() -> i32 {
    return (growth.cell * growth.cell) >> 8u;
}

fn step_of(link: i32) -> vec2i {
    // Two bits each for x + 1 and z + 1: row by row, and then NO_LINK.
    let steps = vec2u(0x19224u, 0x1a940u) >> vec2u(2u * u32(link));
    return vec2i(steps & vec2u(3u)) - 1;
}

fn store_node(at: vec2i, node: Node) {
    let marks = node.link | (i32(node.is_settled) << 4u) | ((node.offset.x + 128) << 8u) | ((node.offset.y + 128) << 16u);
    textureStore(new_nodes, at, bitcast<vec4u>(vec4i(node.height, node.area, node.steepness, marks)));
}

fn store_leg(at: vec2i, rise: i32, link: i32) {
    textureStore(new_legs, at, vec4u(u32((rise << LEG_BITS) | link)));
}

fn leg_at(at: vec2i) -> vec2i {
    let leg = i32(textureLoad(legs, at, 0).x);
    return vec2i(leg >> LEG_BITS, leg & 15);
}

// Where a node of the coarser grid lies, in parts of this grid's cells from the node `at`.
fn coarse_place(coarse: vec2i, node: Node, at: vec2i) -> vec2i {
    let strayed = (whole_random(coarse, 0u).xy * WANDER) >> vec2u(7u);
    return FINE * (2 * (coarse - growth.first) - at) + FINE / 2 + 2 * (node.offset + strayed);
}

// Draws the coarser `nodes` on this grid: each of their streams lies at the bottom of a V.
@compute @workgroup_size(8, 8)
fn split(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let last = vec2i(textureDimensions(nodes)) - 1;
    let parent = node_at((at >> vec2u(1u)) + growth.first);
    let bank = slope_for(own_area(), parent.steepness);
    var best = Node(HIGHEST, 0, 0, NO_LINK, false, vec2i());
    for (var i = 0; i < 16; i++) {
        let coarse = clamp(((at - 3) >> vec2u(1u)) + growth.first + vec2i(i & 3, i >> 2u), vec2i(0), last);
        let upper = node_at(coarse);
        let lower = node_at(coarse + step_of(upper.link));
        let start = coarse_place(coarse, upper, at);
        let run = coarse_place(coarse + step_of(upper.link), lower, at) - start;
        let along = quotient(FINE * clamp(-dot(start, run), 0, dot(run, run)), max(dot(run, run), 1));
        let nearest = start + ((run * along) >> vec2u(5u));
        let out = whole_length(nearest);
        let on_stream = out <= ON_STREAM && upper.area >= growth.settled;
        let bed = upper.height - (((upper.height - lower.height) * along) >> 5u);
        let height = bed + rise_over(select(out, 0, out <= ON_STREAM), bank);
        if height < best.height {
            best.height = height;
            best.steepness = upper.steepness;
        }
        if on_stream && upper.area >= best.area {
            best = Node(best.height, upper.area, best.steepness, NO_LINK, true, nearest);
        }
    }
    let change = STEEPNESS_ONE + ((whole_random(at, 1u).x * growth.uneven) >> 7u);
    best.steepness = (best.steepness * change) >> 8u;
    store_node(at, best);
}

// A pit that was left would cut its stream in two, and grow into a crater on the finer grids.
@compute @workgroup_size(8, 8)
fn fill_pits(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var node = node_at(at);
    var lowest = HIGHEST;
    for (var i = 0; i < 8; i++) {
        lowest = min(lowest, node_at(at + step_of(i)).height);
    }
    let is_inside = all(at > vec2i(0)) && all(at < grid.sides - 1);
    node.height = select(node.height, max(node.height, lowest + 1), is_inside);
    store_node(at, node);
}

// Each node drains to a lower neighbour. Chance decides between near equals.
@compute @workgroup_size(8, 8)
fn link_nodes(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var node = node_at(at);
    let lean = whole_random(at, 2u + growth.number).xy;
    var steepest = 0;
    node.link = NO_LINK;
    for (var i = 0; i < 8; i++) {
        let step = step_of(i);
        let there = node_at(at + step);
        let weight = ((384 + dot(lean, step)) * select(32, 23, step.x * step.y != 0)) >> 7u;
        let fall = (node.height - there.height) * weight;
        // A settled stream keeps to its bed.
        let rank = select(fall, min(fall, 1), node.is_settled && !there.is_settled);
        if rank > steepest && all(at + step >= vec2i(0)) && all(at + step < grid.sides) {
            steepest = rank;
            node.link = i;
        }
    }
    store_node(at, node);
    store_leg(at, 0, select(node.link, NO_LINK, node.is_settled));
    atomicStore(&counts[index_of(at)], 0);
}

// Each node counts itself at every one that its water passes.
@compute @workgroup_size(8, 8)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    var at = vec2i(id.xy);
    var link = leg_at(at).y;
    for (var i = 0; i < growth.longest && link != NO_LINK; i++) {
        at += step_of(link);
        link = leg_at(at).y;
        atomicAdd(&counts[index_of(at)], 1);
    }
}

@compute @workgroup_size(8, 8)
fn grade(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var node = node_at(at);
    // A settled node that no other one feeds lies beside its stream, and would start a twin of it.
    var is_fed = node.link == NO_LINK;
    for (var i = 0; i < 8; i++) {
        let there = node_at(at + step_of(i));
        is_fed |= there.is_settled & (there.link == 7 - i);
    }
    node.is_settled &= is_fed;
    node.area = select((1 + atomicLoad(&counts[index_of(at)])) * own_area(), node.area, node.is_settled);
    let step = step_of(node.link);
    let rise = rise_over(whole_length(FINE * step + node_at(at + step).offset), slope_for(node.area, node.steepness));
    let stays = node.is_settled || node.link == NO_LINK;
    store_node(at, node);
    store_leg(at, select(max(rise, 1), node.height, stays), select(node.link, NO_LINK, stays));
}

@compute @workgroup_size(8, 8)
fn climb(@builtin(global_invocation_id) id: vec3u) {
    var at = vec2i(id.xy);
    var node = node_at(at);
    var leg = leg_at(at);
    node.height = 0;
    for (var i = 0; i < growth.longest && leg.y != NO_LINK; i++) {
        node.height += leg.x;
        at += step_of(leg.y);
        leg = leg_at(at);
    }
    node.height += node_at(at).height;
    store_node(vec2i(id.xy), node);
}
