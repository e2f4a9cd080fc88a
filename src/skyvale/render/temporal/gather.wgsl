// Adds a frame's samples to the history of each pixel of the picture, which is carried along by their
// motion (after Karis 2014, and Yang, Liu and Salvi 2020).
#import "gpu/library/math.wgsl"
#import "render/frame/color.wgsl"
#import "render/frame/view.wgsl"

// The numbers here were fitted to converged pictures of pans, walks, wind, flying boxes and spokes.
const SHARP = 0.38; // Pixels: the deviation of the Gaussian that weighs a sample.
const SOFT = 0.6; // Samples: that of the one that stands in for a missing history.
const KEYS = -0.7; // Sharper than Catmull and Rom's -0.5, since every frame resamples the history.
const AT_REST = 16.0; // The most weight that a history has, in frames.
const ON_WATER = 1.0; // Ripples and reflections do not move with the surface.
const FILLED = vec2f(0.15, 0.15); // The stand-in's weight, and what a frame of history takes off it.

struct Gathering {
    jitter: vec2f, // Of the samples, from the centres of their own pixels.
    scale: vec2f, // Samples to a pixel of the picture.
    kept: f32, // The share of its weight that the history keeps: 0 if it starts here.
    moves: f32, // 0 while a run's first picture settles, as its history is of the same instant.
}

var<uniform> gathering: Gathering;
var sample_colors: texture_2d<f32>;
var sample_motions: texture_2d<f32>;
var sample_depths: texture_2d<f32>;
// As halves: the mean colour, the weight of its samples, the log2 of their depth, and their motion without the camera's turning.
var history: texture_2d<u32>;
var history_out: texture_storage_2d<rgba32uint, write>;
var gathered_out: texture_storage_2d<rgba16float, write>;
var gathered_depth_out: texture_storage_2d<r32float, write>;

// What the nine samples round a pixel say of it.
struct Samples {
    sum: vec4f, // Weighted by how well each lies within the pixel.
    weight: f32,
    blurred: vec4f,
    mean: vec4f, // This and the next three are of `to_tones`.
    deviation: vec4f,
    least: vec4f,
    most: vec4f,
    nearest: f32, // The least depth of all nine.
    closest: vec2i,
    front: vec2i, // The nearest to the camera, of those that touch the pixel.
}

// Luma, two chromas and alpha (YCoCg), in which a box round some colours holds few other hues.
fn to_tones(color: vec4f) -> vec4f {
    return vec4f(dot(color.rgb, vec3f(0.25, 0.5, 0.25)), 0.5 * (color.r - color.b), 0.5 * color.g - 0.25 * (color.r + color.b), color.a);
}

fn from_tones(tone: vec4f) -> vec4f {
    return vec4f(tone.x + tone.y - tone.z, tone.x + tone.z, tone.x - tone.y - tone.z, tone.w);
}

fn samples_round(pixel: vec2f) -> Samples {
    let place = pixel * gathering.scale - gathering.jitter - 0.5;
    let last = vec2i(textureDimensions(sample_colors)) - 1;
    var found = Samples();
    found.closest = clamp(vec2i(round(place)), vec2i(0), last);
    found.front = found.closest;
    found.least = vec4f(HALF_MAX);
    found.most = vec4f(-HALF_MAX);
    found.nearest = FAR;
    var front_depth = 2.0 * FAR;
    var squares = vec4f(0.0);
    var spread = 0.0;
    for (var index = 0; index < 9; index++) {
        let texel = clamp(found.closest + vec2i(index % 3, index / 3) - 1, vec2i(0), last);
        let color = textureLoad(sample_colors, texel, 0);
        let tone = to_tones(color);
        let offset = vec2f(texel) - place;
        let apart = offset / (SHARP * gathering.scale);
        let weight = exp(-0.5 * dot(apart, apart));
        let wide = exp(-0.5 * dot(offset, offset) / square(SOFT));
        found.sum += weight * color;
        found.weight += weight;
        found.blurred += wide * color;
        spread += wide;
        found.mean += tone / 9.0;
        found.least = min(found.least, tone);
        found.most = max(found.most, tone);
        squares += tone * tone / 9.0;
        let depth = abs(textureLoad(sample_depths, texel, 0).x);
        let is_front = (depth < front_depth) & (dot(offset, offset) < 1.5);
        found.front = select(found.front, texel, is_front);
        front_depth = select(front_depth, depth, is_front);
        found.nearest = min(found.nearest, depth);
    }
    found.blurred /= spread;
    found.deviation = sqrt(max(squares - found.mean * found.mean, vec4f(0.0)));
    return found;
}

