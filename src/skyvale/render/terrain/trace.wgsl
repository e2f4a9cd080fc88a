// Where a ray meets the ground: a walk through the pyramid of ceilings (Tevs et al. 2008) down to
// the bilinear cells themselves. Every distance gets the full detail, so nothing cracks or pops.
#import "render/terrain/ceilings.wgsl"

const MISSED = 1e30;
const NUDGE = 1e-6;  // Of the atlas's side. It carries a ray past a border, whatever float32 rounds to.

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

// `start` and `step` have x and z in atlas samples. The walk begins on `first_tier`.
fn trace_atlas(start: vec3f, step: vec3f, span: f32, first_tier: u32) -> f32 {
    let forward = step.xz >= vec2f(0.0);
    let ahead = select(vec2i(0), vec2i(1), forward);
    let sense = select(vec2f(-1.0), vec2f(1.0), forward);
    let per_sample = sense / max(abs(step.xz), vec2f(1e-20));
    let nudged = start.xz + sense * NUDGE / min(ground.texel.x, ground.texel.y);
    let per_drop = select(0.0, 1.0 / step.y, step.y < -1e-12);
    var t = 0.0;
    var tier = first_tier;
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
    let a = (vec3f(bounds.x, ground.lowest - 0.01, bounds.y) - origin) * inverse;
    let b = (vec3f(bounds.z, ground.highest + 0.01, bounds.w) - origin) * inverse;
    let enter = min(a, b);
    let leave = max(a, b);
    let span = vec2f(max(max(enter.x, enter.y), enter.z), min(min(leave.x, leave.y), leave.z));
    return select(vec2f(MISSED), span, span.x < span.y);
}

// The least t from `first` on at which origin + t × direction is in the ground, or MISSED.
fn trace_ground(origin: vec3f, direction: vec3f, first: f32, first_tier: u32) -> f32 {
    let inverse = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let inner = span_over(ground.bounds[0], origin, inverse);
    let middle = span_over(ground.bounds[1], origin, inverse);
    let outer = span_over(ground.bounds[2], origin, inverse);
    var t = max(first, outer.x);
    var hit = MISSED;
    while t < outer.y {
        let in_inner = (t >= inner.x) & (t < inner.y);
        let in_middle = (t >= middle.x) & (t < middle.y);
        var end = select(select(outer.y, middle.x, t < middle.x), middle.y, in_middle);
        end = min(select(min(end, select(end, inner.x, t < inner.x)), inner.y, in_inner), outer.y);
        let to_atlas = select(select(ground.to_atlas[2], ground.to_atlas[1], in_middle), ground.to_atlas[0], in_inner);
        let scale = vec3f(to_atlas.x, 1.0, to_atlas.y);
        let start = (origin + direction * t) * scale + vec3f(to_atlas.z, 0.0, to_atlas.w);
        hit = min(t + trace_atlas(start, direction * scale, end - t, first_tier), MISSED);
        t = select(end, MISSED, hit < MISSED);
    }
    return hit;
}
