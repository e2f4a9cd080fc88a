// Ever smaller and softer copies of the frame, for bloom and for metering. Level 0 has a texel
// for 4 × 4 pixels. Every filter here sums to one, so each level holds the frame's energy.

#import "render/frame/color.wgsl"

var scene_light: texture_2d<f32>;
var finer: texture_2d<f32>;
var coarser: texture_2d<f32>;
var level_out: texture_storage_2d<rgba16float, write>;
var linear_clamp: sampler;

override WRAPS: bool = false; // Then every level spans the whole width, even if that is odd.

struct Merge { coarser_share: f32 }
var<uniform> merge: Merge;

// A pixel counts up to this many times the light that its neighbours confirm.
const FIREFLY_RATIO = 16.0;

// Four pixels of a row: their colours as columns, and their luminances.
struct Row {
    colors: mat4x4f,
    lights: vec4f,
}

fn light_at(pixel: vec2i) -> vec4f {
    let last = vec2i(textureDimensions(scene_light)) - 1;
    let light = textureLoad(scene_light, clamp(pixel, vec2i(0), last), 0);
    return select(vec4f(0.0), max(light, vec4f(0.0)), is_finite_color(light));
}

fn row_at(start: vec2i) -> Row {
    let colors = mat4x4f(
        light_at(start),
        light_at(start + vec2i(1, 0)),
        light_at(start + vec2i(2, 0)),
        light_at(start + vec2i(3, 0)),
    );
    let lights = vec4f(
        luminance(colors[0].rgb),
        luminance(colors[1].rgb),
        luminance(colors[2].rgb),
        luminance(colors[3].rgb),
    );
    return Row(colors, lights);
}

// A glint of one pixel comes and goes with the sampling, and its halo would blink. So a pixel
// needs a bright neighbour on each axis, which all of a sun or a bokeh disc has.
@compute @workgroup_size(8, 8)
fn quarter(@builtin(global_invocation_id) id: vec3u) {
    let texel = vec2i(min(id.xy, textureDimensions(level_out) - 1u));
    var above = row_at(4 * texel - vec2i(0, 1)).lights;
    var row = row_at(4 * texel);
    var sum = vec4f(0.0);
    for (var y = 0; y < 4; y++) {
        let start = 4 * texel + vec2i(0, y);
        let below = row_at(start + vec2i(0, 1));
        let left = vec4f(luminance(light_at(start - vec2i(1, 0)).rgb), row.lights.xyz);
        let right = vec4f(row.lights.yzw, luminance(light_at(start + vec2i(4, 0)).rgb));
        let confirmed = min(max(left, right), max(above, below.lights));
        let kept = saturate((FIREFLY_RATIO * confirmed + 1e-12) / (row.lights + 1e-12));
        sum += row.colors * kept;
        above = row.lights;
        row = below;
    }
    textureStore(level_out, texel, sum / 16.0);
}

// The mean of four bilinear taps, `spread` texels to each side of a `place` in `level_out`, in a
// level that has `scale` times as many texels.
fn four_taps(level: texture_2d<f32>, place: vec2f, scale: f32, spread: f32) -> vec4f {
    let size = vec2f(textureDimensions(level));
    let middle = vec2f(select(scale * place.x, place.x * size.x / f32(textureDimensions(level_out).x), WRAPS), scale * place.y);
    let low = (middle - spread) / size;
    let high = (middle + spread) / size;
    return 0.25 * (textureSampleLevel(level, linear_clamp, low, 0.0)
        + textureSampleLevel(level, linear_clamp, vec2f(high.x, low.y), 0.0)
        + textureSampleLevel(level, linear_clamp, vec2f(low.x, high.y), 0.0)
        + textureSampleLevel(level, linear_clamp, high, 0.0));
}

// The binomial filter 1 3 3 1.
@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    let texel = min(id.xy, textureDimensions(level_out) - 1u);
    textureStore(level_out, texel, four_taps(finer, vec2f(texel) + 0.5, 2.0, 0.75));
}

// A level, softened, with the sum of all coarser ones.
@compute @workgroup_size(8, 8)
fn merge_levels(@builtin(global_invocation_id) id: vec3u) {
    let texel = min(id.xy, textureDimensions(level_out) - 1u);
    let place = vec2f(texel) + 0.5;
    let wide = four_taps(coarser, place, 0.5, 0.5);
    textureStore(level_out, texel, mix(four_taps(finer, place, 1.0, 0.5), wide, merge.coarser_share));
}
