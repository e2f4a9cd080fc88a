// A sensor's noise: normal, and apart for each pixel and channel (the model of EMVA 1288).
#import "gpu/library/noise.wgsl"
#import "render/post/develop.wgsl"

struct Grain {
    shot_variance: f32, // At an exposed light of 1.
    read_variance: f32,
    seed: u32,
}
var<uniform> grain: Grain;

// Two normal numbers (Box and Muller 1958).
fn normal_pair(bits: u32) -> vec2f {
    let angle = TAU * (to_unit(hash(bits)) - 0.5);
    return sqrt(max(-2.0 * log(1.0 - to_unit(bits)), 0.0)) * vec2f(cos(angle), sin(angle));
}

@hook fn with_grain(light: vec3f, pixel: vec2i) -> vec3f {
    let bits = hash(hash_cell(pixel, 0u) ^ grain.seed);
    let normal = vec3f(normal_pair(bits), normal_pair(hash(~bits)).x);
    let spread = sqrt(grain.shot_variance * max(light, vec3f(0.0)) + grain.read_variance);
    return max(light + spread * normal, vec3f(0.0));
}
