// Godot's adjustments, which follow the tone mapper and work on sRGB-encoded colour.

#import "render/frame/color.wgsl"
#import "render/post/develop.wgsl"

struct Adjustments {
    brightness: f32,
    contrast: f32,
    saturation: f32,
}

var<uniform> adjustments: Adjustments;
var correction_table: texture_3d<f32>;
var linear_clamp: sampler;

override CORRECTION_AXES: u32 = 0;  // 1: each channel along the table's width. 3: whole colours.

fn correction_at(place: vec3f) -> vec3f {
    return textureSampleLevel(correction_table, linear_clamp, place, 0.0).rgb;
}

fn corrected(color: vec3f) -> vec3f {
    if CORRECTION_AXES == 1 {
        return vec3f(
            correction_at(vec3f(color.r, 0.0, 0.0)).r,
            correction_at(vec3f(color.g, 0.0, 0.0)).g,
            correction_at(vec3f(color.b, 0.0, 0.0)).b,
        );
    } else if CORRECTION_AXES == 3 {
        return correction_at(color);
    }
    return color;
}

@hook fn adjusted(color: vec3f) -> vec3f {
    let contrasted = mix(vec3f(0.5), srgb_from_linear(color * adjustments.brightness), adjustments.contrast);
    let grey = vec3f(dot(contrasted, vec3f(1.0 / 3.0)));
    return linear_from_srgb(corrected(saturate(mix(grey, contrasted, adjustments.saturation))));
}
