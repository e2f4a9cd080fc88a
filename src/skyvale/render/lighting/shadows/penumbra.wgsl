// Penumbras that widen with the distance to what casts them (Fernando 2005). A wide one is read
// from a coarser cascade. The taps are the same for every pixel, so there is no grain.
#import "render/lighting/shadows/cascades.wgsl"

const HIGHEST_CASTER = 25.0; // Metres: how far round a point casters are looked for.
const SEARCH_TAPS = 5u;

// The sum of the casters' heights, and their number.
fn casters_at(point: ShadowPoint, offset: vec2f) -> vec2f {
    let heights = caster_heights(point, offset);
    return vec2f(dot(max(heights, vec4f(0.0)), vec4f(1.0)), dot(vec4f(heights > vec4f(0.0)), vec4f(1.0)));
}

@hook fn filtered_share(position: vec3f, normal: vec3f, finest: ShadowPoint) -> f32 {
    let spread = max(lights.each[0].radius, 1e-9);
    var casters = casters_at(finest, vec2f(0.0));
    // What lies right over the point decides; the search is for the lit half of a penumbra.
    let wide = to_cascade(position, normal, WIDEST_PENUMBRA / (HIGHEST_CASTER * spread));
    let widest = min(WIDEST_PENUMBRA, HIGHEST_CASTER * spread * wide.texels_per_metre);
    let narrow = widest < 1.5; // Then the filter is cheaper than the search.
    var reach = vec2f(0.7 * widest, 0.0);
    for (var tap = 0u; tap < SEARCH_TAPS && casters.y == 0.0 && !narrow; tap++) {
        casters = casters_at(wide, reach);
        reach = mat2x2f(-0.809, 0.588, -0.588, -0.809) * reach; // Two fifths of a turn.
    }
    let penumbra = casters.x / max(casters.y, 1.0) * spread;
    let point = to_cascade(position, normal, WIDEST_PENUMBRA / max(penumbra, 1e-9));
    let radius = clamp(penumbra * point.texels_per_metre, 1.1, WIDEST_PENUMBRA);
    let taps = select(u32(min(2.0 + 2.6 * radius, 18.0)), 0u, casters.y == 0.0 && !narrow);
    var shade = 0.0;
    for (var tap = 0u; tap < taps; tap++) {
        shade += 1.0 - lit_share(point, radius * disc_point(tap, taps, 0.0));
    }
    return 1.0 - shade / f32(max(taps, 1u));
}
