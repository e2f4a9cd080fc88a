// Penumbras that widen with the distance to what casts them (Fernando 2005). The taps are the
// same for every pixel, so there is no grain. Loops end early in full light and sharp shadow.
#import "render/shadows/cascades.wgsl"

fn filtered_share(point: ShadowPoint, rise: vec2f, bias: f32) -> f32 {
    var casters = vec2f(0.0); // The sum of their heights, and their number.
    var reach = vec2f(0.0);
    let widest = min(WIDEST_PENUMBRA, 40.0 * lights.each[0].radius * point.texels_per_metre);
    for (var tap = 0u; tap < select(1u, 4u, widest > 1.5); tap++) {
        let heights = caster_heights(point, floor(point.texel + reach - 0.5));
        let casts = vec4f(heights > vec4f(bias + max(dot(rise, reach), 0.0)));
        casters += vec2f(dot(heights, casts), dot(casts, vec4f(1.0)));
        // The middle, then three spots a third of a turn apart.
        reach = select(mat2x2f(-0.5, 0.866, -0.866, -0.5) * reach, vec2f(0.55 * widest, 0.0), tap == 0u);
    }
    let penumbra = casters.x / max(casters.y, 1.0) * lights.each[0].radius * point.texels_per_metre;
    let radius = clamp(penumbra, 0.8, WIDEST_PENUMBRA);
    let taps = select(u32(min(2.0 + 2.6 * radius, 18.0)), 1u, casters.y == 0.0);
    var lit = 0.0;
    for (var tap = 0u; tap < taps; tap++) {
        let offset = min(casters.y, 1.0) * radius * disc_point(tap, taps, 0.0);
        lit += lit_share(point, offset, bias + max(dot(rise, offset), 0.0));
    }
    return lit / f32(taps);
}
