// RADIANCE as a sky shader reads it: the cubemap pass and its plain halvings.

#import "render/sky/passes.wgsl"

struct RadianceLevels {
    places: array<vec4f, MOST_IMAGES>,
    last: f32,
    unit: f32,
}

var<uniform> radiance_levels: RadianceLevels;
var radiance_atlas: texture_2d<f32>;

fn radiance_level(point: vec2f, level: u32) -> vec4f {
    let uv = map_uv(radiance_levels.places[level], point);
    let value = textureSampleLevel(radiance_atlas, linear_clamp, uv, 0.0);
    let stored = select(value / value.a, value, level == 0u);
    return vec4f(stored.rgb * radiance_levels.unit, stored.a);
}

@hook fn radiance_at(direction: vec3f, lod: f32) -> vec4f {
    let point = square_point(direction);
    if lod <= 0.0 {
        return radiance_level(point, 0u);
    }
    let level = min(lod, radiance_levels.last);
    let finer = radiance_level(point, u32(level));
    return mix(finer, radiance_level(point, u32(ceil(level))), fract(level));
}
