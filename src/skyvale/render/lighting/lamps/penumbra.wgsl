// Lamps' shadows on surfaces, with penumbras that follow the size of the bulb (Fernando 2005).
#import "render/lighting/lamps/shadows.wgsl"
#import "render/lighting/lamps/surfaces.wgsl"

const LAMP_SEARCH_TAPS = 5u;
const STEEPEST_RISE = 0.03; // The least cosine of a plane that is followed.
const WIDEST_LAMP_PENUMBRA = LAMP_MAP_RIM - 2.0; // Texels of radius.

// The reversed depth past which a tap is a caster. It follows the surface's plane where that rises
// towards the lamp, so that the surface does not shade itself.
fn caster_limit(point: LampPoint, rise: vec2f, offset: vec2f) -> f32 {
    return point.reversed_depth * (1.0 + max(dot(rise, offset), 0.0));
}

// `normal` faces the lamp.
fn lamp_shadow(map: LampMap, lamp: Lamp, position: vec3f, normal: vec3f) -> f32 {
    let offset = position - lamp.position;
    let texel_metres = length(offset) / map.focal;
    let point = to_lamp_map(map, offset + 1.5 * texel_metres * normal, lamp.radius);
    let facing = max(-dot(normal, offset), STEEPEST_RISE * length(offset));
    let rise = in_lamp_face(map, point.face, normal).xy * vec2f(-1.0, 1.0) * lamp.radius / (point.reversed_depth * map.focal * facing);
    let widest = clamp(2.0 * lamp.radius / texel_metres, 1.0, WIDEST_LAMP_PENUMBRA);
    var casters = vec2f(0.0);
    for (var tap = 0u; tap < LAMP_SEARCH_TAPS; tap++) {
        let aside = widest * disc_point(tap, LAMP_SEARCH_TAPS, 0.0) * f32(tap > 0u);
        let found = lamp_casters(point, aside);
        let casts = vec4f(found > vec4f(caster_limit(point, rise, aside)));
        casters += vec2f(dot(casts, found - point.reversed_depth), dot(casts, vec4f(1.0)));
    }
    // Reversed depths are the bulb's angles, and a penumbra is the difference of two.
    let radius = clamp(map.focal * casters.x / max(casters.y, 1.0), 1.0, widest);
    let taps = u32(min(2.0 + 2.6 * radius, 16.0));
    var lit = 0.0;
    for (var tap = 0u; tap < taps; tap++) {
        let aside = radius * disc_point(tap, taps, 0.0);
        lit += lamp_lit_share(point, aside, caster_limit(point, rise, aside));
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
