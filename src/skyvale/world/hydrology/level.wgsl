// One level of a terrain, and what was measured of it. Places count from the terrain's centre.
#import "gpu/library/math.wgsl"

const DRY = -1e9;  // The level of water where there is none.
const ROOMY = 4u;  // With this many samples to each measured one, a bed fits between those.

struct Level {
    bounds: vec4f,  // The least x and z, then the greatest.
    hidden: vec4f,  // The bounds of the level inside it.
    measured: vec4f,  // The bounds of the samples that stay, and of `known_lakes`.
    measured_cells: vec2f,  // Between those samples, along x and z.
    cells: vec2i,  // Of the coarse grid that water is routed over.
    sea_level: f32,
    seed: u32,
}

var<uniform> level: Level;
var ground: texture_2d<f32>;
var loose_sand: texture_2d<f32>;  // Over the level, where there is no rain.
var unmeasured: texture_2d<f32>;  // 1 in the holes among those samples.
var known_lakes: texture_2d<f32>;  // A lake's level, at the samples on it.

fn last_sample() -> vec2i {
    return vec2i(textureDimensions(ground)) - 1;
}

fn spacing() -> vec2f {
    return (level.bounds.zw - level.bounds.xy) / vec2f(last_sample());
}

fn sample_place(at: vec2i) -> vec2f {
    return level.bounds.xy + vec2f(at) * spacing();
}

// From 0 to 1 across the bounds.
fn share_of(bounds: vec4f, xz: vec2f) -> vec2f {
    return (xz - bounds.xy) / (bounds.zw - bounds.xy);
}

fn is_within(bounds: vec4f, xz: vec2f) -> bool {
    return all(xz >= bounds.xy) && all(xz <= bounds.zw);
}

// The coarse cell that a sample belongs to.
fn cell_of(at: vec2i) -> vec2i {
    return min(at * level.cells / last_sample(), level.cells - 1);
}

fn loose_sand_at(at: vec2i) -> f32 {
    return textureLoad(loose_sand, at * (vec2i(textureDimensions(loose_sand)) - 1) / last_sample(), 0).x;
}

fn known_lake_at(xz: vec2f) -> f32 {
    let last = vec2f(textureDimensions(known_lakes) - 1u);
    let nearest = vec2i(round(saturate(share_of(level.measured, xz)) * last));
    return select(DRY, textureLoad(known_lakes, nearest, 0).x, is_within(level.measured, xz));
}
