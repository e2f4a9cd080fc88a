// Gullies and rills that are too small for the heights. A tile of them is laid down the fall line.
#import "render/terrain/layers.wgsl"

const RILL_HEADINGS = 14.0; // It is laid in the nearest two of so many directions.

var rill_tile: texture_2d<f32>;

// `slope` is along x and z, and up to about 1. `rib` runs from about -1 in a bed to 0.5 between two.
struct Rills { slope: vec2f, rib: f32 }

fn rills_along(heading: f32, xz: vec2f, metres: f32, mip: f32) -> vec3f {
    let down = vec2f(sin(heading), cos(heading));
    let axes = mat2x2f(vec2f(down.y, -down.x), down);
    let tap = textureSampleLevel(rill_tile, linear_repeat, xz * axes / metres, brilinear(mip)) - 0.5;
    return vec3f(axes * tap.xy * 4.0, 3.5 * tap.w);
}

// The tile is `metres` wide, with nine gullies across it. `fall` points down the slope.
fn rills_at(xz: vec2f, fall: vec2f, metres: f32, blur: f32, depth: f32) -> Rills {
    let turn = atan2(fall.x, fall.y + 1e-6) * (RILL_HEADINGS / TAU);
    let mip = log2(blur * f32(textureDimensions(rill_tile).x) / metres);
    let first = rills_along(floor(turn) * (TAU / RILL_HEADINGS), xz, metres, mip);
    let second = rills_along((floor(turn) + 1.0) * (TAU / RILL_HEADINGS), xz, metres, mip);
    let share = smooth_ramp(0.2, 0.8, fract(turn));
    let both = mix(first, second, share) * depth * inverseSqrt(square(share) + square(1.0 - share));
    return Rills(both.xy, both.z);
}

// Water cuts deeper as a slope steepens. `sine` is that of the slope.
fn rill_depth(sine: f32, sand: f32) -> f32 {
    return layers.gullies * ramp(0.04, 0.45, sine) * (1.0 - sand);
}
