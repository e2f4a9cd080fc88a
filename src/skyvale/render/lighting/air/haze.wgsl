// Haze takes the sky's colour in the direction of view. Mist is lit by the sky and the first light.
#import "render/frame/air.wgsl"
#import "render/frame/shade.wgsl"
#import "render/lighting/air/layers.wgsl"

const SKY_REACH = 2e5; // Metres: beyond any land.

// The shares of the haze and of the mist in front of a point that the first light reaches.
@default fn sunlit_air(position: vec3f) -> vec2f {
    return vec2f(1.0, not_set(0u));
}

// How much thicker or thinner than on average the mist in front of a point is.
@default fn mist_banks(position: vec3f) -> f32 {
    return 1.0;
}

// Of the weather's layer, per metre.
@default fn veil_extinction(height: f32) -> f32 {
    return 0.0;
}

// What droplets return of the first light, seen in a direction.
fn droplets_glow(direction: vec3f) -> vec3f {
    let lobes = 0.6 * scattering_lobe(dot(direction, lights.each[0].direction), 0.7) + 0.4;
    return 0.25 * lobes * light_color(0u);
}

@hook fn through_haze(color: vec3f, position: vec3f) -> vec3f {
    return hazed(color, position, vec2f(1.0));
}

// Through some `shares` of the haze and of the mist.
fn hazed(color: vec3f, position: vec3f, shares: vec2f) -> vec3f {
    let reach = length(line_of_sight(position));
    let direction = line_of_sight(position) / reach;
    // From the eye's height: the lake's view is under the ground, where the air would be denser.
    let path = shares * air_path(view.eye.y, position.y, reach);
    let sunlit = sunlit_air(position);
    let skylight = sky_irradiance(vec3f(0.0, 1.0, 0.0));

    // In shadow the haze has only the sky's light, which is dimmer and bluer.
    let glow = sky_haze_color(direction);
    let haze_light = mix(min(glow, 0.9 * skylight), glow, sunlit.x);
    let behind = mix(haze_light, color, exp(-haze.extinction * path.x));

    let mist_light = 0.8 * from_overhead(skylight, 0.6) + sunlit.y * past_weather(0u, view.eye) * droplets_glow(direction);
    return mix(mist_light, behind, exp(-haze.mist_extinction * path.y * mist_banks(position)));
}
