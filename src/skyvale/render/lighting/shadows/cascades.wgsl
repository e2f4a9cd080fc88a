// Shadows from the cascades.
#import "gpu/library/math.wgsl"
#import "render/frame/lights.wgsl"
#import "render/frame/shade.wgsl"

const MOST_CASCADES = 5;
const WIDEST_PENUMBRA = 9.0; // Texels of radius; beyond it the taps would show.

struct Cascades {
    right: vec3f,
    count: u32,
    up: vec3f,
    origin: vec3f, // The camera, near which the numbers below are small.
    each: array<vec4f, MOST_CASCADES>, // `origin`'s texel and reversed depth, and texels a metre.
    sheets: array<vec4u, MOST_CASCADES>, // Its side in texels, and its first in `shadow_depths`.
    reversed_per_metre: f32,
}
var<uniform> cascades: Cascades;
var<storage, read> shadow_depths: array<f32>;

struct ShadowPoint {
    texel: vec2f,
    reversed_depth: f32,
    texels_per_metre: f32,
    side: u32,
    first: u32,
    inside: f32, // Falls to 0 at the rim of the last cascade.
    bias: f32, // Metres.
    rise: vec2f, // Of the surface's plane towards the light, in metres a texel.
}

// The point in the finest cascade that holds it, of those with at most `finest` texels a metre.
fn to_cascade(position: vec3f, normal: vec3f, finest: f32) -> ShadowPoint {
    let offset = position - cascades.origin;
    let across = vec2f(dot(offset, cascades.right), -dot(offset, cascades.up));
    let nearer = dot(offset, lights.each[0].direction) * cascades.reversed_per_metre;
    let index = cascades.count - 1u;
    var chosen = cascades.each[index];
    var sheet = cascades.sheets[index].xy;
    let rim = abs(chosen.xy + across * chosen.w - 0.5 * f32(sheet.x)) / (0.5 * f32(sheet.x));
    // Under a light from the side, the camera itself stands at that rim.
    var inside = ramp(0.99, 0.9, max(rim.x, rim.y));
    for (var finer = index; finer > 0u; finer--) {
        let cascade = cascades.each[finer - 1u];
        let own = cascades.sheets[finer - 1u].xy;
        let half = 0.5 * f32(own.x);
        let holds = cascade.w <= finest && cascade.z + nearer > 0.0 && all(abs(cascade.xy + across * cascade.w - half) < vec2f(half - WIDEST_PENUMBRA - 4.0));
        chosen = select(chosen, cascade, holds);
        sheet = select(sheet, own, holds);
        inside = max(inside, f32(holds));
    }
    let reversed_depth = chosen.z + nearer;
    // Stepping off the surface, and following its plane, keeps it from shading itself.
    let facing = vec3f(dot(normal, cascades.right), -dot(normal, cascades.up), dot(normal, lights.each[0].direction));
    let texel = chosen.xy + across * chosen.w + 1.5 * facing.xy;
    let bias = (1.0 + 1.5 * abs(facing.z)) / chosen.w;
    let rise = -facing.xy / (max(facing.z, 0.2) * chosen.w);
    return ShadowPoint(texel, reversed_depth, chosen.w, sheet.x, sheet.y, inside, bias, rise);
}

// Metres by which the four texels round a spot are nearer the light than the surface there.
fn caster_heights(point: ShadowPoint, offset: vec2f) -> vec4f {
    let cell = vec2u(clamp(point.texel + offset - 0.5, vec2f(0.0), vec2f(f32(point.side - 2u))));
    let side = point.side;
    let at = point.first + cell.y * side + cell.x;
    let found = vec4f(shadow_depths[at], shadow_depths[at + 1u], shadow_depths[at + side], shadow_depths[at + side + 1u]);
    let surface = point.bias + max(dot(point.rise, offset), 0.0);
    return select(vec4f(-FAR), (found - point.reversed_depth) / cascades.reversed_per_metre - surface, found > vec4f(0.0));
}

fn lit_share(point: ShadowPoint, offset: vec2f) -> f32 {
    let between = fract(point.texel + offset - 0.5);
    let lit = vec4f(caster_heights(point, offset) <= vec4f(0.0));
    let column = mix(lit.xy, lit.zw, between.y);
    return mix(column.x, column.y, between.x);
}

@hook fn cascade_share(position: vec3f) -> f32 {
    return to_cascade(position, vec3f(0.0), FAR).inside;
}

// One tap, for points in the air.
@hook fn cascade_shadow_in_air(position: vec3f) -> f32 {
    let point = to_cascade(position, vec3f(0.0), FAR);
    return mix(1.0, lit_share(point, vec2f(0.0)), point.inside);
}

@default fn filtered_share(position: vec3f, normal: vec3f, finest: ShadowPoint) -> f32 {
    return lit_share(finest, vec2f(0.0));
}

@hook fn cascade_shadow(position: vec3f, normal: vec3f) -> f32 {
    let point = to_cascade(position, normal, FAR);
    return mix(1.0, filtered_share(position, normal, point), point.inside);
}
