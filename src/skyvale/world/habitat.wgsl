// How well a place suits a plant or a layer of ground. The scatter and the ground's shading share it.
#import "world/fields.wgsl"

@varied override LIES: bool = true; // Whether any habitat has a band of sand, sun or fields.

// What a habitat judges by.
struct Site {
    xz: vec2f,
    elevation: f32,
    above_snow_line: f32,
    above_water: f32,
    upright: f32, // The normal's y.
    wetness: f32,
    canopy: f32,
    scree: f32,
    sand: f32,
    south: f32, // The normal's z.
    field: Field,
}

// Twelve bands, each of which rises from its `starts` and falls to its `ends` at so much a unit.
struct Habitat {
    starts: array<vec4f, 3>,
    rises: array<vec4f, 3>,
    ends: array<vec4f, 3>,
    falls: array<vec4f, 3>,
    patches_a_metre: f32,
    slope_lift: f32,
    seed: u32,
    patch_share: f32, // Of the ground, that its band of patches takes.
}

// A pattern with features `1 / per_metre` across, about 0 and with a standard deviation of 1.
fn patch_pattern(xz: vec2f, per_metre: f32, seed: u32) -> f32 {
    let p = mat2x2f(0.8, 0.6, -0.6, 0.8) * xz * per_metre;
    return 4.2 * (value_noise(p, seed) + 0.5 * value_noise(2.3 * p.yx, seed + 1u) - 0.75);
}

// Such a pattern, spread evenly from 0 to 1: the logistic fit of the normal distribution.
fn evened(pattern: f32) -> f32 {
    return 1.0 / (1.0 + exp(-1.6 * pattern));
}

fn within_bands(habitat: Habitat, group: u32, values: vec4f) -> vec4f {
    let risen = (values - habitat.starts[group]) * habitat.rises[group];
    let t = saturate(min(risen, (habitat.ends[group] - values) * habitat.falls[group]));
    return t * t * (3.0 - 2.0 * t);
}

// From 0 to 1: x by all but its patches, and y by those. `fray` is added to their pattern.
fn suitability(habitat: Habitat, site: Site, fray: f32) -> vec2f {
    let harshness = site.above_snow_line + habitat.slope_lift * (1.0 - site.upright);
    let patches = evened(patch_pattern(site.xz, habitat.patches_a_metre, habitat.seed) + fray);
    var land = within_bands(habitat, 0u, vec4f(site.elevation, harshness, site.above_water, -site.upright));
    let cover = within_bands(habitat, 1u, vec4f(site.wetness, site.canopy, site.scree, patches));
    if LIES {
        land *= within_bands(habitat, 2u, vec4f(site.sand, site.south, site.field.luck, site.field.border));
    }
    return vec2f(land.x * land.y * land.z * land.w * cover.x * cover.y * cover.z, cover.w);
}
