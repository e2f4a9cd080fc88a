// Traces each listed stone through the pixels of its box. The id's instance is its slot, and the
// part is its name.
#import "render/frame/shapes.wgsl"
#import "render/terrain/stones/cull.wgsl"

const CHIP_DEPTH = 0.45; // Of the box's half: where a ray crosses less stone, an edge may be chipped.
const TEAM = 32u;

// Where a ray enters all of some pairs of planes, and where it first leaves one.
fn between_planes(start: vec4f, step: vec4f, low: vec4f, high: vec4f) -> vec2f {
    let inverse = 1.0 / select(step, vec4f(1e-12), abs(step) < vec4f(1e-12));
    let a = (low - start) * inverse;
    let b = (high - start) * inverse;
    return vec2f(most_of(min(a, b)), least_of(max(a, b)));
}

fn zigzag(x: vec3f) -> vec3f {
    return abs(2.0 * fract(x) - 1.0);
}

// From 0 to 1, and mostly small.
fn chipping(p: vec3f) -> f32 {
    let coarse = zigzag(0.9 * p + 0.6 * p.yzx);
    let middling = zigzag(2.9 * p.zxy + coarse);
    return square(dot(coarse, vec3f(0.18)) + dot(middling, vec3f(0.11)) + dot(zigzag(9.7 * p + middling.yzx), vec3f(0.045)));
}

// Scans every `stride`th pixel of a box, from its pixel `lane` on.
fn scan_stone(stone: Stone, slot: u32, box: vec4f, lane: u32, stride: u32) {
    let corners = breaks_of(stone, 0u);
    let edges = breaks_of(stone, 1u);
    let ball = square(ball_radius(stone));
    let chip = CHIP_DEPTH * (1.0 - stone.roundness);
    let proportions = vec3f(1.0, stone.half.y / stone.half.x * select(1.0, 2.0, stone.is_bedded), 1.0);
    // Rays start at the depth of its middle, from which all numbers are small.
    let depth = view_depth(stone.middle);
    let spread = 1.0 - view.orthographic;
    let range = mix(1.0, depth, spread);
    let right = to_box(stone, view.right) / view.focal;
    let down = to_box(stone, -view.up) / view.focal;
    let forward = to_box(stone, view.forward);
    let axis = to_box(stone, view.position - stone.middle + depth * view.forward);

    let width = box.z - box.x + 1.0;
    let count = max(width, 0.0) * max(box.w - box.y + 1.0, 0.0);
    for (var index = f32(lane); index < count; index += f32(stride)) {
        let row = floor((index + 0.5) / width);
        let pixel = box.xy + vec2f(index - row * width, row);
        let from_axis = pixel + 0.5 - view.centre;
        let aside = from_axis.x * right + from_axis.y * down;
        let start = axis + range * aside;
        let step = forward + spread * aside;

        let in_box = between_planes(start.xyzz, step.xyzz, vec4f(-1.0), vec4f(1.0));
        let in_corners = between_planes(start * corners.normals, step * corners.normals, corners.low, corners.high);
        let in_edges = between_planes(start * edges.normals, step * edges.normals, edges.low, edges.high);
        let per_step = 1.0 / dot(step, step);
        let nearest = -dot(start, step) * per_step;
        let passing = start + nearest * step;
        let in_ball = sqrt(max(ball - dot(passing, passing), 0.0) * per_step);
        let enters = most_of(vec4f(in_box.x, in_corners.x, in_edges.x, nearest - in_ball));
        let leaves = least_of(vec4f(in_box.y, in_corners.y, in_edges.y, nearest + in_ball));
        let lost = chip * chipping(proportions * (start + 0.5 * (enters + leaves) * step) + 0.37 * f32(stone.name % 8u));
        let is_hit = leaves > enters && square(leaves - enters) > lost * lost * per_step;

        let met = depth + enters;
        let reversed_depth = select(view.near + met * view.reversed_per_metre, view.near / met, spread > 0.0);
        raster_write(Fragment(vec2u(pixel), vec2f(), select(0.0, reversed_depth, is_hit), make_id(KIND_STONE, slot, stone.name), vec4u()));
    }
}

const NO_PIXELS = vec4f(0.0, 0.0, -1.0, -1.0);

@uneven @compute @workgroup_size(64)
fn draw_small(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = 64u * stone_group(group) + lane;
    let count = stone_lengths[SMALL_STONES].w;
    if place - lane < count {
        let slot = small_stones[min(place, count - 1u)];
        let stone = load_stone(slot);
        scan_stone(stone, slot, select(NO_PIXELS, stone_pixels(stone), place < count), 0u, 1u);
    }
}

@uneven @compute @workgroup_size(32)
fn draw_large(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let count = min(stone_lengths[LARGE_STONES].w, arrayLength(&large_stones));
    let entry = large_stones[min(stone_group(group), count - 1u)];
    let stone = load_stone(entry.x);
    let box = stone_pixels(stone);
    let rows = u32(box.w - box.y + 1.0) * ((entry.y & 0xffffu) + vec2u(0u, 1u)) / (entry.y >> 16u);
    let band = vec4f(box.x, box.y + f32(rows.x), box.z, box.y + f32(rows.y) - 1.0);
    scan_stone(stone, entry.x, select(NO_PIXELS, band, stone_group(group) < count), lane, TEAM);
}
