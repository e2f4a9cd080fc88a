// The canvas of the radiance map: an octahedral image with its border.

#import "render/frame/color.wgsl"
#import "render/sky/passes.wgsl"

override MAP_SAMPLES: u32 = 1;  // Along each side of a texel.
override MAP_LIGHTS: bool = false;  // It lights the world, so nothing in it may be negative.

fn read_reduced(picture: texture_2d<f32>, ray: SkyRay) -> vec4f {
    let value = tap_image(picture, linear_clamp, ray.spot);
    return vec4f(value.rgb * sky_canvas.unit, value.a);
}

@hook fn host_pixel_angle() -> f32 {
    return sqrt(4.0 * PI) / (sky_area.size.x - 2.0 * MAP_BORDER);
}

fn map_light(texel: vec2f) -> vec4f {
    let side = sky_area.size.x - 2.0 * MAP_BORDER;
    let spot = texel_point(texel, side);
    let light = sky_light(map_ray(square_direction(spot), wrapped_point(spot), side, spot));
    return finite_within(vec4f(light.rgb / sky_canvas.unit, light.a), 1e30);
}

fn shade(texel: vec2u) -> vec4f {
    var sum = vec4f(0.0);
    for (var index = 0u; index < MAP_SAMPLES * MAP_SAMPLES; index++) {
        let cell = vec2u(index % MAP_SAMPLES, index / MAP_SAMPLES);
        sum += map_light(vec2f(texel) + (vec2f(cell) + 0.5) / f32(MAP_SAMPLES));
    }
    let least = vec4f(select(-HALF_MAX, 0.0, MAP_LIGHTS && SKY_SCALE == 1u));
    return nearest_half(clamp(sum / f32(MAP_SAMPLES * MAP_SAMPLES), least, vec4f(HALF_MAX)));
}