// Keys's cubic (1981), for four texels.
fn cubic_weights(between: f32) -> vec4f {
    let x = abs(between - vec4f(-1.0, 0.0, 1.0, 2.0));
    let a = KEYS;
    return select(a * (((x - 5.0) * x + 8.0) * x - 4.0), ((a + 2.0) * x - (a + 3.0)) * x * x + 1.0, x <= vec4f(1.0));
}

fn history_texel(texel: vec2i) -> vec4u {
    return textureLoad(history, clamp(texel, vec2i(0), vec2i(view.size) - 1), 0);
}

fn color_of(words: vec4u) -> vec4f {
    return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn history_color(pixel: vec2f) -> vec4f {
    let corner = vec2i(floor(pixel - 0.5)) - 1;
    let across = cubic_weights(fract(pixel.x - 0.5));
    let down = cubic_weights(fract(pixel.y - 0.5));
    var rows: mat4x4f;
    for (var row = 0; row < 4; row++) {
        let first = corner + vec2i(0, row);
        rows[row] = mat4x4f(
            color_of(history_texel(first)), color_of(history_texel(first + vec2i(1, 0))),
            color_of(history_texel(first + vec2i(2, 0))), color_of(history_texel(first + vec2i(3, 0))),
        ) * across;
    }
    return rows * down;
}

// Resampling blurs a history that moves, and what sways changes its look.
fn longest_history(motion: vec4f) -> f32 {
    return AT_REST / (1.0 + 3.0 * sqrt(min(4.0 * length(motion.xy), 1.0)) + min(length(motion.zw), 2.0));
}

@compute @workgroup_size(8, 8)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2f(id.xy) + 0.5;
    let samples = samples_round(pixel);
    let motion = textureLoad(sample_motions, samples.front, 0) * gathering.moves;
    let depth = textureLoad(sample_depths, samples.closest, 0).x;
    let before = pixel - motion.xy;
    let words = history_texel(vec2i(floor(before)));
    let remembered = to_tones(history_color(before));

    // A history that the new samples contradict is pulled towards them, and counts for little.
    // Where they vary, nine of them say less about their true mean.
    let leeway = 0.35 * samples.deviation + min(0.3 * samples.mean.xxxw, 2.0 * samples.deviation + 0.01 * samples.mean.xxxw) + 1e-7;
    // At a hard edge it may be anything between the two sides.
    let is_edge = smoothstep(0.3, 0.6, length(samples.deviation.xyz) / (samples.mean.x + 1e-7));
    let low = mix(samples.mean - leeway, samples.least, is_edge);
    let high = mix(samples.mean + leeway, samples.most, is_edge);
    let fitted = clamp(remembered, low, high);
    let strays = distance(remembered.xyz, fitted.xyz) / length(leeway.xyz);
    // So does one of something that moved otherwise, which has uncovered this pixel.
    let slipped = distance(motion.zw, unpack2x16float(words.w));
    let kept = unpack2x16float(words.z);
    let was_hidden = smoothstep(0.04, 0.12, log2(samples.nearest) - kept.y);
    let is_inside = all(before > vec2f(0.0)) & all(before < view.size);
    let most = select(longest_history(motion), ON_WATER, depth < 0.0) * pow(gathering.scale.x * gathering.scale.y, 0.26);
    let weight = min(kept.x, most) * gathering.kept * f32(is_inside) / (1.0 + mix(0.44, 60.0, was_hidden) * square(slipped) + 7.7 * square(strays));

    let filler = max(FILLED.x - FILLED.y * weight, 1e-4);
    let color = (weight * max(from_tones(fitted), vec4f(0.0)) + samples.sum + filler * samples.blurred) / (weight + samples.weight + filler);
    let light = finite_color(color);
    if all(pixel < view.size) {
        let texel = vec4u(pack2x16float(light.rg), pack2x16float(light.ba), pack2x16float(vec2f(weight + samples.weight, log2(abs(depth)))), pack2x16float(motion.zw));
        textureStore(history_out, id.xy, texel);
        textureStore(gathered_out, id.xy, light);
        textureStore(gathered_depth_out, id.xy, vec4f(abs(depth)));
    }
}
