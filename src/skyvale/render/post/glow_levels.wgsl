// The blurs of Godot's glow, as its Forward+ renderer makes them. Each level is a Gaussian of the
// one before at half its size; the first keeps only what is bright.

#import "render/post/develop.wgsl"

struct GlowSettings {
    strength: f32,
    bloom: f32,
    threshold: f32,
    knee: f32,
    cap: f32,
}

struct GlowLevel { weight: f32, earlier_weight: f32 }

var<uniform> glow: GlowSettings;
var<uniform> glow_level: GlowLevel;
var blur_in: texture_2d<f32>;
var earlier_sum: texture_2d<f32>;
var blur_out: texture_storage_2d<rgba16float, write>;
var linear_clamp: sampler;

override FIRST: bool = false;

// Nine taps of a Gaussian whose deviation is about two texels.
fn gaussian(offset: i32) -> f32 {
    return select(vec4f(0.2024, 0.1790, 0.1240, 0.0672)[abs(offset) & 3], 0.0285, abs(offset) == 4);
}

// The first level is blurred with highlights compressed by this measure, against fireflies.
fn loudness(color: vec3f) -> f32 {
    return dot(color, vec3f(0.299, 0.587, 0.114)) / max(glow.cap, 6.0);
}

fn blur_tap(uv: vec2f) -> vec4f {
    return textureSampleLevel(blur_in, linear_clamp, uv, 0.0);
}

// Alpha sums the compressions, which undoes them without subtracting nearly equal half floats.
@compute @workgroup_size(8, 8)
fn blur_rows(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(textureDimensions(blur_out));
    let texel = min(vec2f(id.xy), size - 1.0);
    var sum = vec4f(0.0);
    for (var offset = -4; offset <= 4; offset++) {
        let tap = blur_tap((texel + vec2f(f32(offset) + 0.5, 0.5)) / size);
        let color = select(vec3f(0.0), max(tap.rgb, vec3f(0.0)), is_finite_color(tap));
        sum += gaussian(offset) * vec4f(color, 1.0) / (1.0 + select(0.0, loudness(color), FIRST));
    }
    textureStore(blur_out, vec2u(texel), sum);
}

@compute @workgroup_size(8, 8)
fn blur_columns(@builtin(global_invocation_id) id: vec3u) {
    let last = vec2i(textureDimensions(blur_out)) - 1;
    let texel = min(vec2i(id.xy), last);
    var sum = vec4f(0.0);
    for (var offset = -4; offset <= 4; offset++) {
        sum += gaussian(offset) * textureLoad(blur_in, vec2i(texel.x, clamp(texel.y + offset, 0, last.y)), 0);
    }
    var color = glow.strength * sum.rgb / sum.a;
    if FIRST {
        color = exposed(color);
        let over = saturate((max(color.r, max(color.g, color.b)) - glow.threshold) / max(glow.knee, 1e-6));
        color = min(color * max(smoothstep(0.0, 1.0, over), glow.bloom), vec3f(glow.cap));
    }
    textureStore(blur_out, texel, finite_color(vec4f(color, 1.0)));
}

// A cubic B-spline from four bilinear taps (Sigg and Hadwiger 2005, GPU Gems 2, chapter 20).
fn spline_tap(uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(blur_in));
    let place = uv * size - 0.5;
    let t = fract(place);
    let s = 1.0 - t;
    let later = (t * t * t + 4.0 - 6.0 * s * s + 3.0 * s * s * s) / 6.0;
    let low = (floor(place) + 0.5 - s * s * s / (6.0 - 6.0 * later)) / size;
    let high = (floor(place) + 1.5 + t * t * t / (6.0 * later)) / size;
    let upper = mix(blur_tap(low), blur_tap(vec2f(high.x, low.y)), later.x);
    let lower = mix(blur_tap(vec2f(low.x, high.y)), blur_tap(high), later.x);
    return mix(upper, lower, later.y);
}

// The levels are summed at the first one's size.
@compute @workgroup_size(8, 8)
fn add_level(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(blur_out);
    let texel = min(id.xy, size - 1u);
    let earlier = glow_level.earlier_weight * textureLoad(earlier_sum, texel, 0);
    let level = glow_level.weight * spline_tap((vec2f(texel) + 0.5) / vec2f(size));
    textureStore(blur_out, texel, finite_color(earlier + level));
}
