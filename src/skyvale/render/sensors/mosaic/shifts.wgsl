// What moves in a face, and where it is a little sooner or later.
//
// A pixel looks for the texel that arrives at it: from its own velocity, and from that of the
// fastest thing that passes its cell. The nearer find hides the other. Where neither arrives,
// something has been uncovered, and what lies beside it stands in.
//
// An orthographic camera's face has a little perspective, which the same search takes out.
#import "render/sensors/mosaic/face.wgsl"

const CELL = 8u;
const CELL_BITS = 20u; // Of a cell's index. Above them in `passers` is its speed.
const APART = 0.7; // Depths in a smaller ratio than this are of a thing and its background.
const LONGEST_WALK = 64.0; // Cells, each way.

var shifts: texture_2d<f32>; // Pixels a second, depth, and the perspective's share of the offset from the centre.
var shifts_out: texture_storage_2d<rgba32float, write>;
var<storage, read> fastest: array<vec2f>;
var<storage, read_write> fastest_out: array<vec2f>;
var<storage, read> passers: array<u32>;
var<storage, read_write> passers_out: array<atomic<u32>>;

fn cells_across() -> vec2u {
    return (vec2u(view.size) + CELL - 1u) / CELL;
}

@compute @workgroup_size(8, 8)
fn find_shifts(@builtin(global_invocation_id) id: vec3u) {
    let pixel = min(id.xy, vec2u(view.size) - 1u);
    let spot = vec2f(pixel) + 0.5;
    let depth = face_depth(face_texel(spot));
    var velocity = vec2f(0.0);
    if MOVES {
        let half = 0.5 * (face.share.y - face.share.x);
        let own = face_motion(face_texel(spot)) * (face.per_motion * half);
        let first = pixel_in(first_view, (view.position - first_view.position - own) / depth + pixel_ray(spot), 0.05);
        let last = pixel_in(last_view, (view.position - last_view.position + own) / depth + pixel_ray(spot), 0.05);
        velocity = 0.5 * (last - first) / half;
    }
    // The soft rim of an outline goes with what it is the outline of.
    var nearest = depth;
    for (var k = 0; k < 9 && face.setback > 0.0; k++) {
        nearest = min(nearest, face_depth(face_texel(spot + vec2f(vec2i(k % 3, k / 3) - 1))));
    }
    let plane = face.setback + face.focus;
    let perspective = select(0.0, (nearest - plane) / plane, face.setback > 0.0 && nearest < FAR);
    textureStore(shifts_out, pixel, vec4f(velocity, nearest, perspective));
}

// Each cell offers its fastest texel to the cells that it passes.
@compute @workgroup_size(8, 8)
fn offer_fastest(@builtin(global_invocation_id) id: vec3u) {
    let cells = cells_across();
    if any(id.xy >= cells) {
        return;
    }
    var velocity = vec2f(0.0);
    for (var k = 0u; k < CELL * CELL; k++) {
        let own = shift_at(vec2f(CELL * id.xy + vec2u(k % CELL, k / CELL))).xy;
        velocity = select(velocity, own, dot(own, own) > dot(velocity, velocity));
    }
    let index = id.y * cells.x + id.x;
    fastest_out[index] = velocity;
    let reach = velocity * 0.5 * (face.share.y - face.share.x) / f32(CELL);
    let steps = min(ceil(length(reach)), LONGEST_WALK);
    let offer = (bitcast<u32>(length(velocity)) << 1u) >> CELL_BITS << CELL_BITS;
    for (var step = -steps; step <= steps; step += 1.0) {
        let middle = vec2i(id.xy) + vec2i(round(reach * step / max(steps, 1.0)));
        for (var k = 0; k < 9; k++) {
            let cell = vec2u(clamp(middle + vec2i(k % 3, k / 3) - 1, vec2i(0), vec2i(cells) - 1));
            atomicMax(&passers_out[cell.y * cells.x + cell.x], offer | index);
        }
    }
}

fn shift_at(spot: vec2f) -> vec4f {
    return textureLoad(shifts, vec2u(clamp(spot, vec2f(0.0), view.size - 1.0)), 0);
}

fn passing_velocity(spot: vec2f) -> vec2f {
    if !MOVES {
        return vec2f(0.0);
    }
    let cell = vec2u(clamp(spot, vec2f(0.0), view.size - 1.0)) / CELL;
    return fastest[passers[cell.y * cells_across().x + cell.x] & ((1u << CELL_BITS) - 1u)];
}

@hook fn passing_speed(spot: vec2f) -> f32 {
    return length(passing_velocity(spot));
}

// Where a texel would have to be to arrive at `spot`, if it had this shift.
fn start_for(spot: vec2f, shift: vec4f, time: f32) -> vec2f {
    return view.centre + (spot - shift.xy * time - view.centre) / (1.0 + shift.w);
}

@hook fn source_of(spot: vec2f, time: f32) -> vec2f {
    let own = shift_at(spot);
    let behind = start_for(spot, own, time);
    let is_covered = shift_at(behind).z - face.setback < APART * (own.z - face.setback);
    var found = vec3f(select(behind, spot, is_covered), 2.0 * FAR); // With its depth.
    for (var start = 0u; start <= u32(MOVES); start++) {
        var source = select(behind, spot - time * passing_velocity(spot), start > 0u);
        for (var turn = 0; turn < 2; turn++) {
            let shift = shift_at(source);
            let better = start_for(spot, shift, time);
            let arrives = distance(better, source) < 0.02 + 0.1 * distance(better, spot);
            let depth = shift.z - face.setback;
            found = select(found, vec3f(source, depth), arrives && depth < 1.01 * found.z);
            source = better;
        }
    }
    return found.xy;
}
