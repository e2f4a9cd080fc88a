// What the sky gives the world. Directions are unit vectors in world space.
//
// These versions are for a background of one colour. render/sky/ has the hooks for a sky.

struct Skylight {
    to_sky: mat3x4f, // From world directions to the radiance map's.
    // Each kind of light is a flat colour, plus the map times a gain.
    ambient: vec3f,
    ambient_gain: f32,
    reflected: vec3f,
    reflected_gain: f32,
    background: vec3f,
    background_gain: f32,
}
var<uniform> skylight: Skylight;

// Where land or the camera is among the clouds, the sky differs with height. This chooses the place
// from which the functions below see it. Until it is called, that is the camera's.
@default fn see_sky_from(position: vec3f) {}

// The light of the clouds under that place, if it is over them.
@default fn clouds_below() -> vec3f {
    return vec3f(0.0);
}

// The mean light in a GGX lobe of alpha = roughness², without the discs of the scene's suns.
@default fn sky_radiance(direction: vec3f, roughness: f32) -> vec3f {
    return skylight.reflected;
}

// What a white matte surface returns: irradiance ÷ π.
@default fn sky_irradiance(normal: vec3f) -> vec3f {
    return skylight.ambient;
}

// The colour that deep haze takes in a direction: smooth, and without the sun's disc.
@default fn sky_haze_color(direction: vec3f) -> vec3f {
    return skylight.background;
}

// The share of `lights.each[index].color` that the atmosphere lets through.
@default fn light_transmittance(index: u32) -> vec3f {
    return vec3f(1.0);
}

// The share of the first light that passes the clouds.
@default fn cloud_shadow_at(position: vec3f) -> f32 {
    return 1.0;
}
