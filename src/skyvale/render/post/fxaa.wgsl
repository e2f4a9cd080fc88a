// Anti-aliasing from the picture alone, after Lottes 2009, "FXAA": find an edge's direction, walk
// along it to both ends of its stair, and cover the pixel as the line through those ends does.

#import "render/post/display.wgsl"

var display: texture_2d<f32>;

const SEARCH_TURNS = 12u;  // Strides grow from 1 to 16, and reach 49 pixels each way.
const DIAGONAL_COVER = 0.125;  // The corner that a diagonal through two sides' middles cuts off.
const THIN_BLEND = 0.3;  // How far a detail of one pixel gives way to its neighbours.

// A pixel's texel, and those before and after it on each axis.
struct Cross {
    centre: vec4f,
    left: vec4f,
    right: vec4f,
    above: vec4f,
    below: vec4f,
}

fn display_at(pixel: vec2i) -> vec4f {
    return textureLoad(display, clamp(pixel, vec2i(0), vec2i(textureDimensions(display)) - 1), 0);
}

fn cross_at(pixel: vec2i) -> Cross {
    return Cross(
        display_at(pixel),
        display_at(pixel - vec2i(1, 0)),
        display_at(pixel + vec2i(1, 0)),
        display_at(pixel - vec2i(0, 1)),
        display_at(pixel + vec2i(0, 1)),
    );
}

fn side_lumas(around: Cross) -> vec4f {
    return vec4f(luma(around.left), luma(around.right), luma(around.above), luma(around.below));
}

fn mean_side(around: Cross) -> vec4f {
    return 0.25 * (around.left + around.right + around.above + around.below);
}

fn least(v: vec4f) -> f32 { return min(min(v.x, v.y), min(v.z, v.w)); }
fn greatest(v: vec4f) -> f32 { return max(max(v.x, v.y), max(v.z, v.w)); }

// The range of luma in a cross.
fn contrast(around: Cross) -> f32 {
    let sides = side_lumas(around);
    return max(greatest(sides), luma(around.centre)) - min(least(sides), luma(around.centre));
}

fn is_edge(around: Cross) -> bool {
    return contrast(around) > 0.03 + 0.03 * luma(around.centre);
}

// Whether one of nine pixels shines alone on an even ground, as a star does.
fn holds_a_star(centre: f32, sides: vec4f, corners: vec4f) -> bool {
    let darkest = min(centre, least(min(sides, corners)));
    let brightest = max(centre, greatest(max(sides, corners)));
    let lit = vec4f(mix(darkest, brightest, 0.15));
    return dot(step(lit, sides) + step(lit, corners), vec4f(1.0)) + step(lit.x, centre) < 1.5;
}

fn luma_between(pixel: vec2i, across: vec2i) -> f32 {
    return luma(0.5 * (display_at(pixel) + display_at(pixel + across)));
}

// The share of a pixel that belongs to the other side of an edge, which is one step `across`.
// `own` and `other` are the lumas on its two sides.
fn stair_cover(pixel: vec2i, along: vec2i, across: vec2i, own: f32, other: f32) -> f32 {
    let middle = 0.5 * (own + other);
    let tolerance = vec2f(0.25 * abs(other - own));
    var steps = vec2i(0);  // Backwards and forwards, as are the next two.
    var change = vec2f(0.0);
    var walking = vec2(true);
    for (var turn = 0u; turn < SEARCH_TURNS && any(walking); turn++) {
        steps += select(vec2i(0), vec2i(1i << ((max(turn, 3u) - 3u) / 2u)), walking);
        let before = luma_between(pixel - steps.x * along, across);
        change = vec2f(before, luma_between(pixel + steps.y * along, across)) - middle;
        walking = abs(change) < tolerance;
    }
    // The line enters this pixel's row only at an end where the other side has taken over.
    let enters = select(change * (other - own) > vec2f(0.0), vec2(false), walking);
    let reach = vec2f(steps);
    let run = reach.x + reach.y - 1.0;
    let cover = max(0.5 - (reach - 0.5) / run, vec2f(select(0.0, DIAGONAL_COVER, run < 1.5)));
    let entering = select(vec2f(0.0), cover, enters);
    return max(entering.x, entering.y);
}

fn antialiased(pixel: vec2i, around: Cross) -> vec4f {
    let centre = luma(around.centre);
    let sides = side_lumas(around);
    let corners = vec4f(
        luma(display_at(pixel + vec2i(-1, -1))),
        luma(display_at(pixel + vec2i(1, -1))),
        luma(display_at(pixel + vec2i(-1, 1))),
        luma(display_at(pixel + vec2i(1, 1))),
    );
    // Second differences down the three columns, and along the three rows.
    let down = vec3f(corners.xy + corners.zw, sides.z + sides.w) - 2.0 * vec3f(sides.xy, centre);
    let across = vec3f(corners.xz + corners.yw, sides.x + sides.y) - 2.0 * vec3f(sides.zw, centre);
    let level = dot(abs(down) - abs(across), vec3f(1.0, 1.0, 2.0)) >= 0.0;

    let pair = select(sides.xy, sides.zw, level);
    let forwards = abs(pair.y - centre) > abs(pair.x - centre);
    let along = select(vec2i(0, 1), vec2i(1, 0), level);
    let cover = stair_cover(pixel, along, select(-along.yx, along.yx, forwards), centre, select(pair.x, pair.y, forwards));
    let before = select(around.left, around.above, level);
    let after = select(around.right, around.below, level);
    let smoothed = mix(around.centre, select(before, after, forwards), cover);

    // A pixel above or below both of its neighbours is a detail too thin to have been sampled well.
    // A faint one is texture, and stays.
    let rise = vec4f(centre) - sides;
    let peak = max(min(rise.xz, rise.yw), -max(rise.xz, rise.yw));
    let thin = saturate(4.0 * max(peak.x, peak.y) / max(contrast(around), 1e-4));
    let blended = mix(smoothed, mean_side(around), THIN_BLEND * thin * smoothstep(0.04, 0.12, contrast(around)));
    return select(blended, around.centre, holds_a_star(centre, sides, corners));
}
