// The terrain's maps. A terrain and its surroundings lie side by side in one atlas, so that a
// look-up anywhere is one tap. Sample i of the atlas is at coordinate i. The maps of what lies on
// the ground are laid out likewise, and are finer where a terrain's own maps are.
#import "render/frame/water.wgsl"

const GROUND_LEVELS = 3;

struct Ground {
    bounds: array<vec4f, GROUND_LEVELS>,  // Least and greatest xz, finest level first.
    to_atlas: array<vec4f, GROUND_LEVELS>,  // xz × this.xy + this.zw
    to_maps: array<vec4f, GROUND_LEVELS>,
    rock: array<vec4f, GROUND_LEVELS>,  // Its albedo, and the snow line.
    dips: array<vec4f, GROUND_LEVELS>,  // Of the strata, in xy, and how plainly they show.
    texel: vec2f,  // 1 ÷ the atlas's size.
    map_texel: vec2f,
    lake: vec4f,  // Its centre's x and z, radius and level.
    sea_level: f32,
    lowest: f32,
    highest: f32,
}

var<uniform> ground: Ground;
var ground_heights: texture_2d<f32>;
var ground_relief: texture_2d<f32>;  // The normal's x and z, openness to the sky, and crowns.
var ground_covers: texture_2d<f32>;  // As `GroundCover`.
var ground_minerals: texture_2d<f32>;  // Rock, scree, snow, and streaks down the slope.
var ground_sands: texture_2d<f32>;  // Sand, wide bulges and small hollows; or one texel of nothing.
var ground_sampler: sampler;

struct AtlasPlace {
    at: vec2f,
    samples_a_metre: vec2f,
}

fn within_bounds(xz: vec2f, bounds: vec4f) -> bool {
    return all(xz >= bounds.xy) & all(xz <= bounds.zw);
}

fn is_over_land(xz: vec2f) -> bool {
    return within_bounds(xz, ground.bounds[0]) | within_bounds(xz, ground.bounds[1]) | within_bounds(xz, ground.bounds[2]);
}

// Of a value for each level, that of the finest level at a place.
fn of_level_at(xz: vec2f, inner: vec4f, middle: vec4f, outer: vec4f) -> vec4f {
    return select(select(outer, middle, within_bounds(xz, ground.bounds[1])), inner, within_bounds(xz, ground.bounds[0]));
}

// Beyond the land, the nearest place of its outermost level.
fn place_by(xz: vec2f, inner: vec4f, middle: vec4f, outer: vec4f) -> AtlasPlace {
    let inside = select(clamp(xz, ground.bounds[2].xy, ground.bounds[2].zw), xz, is_over_land(xz));
    let mapping = of_level_at(xz, inner, middle, outer);
    return AtlasPlace(inside * mapping.xy + mapping.zw, mapping.xy);
}

fn atlas_place(xz: vec2f) -> AtlasPlace {
    return place_by(xz, ground.to_atlas[0], ground.to_atlas[1], ground.to_atlas[2]);
}

fn cover_place(xz: vec2f) -> AtlasPlace {
    return place_by(xz, ground.to_maps[0], ground.to_maps[1], ground.to_maps[2]);
}

fn cover_uv(at: vec2f) -> vec2f {
    return (at + 0.5) * ground.map_texel;
}

struct Bedrock { color: vec3f, snow_line: f32, dip: vec2f, bedding: f32 }

fn bedrock_at(xz: vec2f) -> Bedrock {
    let rock = of_level_at(xz, ground.rock[0], ground.rock[1], ground.rock[2]);
    let strata = of_level_at(xz, ground.dips[0], ground.dips[1], ground.dips[2]);
    return Bedrock(rock.rgb, rock.w, strata.xy, strata.z);
}

// The heights at a cell's corners: (0, 0), (1, 0), (0, 1), (1, 1).
fn cell_corners(cell: vec2i) -> vec4f {
    return vec4f(
        textureLoad(ground_heights, cell, 0).x,
        textureLoad(ground_heights, cell + vec2i(1, 0), 0).x,
        textureLoad(ground_heights, cell + vec2i(0, 1), 0).x,
        textureLoad(ground_heights, cell + vec2i(1, 1), 0).x,
    );
}

fn atlas_height(at: vec2f) -> f32 {
    let corners = cell_corners(vec2i(at));
    let sides = mix(corners.xy, corners.zw, fract(at.y));
    return mix(sides.x, sides.y, fract(at.x));
}

// Of scree, about -1 to 1. Large stones roll farthest, and gather in tongues.
fn coarseness(minerals: vec4f, normal: vec3f) -> f32 {
    return 8.0 * (0.5 - minerals.w) + clamp(7.0 * (normal.y - 0.86), -0.7, 0.7);
}

fn relief_normal(relief: vec4f) -> vec3f {
    let xz = (relief.xy * 255.0 - 128.0) / 127.0;
    return normalize(vec3f(xz.x, sqrt(max(1.0 - dot(xz, xz), 0.01)), xz.y));
}

// Metres above the lake, above the terrain's own water, and above the sea. Without one, far above.
fn above_waters(position: vec3f) -> vec3f {
    let lake = select(-FAR, ground.lake.w, distance(position.xz, ground.lake.xy) < ground.lake.z);
    return position.y - vec3f(lake, fresh_level(position.xz).x, ground.sea_level);
}

fn above_any_water(position: vec3f) -> f32 {
    let above = above_waters(position);
    return min(min(above.x, above.y), above.z);
}
