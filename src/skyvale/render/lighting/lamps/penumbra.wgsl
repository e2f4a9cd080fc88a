// Lamps' shadows on surfaces, with penumbras that follow the size of the bulb (Fernando 2005).
#import "render/lighting/lamps/shadows.wgsl"
#import "render/lighting/lamps/surfaces.wgsl"

const LAMP_SEARCH_TAPS = 5u;
const WIDEST_LAMP_PENUMBRA = LAMP_MAP_RIM - 2.0; // Texels of radius.

// `normal` may be zero.
fn lamp_shadow(map: LampMap, lamp: Lamp, position: vec3f, normal: vec3f) -> f32 {
    let offset = position - lamp.position;
    let texel_metres = length(offset) / map.focal;
    // Stepping off the surface by the filter's width keeps it from shading itself.
    let lift = (normal - 0.5 * normalize(offset)) * texel_metres;
    let point = to_lamp_map(map, offset + 2.0 * lift, lamp.radius);
    let widest = min(WIDEST_LAMP_PENUMBRA, 2.0 * lamp.radius / texel_metres);
    let clear = to_lamp_map(map, offset + (2.0 + widest) * lift, lamp.radius);
    var casters = vec2f(0.0);
    for (var tap = 0u; tap < LAMP_SEARCH_TAPS; tap++) {
        let found = lamp_casters(clear, widest * disc_point(tap, LAMP_SEARCH_TAPS, 0.0) * f32(tap > 0u));
        let casts = vec4f(found > vec4f(clear.reversed_depth));
        casters += vec2f(dot(casts, found - clear.reversed_depth), dot(casts, vec4f(1.0)));
    }
    // Reversed depths are the bulb's angles, and a penumbra is the difference of two.
    let radius = clamp(map.focal * casters.x / max(casters.y, 1.0), 1.0, max(widest, 1.0));
    var centre = point;
    if radius > 1.0 {
        centre = to_lamp_map(map, offset + (1.0 + radius) * lift, lamp.radius);
    }
    let taps = u32(min(2.0 + 2.6 * radius, 16.0));
    var lit = 0.0;
    for (var tap = 0u; tap < taps; tap++) {
        lit += lamp_lit_share(centre, radius * disc_point(tap, taps, 0.0), centre.reversed_depth);
    }
    return lit / f32(taps);
}

@hook fn has_shadow_map(index: u32) -> bool {
    return any(lamp_maps.lamps[0] == vec4u(index)) || any(lamp_maps.lamps[1] == vec4u(index));
}

@hook fn shadowed_lamplight(surface: Surface, lobes: Lobes, position: vec3f, V: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var slot = 0u; slot < lamp_maps.count; slot++) {
        let lamp = lamps[lamp_maps.lamps[slot / 4u][slot % 4u]];
        let light = lamp_light(lamp, position);
        let lit = lamp_response(surface, lobes, V, light);
        if any(lit > vec3f(0.0)) {
            let towards = surface.normal * sign(dot(surface.normal, light.direction));
            sum += lit * lamp_shadow(lamp_maps.each[slot], lamp, position, towards);
        }
    }
    return sum;
}
