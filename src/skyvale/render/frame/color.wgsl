// Colours in linear sRGB.
#import "gpu/library/math.wgsl"

fn srgb_from_linear(color: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(color, vec3f(0.0031308)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, 12.92 * color, color < vec3f(0.0031308));
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    let curved = pow((max(color, vec3f(0.04045)) + 0.055) / 1.055, vec3f(2.4));
    return select(curved, color / 12.92, color < vec3f(0.04045));
}

// These two read the bits, since a compiler may assume that no float is a NaN.
fn is_finite_color(color: vec4f) -> bool {
    return all((bitcast<vec4u>(color) & vec4u(0x7fffffffu)) < vec4u(0x7f800000u));
}

fn nan_channels(color: vec4f) -> vec4<bool> {
    return (bitcast<vec4u>(color) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u);
}

// A NaN becomes 0, and nothing passes `limit`.
fn finite_within(color: vec4f, limit: f32) -> vec4f {
    return clamp(select(color, vec4f(0.0), nan_channels(color)), vec4f(-limit), vec4f(limit));
}

fn finite_color(color: vec4f) -> vec4f {
    return finite_within(color, HALF_MAX);
}
