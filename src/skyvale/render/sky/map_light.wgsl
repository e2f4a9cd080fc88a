// frame/skylight.wgsl's light, from the prefiltered map.

#import "render/frame/skylight.wgsl"
#import "render/sky/octahedron.wgsl"

// Level 0 is the sky itself. Level 1 has `first_alpha`, which doubles up to 1 at level `last`.
struct SkyLevels {
    places: array<vec4f, MOST_IMAGES>,
    diffuse_place: vec4f,
    haze_place: vec4f,
    first_alpha: f32,
    last: f32,
}

var<uniform> sky_levels: SkyLevels;
var sky_map: texture_2d<f32>;
var linear_clamp: sampler;

fn sky_point(direction: vec3f) -> vec2f {
    return square_point((skylight.to_sky * direction).xyz);
}

@default fn sky_level(place: vec4f, point: vec2f) -> vec3f {
    return textureSampleLevel(sky_map, linear_clamp, map_uv(place, point), 0.0).rgb;
}

@hook fn sky_radiance(direction: vec3f, roughness: f32) -> vec3f {
    let width = roughness * roughness / sky_levels.first_alpha;
    let level = clamp(min(width, 1.0 + log2(max(width, 1.0))), 0.0, sky_levels.last - 1e-4);
    let point = sky_point(direction);
    let finer = sky_level(sky_levels.places[u32(level)], point);
    let coarser = sky_level(sky_levels.places[u32(level) + 1u], point);
    return skylight.reflected + skylight.reflected_gain * mix(finer, coarser, fract(level));
}

@hook fn sky_irradiance(normal: vec3f) -> vec3f {
    return skylight.ambient + skylight.ambient_gain * sky_level(sky_levels.diffuse_place, sky_point(normal));
}

@hook fn sky_haze_color(direction: vec3f) -> vec3f {
    // Most skies paint dark ground below the horizon, so the tap stays 6° above it.
    let height = max(direction.y, 0.0);
    let lifted = vec3f(direction.x, sqrt(height * height + 0.011), direction.z);
    return skylight.background + skylight.background_gain * sky_level(sky_levels.haze_place, sky_point(lifted));
}
