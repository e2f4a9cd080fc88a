// It falls as the fourth power of a cosine, which is 1 / (1 + tan²)².
#import "gpu/library/math.wgsl"

struct Falloff {
    centre: vec2f,
    rate: f32, // The squared tangent for a squared pixel.
}
var<uniform> falloff: Falloff;
var scene_light: texture_2d<f32>;
var dimmed_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn vignette(@builtin(global_invocation_id) id: vec3u) {
    let pixel = min(id.xy, textureDimensions(dimmed_out) - 1u);
    let offset = vec2f(pixel) + 0.5 - falloff.centre;
    let light = textureLoad(scene_light, pixel, 0);
    textureStore(dimmed_out, pixel, vec4f(light.rgb / square(1.0 + falloff.rate * dot(offset, offset)), light.a));
}
