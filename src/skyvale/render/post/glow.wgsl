// Blending Godot's glow into the picture.

#import "render/post/develop.wgsl"
#import "render/post/tone.wgsl"

struct GlowBlend { intensity: f32 }

var<uniform> glow_blend: GlowBlend;
var glow_sum: texture_2d<f32>;
var scene_light: texture_2d<f32>;
var linear_clamp: sampler;

override GLOW_BLEND: u32 = 0;
const SCREEN = 1u;
const SOFT_LIGHT = 2u;
const REPLACE = 3u;
const MIX = 4u;

// The lightening half of the W3C's soft-light blend.
fn soft_light(base: vec3f, amount: vec3f) -> vec3f {
    let toe = ((16.0 * base - 12.0) * base + 4.0) * base;
    let lifted = select(sqrt(max(base, vec3f(0.0))), toe, base <= vec3f(0.25));
    return select(mix(base, lifted, saturate(amount)), base, base > vec3f(1.0));
}

@hook fn tone_mapped_with_glow(light: vec3f, pixel: vec2i) -> vec3f {
    let uv = (vec2f(pixel) + 0.5) / vec2f(textureDimensions(scene_light));
    let glow = glow_blend.intensity * textureSampleLevel(glow_sum, linear_clamp, uv, 0.0).rgb;
    var blended = light + glow;
    if GLOW_BLEND == SCREEN {
        blended = mix(light, vec3f(tone.white), saturate(glow / tone.white));
    } else if GLOW_BLEND == SOFT_LIGHT {
        return soft_light(tone_mapped(light), tone_mapped(glow));
    } else if GLOW_BLEND == REPLACE {
        blended = glow;
    } else if GLOW_BLEND == MIX {
        blended -= glow_blend.intensity * light;
    }
    return tone_mapped(blended);
}
