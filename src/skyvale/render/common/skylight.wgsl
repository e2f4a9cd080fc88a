// What the sky gives the world. Directions are unit vectors in world space.

@default fn sky_radiance(direction: vec3f, roughness: f32) -> vec3f {
    return vec3f(0.0);
}

// What a white matte surface returns: irradiance ÷ π.
@default fn sky_irradiance(normal: vec3f) -> vec3f {
    return vec3f(0.0);
}

// The colour that deep haze takes in a direction: smooth, and without the sun's disc.
@default fn sky_haze_color(direction: vec3f) -> vec3f {
    return vec3f(0.0);
}

// The share of `lights.each[index].color` that the atmosphere lets through.
@default fn light_transmittance(index: u32) -> vec3f {
    return vec3f(1.0);
}

// The share of the first light that passes the clouds.
@default fn cloud_shadow_at(position: vec3f) -> f32 {
    return 1.0;
}
