// The compute rasteriser. A batch's kernel runs twice: first the nearest depth wins each pixel, then
// the shapes at that depth leave their ids. With one_stage.wgsl, the first stage does both.
//
// Edges are homogeneous (Olano and Greer 1997), so a shape may cross the near plane unclipped.
// A thread scans a small shape itself, and lists a large one, tile by tile, for `raster_large`.
#import "render/frame/shapes.wgsl"

override RASTER_LARGE_PIXELS: f32 = 128.0;
override RASTER_TILE: i32 = 64;
override RASTER_LOOKS_FIRST: bool = true; // Whether a read is cheaper than a needless atomic write.
override RASTER_STAGE: i32 = -1; // 0 or 1 compiles in `raster_stage.ids`, and the other stage out.
override RASTER_HUGE_PIXELS: f32 = 2048.0; // That a shape covers, where the above are of its box.
override RASTER_LONG_EDGES: bool = false; // Whether shapes may be far longer than their distance.
const RASTER_OVERLAP = 1.0 / 512.0; // Pixels by which edges grow, so rounding opens no cracks.
const RASTER_ROUNDING = 1.2e-7; // 2^-23: the share of a product that an edge's sums may be off by.

// Large shapes fill the even slots and huge ones the odd, so that a crowd of the first kind, which
// threads can still scan quickly, never turns away the second. `groups` dispatches `raster_large`.
// `tiles` counts both kinds in the first stage. `counted` takes those over, and then holds the most
// huge ones that any view has had.
struct RasterList { groups: vec4u, tiles: array<atomic<u32>, 4>, counted: vec4u }
struct RasterStage { list: u32, ids: u32 }

var<uniform> raster_stage: RasterStage;
var<storage, read_write> raster_depths: array<atomic<u32>>;
var<storage, read_write> raster_ids: array<atomic<u32>>;
var<storage, read_write> raster_lists: array<RasterList>;
var<storage, read_write> raster_shapes: array<RasterShape>;
var<storage, read> raster_counts: array<vec4u>; // `raster_lists`, once filled.

fn leaves_ids() -> bool {
    return RASTER_STAGE == 1 || (RASTER_STAGE < 0 && raster_stage.ids != 0u);
}

// Linear functions of (x, y, 1), counted in pixels from `low`.
struct RasterPlanes {
    low: vec2i,
    high: vec2i, // The last pixel; below `low` if the shape covers none.
    edges: mat3x4f, // Four at once, all positive inside.
    second: vec3f,
    third: vec3f,
    sum: vec3f,
    reversed_depth: vec3f,
    range: vec2f, // Of reversed depth, which a sliver's plane would overshoot.
    is_sliver: bool, // It covers too few pixels to be huge, whatever its box.
}

// Least x, y and reversed depth, and the greatest.
struct RasterBounds { low: vec3f, high: vec3f }

// Takes in the start of an edge or, if that is behind the near plane, nothing; and its crossing.
fn raster_bound_edge(bounds: RasterBounds, start: vec4f, end: vec4f) -> RasterBounds {
    let ahead = vec2f(start.w - start.z, end.w - end.z);
    let crosses = (ahead.x < 0.0) != (ahead.y < 0.0);
    let cut = mix(start, end, select(0.0, ahead.x / (ahead.x - ahead.y), crosses));
    let crossing = cut.xyz / select(start.w, max(cut.z, 1e-9), crosses);
    let corner = select(crossing, start.xyz / start.w, ahead.x >= 0.0);
    let shows = crosses || ahead.x >= 0.0;
    return RasterBounds(
        select(bounds.low, min(bounds.low, min(corner, crossing)), shows),
        select(bounds.high, max(bounds.high, max(corner, crossing)), shows),
    );
}

// The line through two corners, which is cross(start, end), and how far rounding may move its value.
struct RasterEdge { line: vec3f, error: f32 }

// Sums of the sizes of x and y, and the size of w in pixels.
fn raster_sizes(v: vec3f) -> vec2f {
    return vec2f(abs(v.x) + abs(v.y), abs(v.z) * max(view.size.x, view.size.y));
}

fn raster_smaller(first: vec3f, second: vec3f) -> vec3f {
    let excess = raster_sizes(first) - raster_sizes(second);
    return select(first, second, RASTER_LONG_EDGES && excess.x + excess.y > 0.0);
}

// Where a long edge passes the view, its line is a small difference of large products. It is taken
// from the smaller end, and grows by what may still be lost.
fn raster_edge(start: vec3f, end: vec3f) -> RasterEdge {
    let anchor = raster_smaller(start, end);
    let here = raster_sizes(anchor);
    let along = raster_sizes(end - start);
    let products = here.x * (along.x + along.y) + here.y * along.x;
    return RasterEdge(cross(anchor, end - start), RASTER_ROUNDING * products);
}

