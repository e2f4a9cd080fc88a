// Light that the lens scatters: each pixel gives up a share, and gets that share of the halo.
#import "render/post/develop.wgsl"

override WRAPS: bool = false;

struct Bloom { share: f32 }

var<uniform> bloom: Bloom;
var halo: texture_2d<f32>;
var linear_clamp: sampler;

@hook fn with_bloom(light: vec4f, pixel: vec2i) -> vec4f {
    let size = select(4u * textureDimensions(halo), textureDimensions(scene_light), vec2(WRAPS, false));
    let uv = (vec2f(pixel) + 0.5) / vec2f(size);
    return mix(light, textureSampleLevel(halo, linear_clamp, uv, 0.0), bloom.share);
}
