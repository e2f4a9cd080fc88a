// Where a ray meets the ground: a walk through the pyramid of ceilings (Tevs et al. 2008) down to
// the bilinear cells themselves. Every distance gets the full detail, so nothing cracks or pops.
#import "render/terrain/ceilings.wgsl"

const MISSED = 1e30;
const NUDGE = 1e-6;  // Of the atlas's side. It carries a ray past a border, whatever float32 rounds to.
const FIRST_TIER = 4u;  // A walk that starts near the ground would only descend from a higher one.

var ground_ceilings: texture_2d<f32>;

// The first of `span` metres at which a ray is under a bilinear cell: a quadratic's lesser root.
fn meet_cell(cell: vec2i, start: vec3f, step: vec3f, span: f32) -> f32 {
    let h = cell_corners(cell);
    let p = start.xz - vec2f(cell);
    let twist = h.x - h.y - h.z + h.w;
    let rise = h.yz - h.x;
    let c = start.y - h.x - dot(rise, p) - twist * p.x * p.y;
    let b = step.y - dot(rise + twist * p.yx, step.xz);
    let discriminant = b * b + 4.0 * twist * step.x * step.z * c;
    let divisor = sqrt(max(discriminant, 0.0)) - b;
    let meets = (discriminant >= 0.0) & (2.0 * c <= span * divisor);
    return select(select(MISSED, 2.0 * c / divisor, meets), 0.0, c <= 0.0);
}

// From absurdly far, rounding can stall a ray. It then runs to its end, so that the walk ends too.
fn next_exit(exits: vec2f, t: f32, span: f32) -> f32 {
    let exit = min(exits.x, exits.y);
    return select(span, min(exit, span), exit > t);
}

// `start` and `step` have x and z in atlas samples.
fn trace_atlas(start: vec3f, step: vec3f, span: f32) -> f32 {
    let forward = step.xz >= vec2f(0.0);
    let ahead = select(vec2i(0), vec2i(1), forward);
    let sense = select(vec2f(-1.0), vec2f(1.0), forward);
    let per_sample = sense / max(abs(step.xz), vec2f(1e-20));
    let nudged = start.xz + sense * NUDGE / min(ground.texel.x, ground.texel.y);
    let per_drop = select(0.0, 1.0 / step.y, step.y < -1e-12);
    var t = 0.0;
    var tier = FIRST_TIER;
    var hit = MISSED;
    while t < span {
        while (tier > 0u) & (t < span) {
            let block = vec2i(nudged + step.xz * t) >> vec2u(tier);
            let ceiling = textureLoad(ground_ceilings, ceiling_texel(block, tier), 0).x;
            let exits = (vec2f((block + ahead) << vec2u(tier)) - start.xz) * per_sample;
            let exit = next_exit(exits, t, span);
            let clear = start.y + min(step.y * t, step.y * exit) > ceiling;
            let leaves_parent = ~select(block.y ^ ahead.y, block.x ^ ahead.x, exits.x < exits.y) & 1;
            t = max(t, select((ceiling - start.y) * per_drop, exit, clear));
            tier = select(tier - 1u, min(tier + u32(leaves_parent), TOP_TIER), clear);
        }
        let cell = vec2i(nudged + step.xz * t);
        let exits = (vec2f(cell + ahead) - start.xz) * per_sample;
        let exit = next_exit(exits, t, span);
        let met = t + meet_cell(cell, start + step * t, step, exit - t);
        hit = select(MISSED, met, t < span);
        t = select(max(t, exit), span, hit < MISSED);
        tier = u32(~select(cell.y ^ ahead.y, cell.x ^ ahead.x, exits.x < exits.y) & 1);
    }
    return hit;
}

// Where a ray enters and leaves a level's bounds.
fn span_over(bounds: vec4f, origin: vec3f, inverse: vec3f) -> vec2f {
    // Level ground has no thickness. It is given more than distances from the origin are rounded by.
    let margin = 0.01 + 1e-6 * max(abs(origin.y - ground.lowest), abs(origin.y - ground.highest));
    let a = (vec3f(bounds.x, ground.lowest - margin, bounds.y) - origin) * inverse;
    let b = (vec3f(bounds.z, ground.highest + margin, bounds.w) - origin) * inverse;
    let enter = min(a, b);
    let leave = max(a, b);
    let span = vec2f(max(max(enter.x, enter.y), enter.z), min(min(leave.x, leave.y), leave.z));
    return select(vec2f(MISSED), span, span.x < span.y);
}

// The least t from `first` on at which origin + t × direction is in the ground, or MISSED.
fn trace_ground(origin: vec3f, direction: vec3f, first: f32) -> f32 {
    let inverse = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let spans = transpose(mat3x2f(
        span_over(ground.bounds[0], origin, inverse),
        span_over(ground.bounds[1], origin, inverse),
        span_over(ground.bounds[2], origin, inverse),
    ));
    var t = next_over_land(spans[0], spans[1], first);
    var hit = MISSED;
    while t < MISSED {
        // The finest level here is followed until it ends, or a finer one begins.
        let within = (vec3f(t) >= spans[0]) & (vec3f(t) < spans[1]);
        let ahead = select(vec3f(MISSED), spans[0], spans[0] > vec3f(t));
        let ends = min(spans[1], vec3f(MISSED, ahead.x, min(ahead.x, ahead.y)));
        let end = select(select(ends.z, ends.y, within.y), ends.x, within.x);
        let to_atlas = select(select(ground.to_atlas[2], ground.to_atlas[1], within.y), ground.to_atlas[0], within.x);
        let scale = vec3f(to_atlas.x, 1.0, to_atlas.y);
        let start = (origin + direction * t) * scale + vec3f(to_atlas.z, 0.0, to_atlas.w);
        hit = min(t + trace_atlas(start, direction * scale, end - t), MISSED);
        t = select(next_over_land(spans[0], spans[1], end), MISSED, hit < MISSED);
    }
    return hit;
}

// The least t from `first` on that lies in any level's span, or MISSED.
fn next_over_land(starts: vec3f, ends: vec3f, first: f32) -> f32 {
    let next = select(vec3f(MISSED), max(starts, vec3f(first)), ends > vec3f(first));
    return min(min(next.x, next.y), next.z);
}
