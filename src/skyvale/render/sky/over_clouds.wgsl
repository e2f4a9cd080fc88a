// The sky's light among clouds: a mix of the map from under them and of one from over them.
#import "render/sky/map_light.wgsl"

struct OverClouds {
    heights: vec2f, // Between these, one map gives way to the other.
    eye: f32, // The camera's height.
}

var<uniform> over_clouds: OverClouds;
var high_sky_map: texture_2d<f32>; // Laid out as `sky_map`.

var<private> over_eye: f32; // Metres.

@hook fn see_sky_from(position: vec3f) {
    over_eye = position.y - over_clouds.eye;
}

fn share_over_clouds() -> f32 {
    return smoothstep(over_clouds.heights.x, over_clouds.heights.y, over_clouds.eye + over_eye);
}

@hook fn clouds_below() -> vec3f {
    return share_over_clouds() * sky_irradiance(vec3f(0.0, -1.0, 0.0));
}

@hook fn sky_level(place: vec4f, point: vec2f) -> vec3f {
    let uv = map_uv(place, point);
    return mix(textureSampleLevel(sky_map, linear_clamp, uv, 0.0).rgb, textureSampleLevel(high_sky_map, linear_clamp, uv, 0.0).rgb, share_over_clouds());
}