fn raster_planes(shape: RasterShape) -> RasterPlanes {
    let is_card = shape.is_card != 0u;
    let opposite = select(shape.c, shape.b + shape.c - shape.a, is_card);
    var bounds = RasterBounds(vec3f(1e30), vec3f(-1e30));
    bounds = raster_bound_edge(bounds, shape.a, shape.b);
    bounds = raster_bound_edge(bounds, shape.b, opposite);
    if is_card {
        bounds = raster_bound_edge(bounds, opposite, shape.c);
    }
    bounds = raster_bound_edge(bounds, shape.c, shape.a);
    var margin = vec2f(RASTER_OVERLAP);
    if RASTER_LONG_EDGES { // Where they cross the near plane is known only as finely as their ends.
        let is_cut = any(vec3f(shape.a.w, shape.b.w, shape.c.w) < vec3f(shape.a.z, shape.b.z, shape.c.z));
        margin += (abs(shape.a.xy) + abs(shape.b.xy) + abs(shape.c.xy)) * select(0.0, RASTER_ROUNDING / view.near, is_cut);
    }
    let low = clamp(ceil(bounds.low.xy - 0.5 - margin), vec2f(0.0), view.size);
    let high = clamp(floor(bounds.high.xy - 0.5 + margin), vec2f(-1.0), view.size - 1.0);

    // Measured from the shape's own first pixel, a small shape keeps its precision.
    let a = vec3f(shape.a.xy - (low + 0.5) * shape.a.w, shape.a.w);
    let b = vec3f(shape.b.xy - (low + 0.5) * shape.b.w, shape.b.w);
    let c = vec3f(shape.c.xy - (low + 0.5) * shape.c.w, shape.c.w);
    let normal = cross(b - a, raster_smaller(c - a, c - b)); // A sliver's long sides nearly cancel.
    let determinant = dot(raster_smaller(a, raster_smaller(b, c)), normal);
    let drawn = abs(determinant) > 1e-20;
    let scale = 1.0 / select(1.0, determinant, drawn);
    let sides = array(raster_edge(b, c), raster_edge(c, a), raster_edge(a, b));
    let first = sides[0].line * scale;
    let second = sides[1].line * scale;
    let third = sides[2].line * scale;
    let sum = normal * scale;
    var edges = transpose(mat4x3f(
        second, third, select(first, sum - second, is_card), select(first, sum - third, is_card),
    ));
    edges[2] += RASTER_OVERLAP * (abs(edges[0]) + abs(edges[1]));
    if RASTER_LONG_EDGES {
        edges[2] += abs(scale) * vec4f(sides[1].error, sides[2].error, sides[0].error, sides[0].error);
    }
    let reversed_depth = shape.a.z * sum + (shape.b.z - shape.a.z) * second + (shape.c.z - shape.a.z) * third;
    let last = select(vec2i(-1), vec2i(high), drawn);
    let range = vec2f(bounds.low.z, bounds.high.z);
    let nearest = max(min(min(a.z, b.z), min(c.z, opposite.w)), 0.0);
    let is_sliver = abs(determinant) < RASTER_HUGE_PIXELS * nearest * nearest * nearest;
    return RasterPlanes(vec2i(low), last, edges, second, third, sum, reversed_depth, range, is_sliver);
}

@default fn raster_store(texel: u32, key: u32, id: vec2u) {
    let depth = &raster_depths[view.first_texel + texel];
    var held = 0u;
    if RASTER_LOOKS_FIRST || leaves_ids() {
        held = atomicLoad(depth);
    }
    if !leaves_ids() {
        if key > held {
            atomicMax(depth, key);
        }
    } else if key == held {
        atomicMax(&raster_ids[2u * texel], id.x);
        atomicMax(&raster_ids[2u * texel + 1u], id.y);
    }
}

@hook fn raster_write(given: Fragment) {
    let fragment = raster_fragment(given);
    let texel = fragment.pixel.y * u32(view.size.x) + fragment.pixel.x;
    let limit = dot(view.nearest, vec3f(vec2f(fragment.pixel) + 0.5, 1.0));
    if fragment.reversed_depth > 0.0 && fragment.reversed_depth <= min(limit, 1.0) {
        if !raster_diverts(texel, fragment.reversed_depth, fragment.id) {
            raster_store(texel, bitcast<u32>(fragment.reversed_depth), fragment.id);
        }
    }
}

