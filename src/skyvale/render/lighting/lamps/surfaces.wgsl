// What lamps add to a surface.
#import "render/lighting/lamps/table.wgsl"
#import "render/lighting/light.wgsl"

// All that comes from the lamps with shadow maps.
@default fn shadowed_lamplight(surface: Surface, lobes: Lobes, position: vec3f, V: vec3f) -> vec3f {
    return vec3f(0.0);
}

@default fn has_shadow_map(index: u32) -> bool {
    return false;
}

// A sward stands up from the ground, so a low lamp lights it as well as a high one does. Its blades
// face every way, and return most towards the lamp (Ross 1981, as in meadow.wgsl).
fn lamp_response(surface: Surface, lobes: Lobes, V: vec3f, light: Light) -> vec3f {
    let L = light.direction;
    let of_sward = surface.albedo * (0.3 + 0.12 * dot(V, L) + 0.6 * abs(dot(surface.normal, L)));
    let response = direct_response(surface, lobes, V, L, light.radius);
    return light.color * select(response, of_sward, surface.shading == SHADING_SWARD);
}

@hook fn lamplight(surface: Surface, lobes: Lobes, position: vec3f, V: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    var walk = lamps_near(position);
    while next_lamp(&walk) {
        let light = lamp_light(lamps[walk.index], position);
        if any(light.color > vec3f(0.0)) && !has_shadow_map(walk.index) {
            sum += lamp_response(surface, lobes, V, light);
        }
    }
    // Without a map, a crown is taken to hide as much of a lamp as of the sky.
    let open = select(1.0, surface.occlusion, surface.shading == SHADING_FOLIAGE);
    return sum * open + shadowed_lamplight(surface, lobes, position, V);
}
