// The shadow of a light with no size: sharp, but smoothed over three texels to hide their steps.
#import "render/lighting/shadows/cascades.wgsl"

@hook fn filtered_share(position: vec3f, normal: vec3f, finest: ShadowPoint) -> f32 {
    let middle = clamp(floor(finest.texel), vec2f(1.0), vec2f(f32(finest.side - 2u)));
    let t = saturate(finest.texel - middle);
    let weights = mat3x2f(0.5 * (1.0 - t) * (1.0 - t), 0.5 + t - t * t, 0.5 * t * t); // Quadratic B-spline.
    let side = finest.side;
    let bias = finest.bias + dot(abs(finest.rise), vec2f(0.5));
    let limit = finest.reversed_depth + bias * cascades.reversed_per_metre;
    var at = finest.first + (u32(middle.y) - 1u) * side + u32(middle.x) - 1u;
    var lit = 0.0;
    for (var row = 0u; row < 3u; row++) {
        let found = vec3f(shadow_depths[at], shadow_depths[at + 1u], shadow_depths[at + 2u]);
        lit += weights[row].y * dot(vec3f(found <= vec3f(max(limit, 0.0))), vec3f(weights[0].x, weights[1].x, weights[2].x));
        at += side;
    }
    return lit;
}
