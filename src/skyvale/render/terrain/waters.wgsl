// Makes the maps of fresh_water.wgsl and shore.wgsl.
#import "render/terrain/fresh_water.wgsl"
#import "render/terrain/shore.wgsl"
#import "render/terrain/survey.wgsl"
#import "world/bilinear.wgsl"

var given_water: texture_2d<f32>;
var new_levels: texture_storage_2d<r32float, write>;
var new_shore: texture_storage_2d<rgba16float, write>;

// Within the level, so that its margin repeats its edge.
fn texel_place(id: vec3u) -> vec2f {
    return clamp(plot_place(vec2f(plot.corner + vec2i(id.xy))), plot.bounds.xy, plot.bounds.zw);
}

@compute @workgroup_size(8, 8)
fn place_water(@builtin(global_invocation_id) id: vec3u) {
    let across = (texel_place(id) - plot.bounds.xy) / (plot.bounds.zw - plot.bounds.xy);
    textureStore(new_levels, plot.corner + vec2i(id.xy), bilinear_across(given_water, across));
}

const STILL_FALL = 2e-5; // Less is the rounding of a lake's level.
const BED_ROUGHNESS = 0.04; // Manning's n of a natural channel.

// Of the rises to either side, their mean; or the lesser, where one side drops away under a bank.
fn rise_along(at: vec2i, step: vec2i, level: f32) -> f32 {
    let before = level - textureLoad(water_levels, in_plot(at - step), 0).x;
    let after = textureLoad(water_levels, in_plot(at + step), 0).x - level;
    let lesser = select(before, after, abs(after) < abs(before));
    return clamp(0.5 * (before + after), -2.0 * abs(lesser), 2.0 * abs(lesser));
}

@compute @workgroup_size(8, 8)
fn find_currents(@builtin(global_invocation_id) id: vec3u) {
    let at = plot.corner + vec2i(id.xy);
    let level = textureLoad(water_levels, at, 0).x;
    let depth = level - ground_height(texel_place(id));
    let rise = vec2f(rise_along(at, vec2i(1, 0), level), rise_along(at, vec2i(0, 1), level)) * plot.to_atlas.xy;
    let fall = length(rise);
    let runs = depth > 0.0 && fall > STILL_FALL;
    // Manning's formula, held to the speeds at which a pattern still reads as flowing.
    let speed = clamp(pow(clamp(depth, 0.15, 3.0), 0.667) * sqrt(fall) / BED_ROUGHNESS, 0.3, 0.7 * FASTEST_CURRENT);
    let velocity = select(vec2f(0.0), -rise * speed / max(fall, STILL_FALL), runs);
    let coded = (velocity * (127.0 / FASTEST_CURRENT) + 128.0) / 255.0;
    textureStore(new_map, at, vec4f(coded, sqrt(fall) * f32(runs), f32(depth > 0.0)));
}

// Seconds a metre, of a long wave.
fn slowness(depth: f32) -> f32 {
    return inverseSqrt(9.81 * clamp(depth, 0.5, 6.0));
}

// Times are known only next to the land.
@compute @workgroup_size(8, 8)
fn start_shore(@builtin(global_invocation_id) id: vec3u) {
    let xz = texel_place(id);
    let cell = 1.0 / plot.to_atlas.x;
    let depth = ground.sea_level - ground_height(xz);
    let rise = vec2f(ground_height(xz + vec2f(0.5 * cell, 0.0)), ground_height(xz + vec2f(0.0, 0.5 * cell))) + depth - ground.sea_level;
    let slope = max(length(rise) / (0.5 * cell), 1e-4);
    let out = max(depth, 0.0) / slope;
    let seconds = select(SHORE_SECONDS, min(out * slowness(depth), SHORE_SECONDS), out < cell);
    let rocky = ramp(0.15, 0.5, slope) * f32(abs(depth) < slope * cell);
    textureStore(new_shore, plot.corner + vec2i(id.xy), vec4f(seconds, f32(depth > 0.0), clamp(depth, -4.0, SHORE_DEEPEST), rocky));
}

struct Spread { metres: f32, blur: f32 }
var<uniform> spread: Spread;

const WHITE_WATER_M = 45.0; // From a cliff to where it no longer counts.

// A step of a jump flood, from a ring of places round each texel.
@compute @workgroup_size(8, 8)
fn spread_shore(@builtin(global_invocation_id) id: vec3u) {
    let at = plot.corner + vec2i(id.xy);
    let xz = texel_place(id);
    let own = textureLoad(shore_map, at, 0);
    var nearest = own;
    var sum = own;
    let turn = mat2x2f(0.7071, 0.7071, -0.7071, 0.7071);
    var offset = spread.metres * vec2f(cos(spread.metres), sin(spread.metres));
    for (var i = 0; i < 8; i++) {
        let there = shore_tap(xz + offset);
        nearest.x = min(nearest.x, there.x + spread.metres * slowness(0.5 * (own.z + max(there.z, 0.0))));
        nearest.w = max(nearest.w, there.w - spread.metres / WHITE_WATER_M);
        sum += there;
        offset = turn * offset;
    }
    let spread_out = mix(nearest, sum / 9.0, spread.blur);
    textureStore(new_shore, at, vec4f(spread_out.x, sum.y / 9.0, own.z, spread_out.w));
}