// Scans the pixels from `first` to `last`, as thread `lane` of a team that is `team` across.
fn raster_scan(shape: RasterShape, planes: RasterPlanes, first: vec2i, last: vec2i, lane: vec2i, team: vec2i) {
    let slope = planes.edges[0];
    let opens = slope >= vec4f(0.0);
    let per_step = -1.0 / select(min(slope, vec4f(-1e-20)), max(slope, vec4f(1e-20)), opens);
    let start = vec2f(first - planes.low);
    let end = vec2f(last - planes.low);
    for (var y = start.y + f32(lane.y); y <= end.y; y += f32(team.y)) {
        let crossings = (planes.edges[1] * y + planes.edges[2]) * per_step;
        let lefts = select(vec4f(start.x), crossings, opens);
        let rights = select(crossings, vec4f(end.x), opens);
        let left = ceil(max(max(max(lefts.x, lefts.y), max(lefts.z, lefts.w)), start.x));
        let right = min(min(min(rights.x, rights.y), min(rights.z, rights.w)), end.x);
        for (var x = left + f32(lane.x); x <= right; x += f32(team.x)) {
            let p = vec3f(x, y, 1.0);
            let weights = vec2f(dot(planes.second, p), dot(planes.third, p)) / dot(planes.sum, p);
            let reversed_depth = min(max(dot(planes.reversed_depth, p), planes.range.x), planes.range.y);
            let pixel = vec2u(planes.low + vec2i(p.xy));
            raster_write(Fragment(pixel, weights, reversed_depth, shape.id, shape.data));
        }
    }
}

// Lists the tiles that a shape touches. False if the list is full.
fn raster_defer(shape: RasterShape, planes: RasterPlanes, last: vec2i, tier: u32) -> bool {
    let reach = f32(RASTER_TILE - 1) * (max(planes.edges[0], vec4f(0.0)) + max(planes.edges[1], vec4f(0.0)));
    var listed = shape;
    var corner = planes.low;
    while corner.y <= last.y {
        if all(planes.edges * vec3f(vec2f(corner - planes.low), 1.0) + reach >= vec4f(0.0)) {
            let slot = 2u * atomicAdd(&raster_lists[raster_stage.list].tiles[tier], 1u) + tier;
            if slot >= arrayLength(&raster_shapes) {
                return false;
            }
            listed.tile = u32(corner.x) | (u32(corner.y) << 16u);
            raster_shapes[slot] = listed;
        }
        let row_done = corner.x + RASTER_TILE > last.x;
        corner = select(corner + vec2i(RASTER_TILE, 0), vec2i(planes.low.x, corner.y + RASTER_TILE), row_done);
    }
    return true;
}

@hook fn rasterize(shape: RasterShape) {
    let planes = raster_planes(shape);
    let box = vec2f(max(planes.high - planes.low + 1, vec2i(0)));
    let large = box.x * box.y > RASTER_LARGE_PIXELS;
    let tier = u32(box.x * box.y > RASTER_HUGE_PIXELS && !planes.is_sliver);
    let listed = raster_defer(shape, planes, select(vec2i(-1), planes.high, large && !leaves_ids()), tier);
    // When the list overflows, threads scan large shapes too: slower, and the same picture.
    let overflowed = 2u * raster_lists[raster_stage.list].counted[tier] > arrayLength(&raster_shapes);
    let here = box.x > 0.0 && (!large || select(!listed, overflowed, leaves_ids()));
    raster_scan(shape, planes, planes.low, select(vec2i(-1), planes.high, here), vec2i(0), vec2i(1));
}

// Sizes the dispatch of `raster_large` for each list, and empties the list for the next view.
@compute @workgroup_size(32)
fn raster_count_groups(@builtin(local_invocation_index) index: u32) {
    let list = &raster_lists[index];
    let large = atomicExchange(&(*list).tiles[0], 0u);
    let huge = atomicExchange(&(*list).tiles[1], 0u);
    (*list).counted = vec4u(large, huge, max((*list).counted.z, huge), 0u);
    (*list).groups = vec4u(min(large + huge, 65535u), 1u, 1u, 0u);
}

// A workgroup a tile.
@uneven @compute @workgroup_size(8, 4)
fn raster_large(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) lane: vec3u) {
    let counts = min(raster_counts[3u * raster_stage.list + 2u].xy, vec2u(arrayLength(&raster_shapes) / 2u));
    for (var tile = group.x; tile < counts.x + counts.y; tile += 65535u) {
        let shape = raster_shapes[select(2u * (tile - counts.y), 2u * tile + 1u, tile < counts.y)];
        let planes = raster_planes(shape);
        let first = vec2i(vec2u(shape.tile & 0xffffu, shape.tile >> 16u));
        raster_scan(shape, planes, first, min(first + RASTER_TILE - 1, planes.high), vec2i(lane.xy), vec2i(8, 4));
    }
}
