// Fills the atlas from a terrain's grids, and works out what lies on the ground.
#import "gpu/library/relief_noise.wgsl"
#import "render/frame/given_trees.wgsl"
#import "render/terrain/ceilings.wgsl"
#import "render/terrain/rills.wgsl"

// The part of the atlas that holds one level, margin included.
struct Plot {
    corner: vec2i,
    size: vec2i,
    to_atlas: vec4f,
    bounds: vec4f,
    snow_line: f32,
    tier: u32,  // Of the ceilings or the crown sums that are worked on.
}

// The steepest slope that holds soil, low down and at the snow line; and metres below that line.
struct Soil { steepest: vec2f, thins: f32, ends: f32 }

// The least and greatest xz of the square beyond which trees are made by tile.
struct Planted { square: vec4f }

@varied override FINER_MAPS: bool = false;  // Than the heights.
@varied override SHAPES: bool = false;  // Whether `ground_sands` is wanted.
@varied override DRYING_TINTS: u32 = 0u;  // The first layers, among which some change the grass's dryness.

var<uniform> plot: Plot;
var<uniform> map_plot: Plot;  // The same level's, in the maps.
var<uniform> turf: Soil;
var<uniform> planted: Planted;
var given_heights: texture_2d<f32>;
var given_canopy: texture_2d<f32>;
var given_scree: texture_2d<f32>;
var given_wetness: texture_2d<f32>;
var given_sand: texture_2d<f32>;
var given_snow: texture_2d<f32>;
var horizons: texture_2d<f32>;  // Openness and wide bulge, at half the atlas's resolution.
var finer: texture_2d<f32>;
var<storage> crowns: array<vec2f>;  // Each species' radius for a height of 1, and the light it stops.
var<storage, read_write> crown_sums: array<atomic<u32>>;
var new_heights: texture_storage_2d<r32float, write>;
var new_ceilings: texture_storage_2d<r32float, read_write>;
var new_map: texture_storage_2d<rgba8unorm, write>;
var new_covers: texture_storage_2d<rgba8unorm, write>;
var new_minerals: texture_storage_2d<rgba8unorm, write>;
var new_sands: texture_storage_2d<rgba8unorm, write>;

fn plot_place(at: vec2f) -> vec2f {
    return (at - plot.to_atlas.zw) / plot.to_atlas.xy;
}

fn in_plot(at: vec2i) -> vec2i {
    return clamp(at, plot.corner, plot.corner + plot.size - 1);
}

fn plot_height(at: vec2i) -> f32 {
    return textureLoad(ground_heights, in_plot(at), 0).x;
}

@compute @workgroup_size(8, 8)
fn place_heights(@builtin(global_invocation_id) id: vec3u) {
    let at = plot.corner + vec2i(id.xy);
    let first = vec2i(round(plot.bounds.xy * plot.to_atlas.xy + plot.to_atlas.zw));
    let given = clamp(at - first, vec2i(0), vec2i(textureDimensions(given_heights)) - 1);
    textureStore(new_heights, at, textureLoad(given_heights, given, 0));
}

@compute @workgroup_size(8, 8)
fn first_ceilings(@builtin(global_invocation_id) id: vec3u) {
    var ceiling = -1e30;
    for (var i = 0; i < 9; i++) {
        ceiling = max(ceiling, plot_height(2 * vec2i(id.xy) + vec2i(i % 3, i / 3)));
    }
    textureStore(new_ceilings, id.xy, vec4f(ceiling));
}

@compute @workgroup_size(8, 8)
fn next_ceilings(@builtin(global_invocation_id) id: vec3u) {
    var ceiling = -1e30;
    for (var i = 0; i < 4; i++) {
        let block = 2 * vec2i(id.xy) + vec2i(i % 2, i / 2);
        ceiling = max(ceiling, textureLoad(new_ceilings, ceiling_texel(block, plot.tier - 1u)).x);
    }
    let blocks = (textureDimensions(new_ceilings) * vec2u(1u, 2u)) >> vec2u(plot.tier);
    if all(id.xy < blocks) {
        textureStore(new_ceilings, ceiling_texel(vec2i(id.xy), plot.tier), vec4f(ceiling));
    }
}

fn height_near(at: vec2f) -> f32 {
    if FINER_MAPS {
        return atlas_height(clamp(at, vec2f(plot.corner), vec2f(plot.corner + plot.size) - 1.001));
    }
    return plot_height(vec2i(at));
}

fn plot_gradient(at: vec2f) -> vec2f {
    let x = height_near(at + vec2f(1.0, 0.0)) - height_near(at - vec2f(1.0, 0.0));
    let z = height_near(at + vec2f(0.0, 1.0)) - height_near(at - vec2f(0.0, 1.0));
    return 0.5 * vec2f(x, z) * plot.to_atlas.xy;
}

fn sine_of_slope(slope: f32) -> f32 {
    return slope * inverseSqrt(1.0 + slope * slope);
}

// In eight directions, how much sky the horizon hides that the ground's own tilt does not.
@compute @workgroup_size(8, 8)
fn find_horizons(@builtin(global_invocation_id) id: vec3u) {
    let at = plot.corner + 2 * vec2i(id.xy);
    let xz = plot_place(vec2f(at));
    let height = plot_height(at);
    let gradient = plot_gradient(vec2f(at));
    var hidden = 0.0;
    var bulge = 0.0;
    for (var i = 0; i < 8; i++) {
        let way = vec2i(round(vec2f(cos(0.7854 * f32(i)), sin(0.7854 * f32(i)))));
        let stride = vec2f(way) / plot.to_atlas.xy;
        let tilt = dot(gradient, normalize(stride));
        var horizon = max(tilt, 0.0);
        var reach = 2.0;
        for (var j = 0; j < 6; j++) {
            let there = vec2i(atlas_place(xz + reach * stride).at + 0.5);
            let slope = (textureLoad(ground_heights, there, 0).x - height) / (reach * length(stride));
            horizon = max(horizon, slope);
            bulge -= select(0.0, slope, (j == 1) | (j == 2));
            reach *= 3.0;
        }
        let band = sine_of_slope(horizon) - sine_of_slope(max(tilt, 0.0));
        hidden += band * (0.45 + 0.9 * sine_of_slope(horizon));
    }
    textureStore(new_map, at / 2, vec4f(1.0 - hidden / 8.0, 0.5 + bulge / 16.0, 0.0, 0.0));
}

const SWELL_SAMPLES = 3.0;  // Over which ground counts as a small hollow.
const GULLY_SAMPLES = 330.0;  // These two are across the tile of rills.
const STREAK_SAMPLES = 77.0;
const CROWN_UNIT = 1024.0;
const FAR_CROWNS = 0.72; // The share of the light that the crowns of a closed forest stop.

fn crown_grid() -> vec2i {
    return vec2i(round(1.0 / ground.map_texel)) >> vec2u(map_plot.tier);
}

fn crown_index(at: vec2i) -> u32 {
    return min(u32(at.y * crown_grid().x + at.x), arrayLength(&crown_sums) - 1u);
}

// A crown smaller than a cell is spread over the cell, and thinned to match.
@compute @workgroup_size(64)
fn spread_crowns(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * 65536u + id.x;
    let tree = given_tree(index);
    let crown = crowns[tree.species];
    let place = cover_place(tree.foot.xz);
    let middle = place.at / f32(1u << map_plot.tier);
    let size = crown.x * tree.height * place.samples_a_metre / f32(1u << map_plot.tier);
    let radius = clamp(size, vec2f(1.2), vec2f(100.0));
    let stands = (index < given_count.trees) & is_over_land(tree.foot.xz);
    let weight = select(0.0, crown.y * min(size.x * size.y / (radius.x * radius.y), 1.0), stands);
    let first = max(vec2i(ceil(middle - radius)), vec2i(0));
    let last = min(vec2i(middle + radius), crown_grid() - 1);
    for (var z = first.y; z <= last.y; z++) {
        for (var x = first.x; x <= last.x; x++) {
            let offset = (vec2f(vec2i(x, z)) - middle) / radius;
            atomicAdd(&crown_sums[crown_index(vec2i(x, z))], u32(CROWN_UNIT * weight * saturate(1.0 - dot(offset, offset))));
        }
    }
}

fn given_share(map: texture_2d<f32>, xz: vec2f) -> f32 {
    let size = vec2f(textureDimensions(map));
    let across = (xz - plot.bounds.xy) / (plot.bounds.zw - plot.bounds.xy);
    return textureSampleLevel(map, ground_sampler, (across * (size - 1.0) + 0.5) / size, 0.0).x;
}

// Up to 1 where a hard bed comes to the surface, and a little below 0 on the benches between.
fn outcrop_at(position: vec3f, sample_metres: f32, mottles: vec4f) -> f32 {
    let strata = bedrock_at(position.xz);
    let level = (position.y - dot(strata.dip, position.xz)) / sample_metres + 5.0 * mottles.z;
    let hardness = value_noise(vec2f(level / 1.6, (position.x + position.z) / (70.0 * sample_metres)), 11u) - 0.5;
    let exposed = mix(0.6, 1.3, strata.bedding) * hardness + 2.2 * mottles.y + 0.6 * mottles.w;
    return layers.outcrops * (smoothstep(0.2, 0.7, exposed) - 0.08);
}

@compute @workgroup_size(8, 8)
fn survey(@builtin(global_invocation_id) id: vec3u) {
    let texel = map_plot.corner + vec2i(id.xy);
    let xz = (vec2f(texel) - map_plot.to_atlas.zw) / map_plot.to_atlas.xy;
    let at = select(vec2f(plot.corner + vec2i(id.xy)), xz * plot.to_atlas.xy + plot.to_atlas.zw, FINER_MAPS);
    let height = height_near(at);
    let gradient = plot_gradient(at);
    let slope = length(gradient);
    let sand = given_share(given_sand, xz);
    let swell = SWELL_SAMPLES;
    let sides = vec4f(height_near(at - vec2f(swell, 0.0)), height_near(at - vec2f(0.0, swell)), height_near(at + vec2f(swell, 0.0)), height_near(at + vec2f(0.0, swell)));
    let sample_metres = 1.0 / plot.to_atlas.x;
    let mottles = textureSampleLevel(mottle_tile, linear_repeat, xz / (610.0 * sample_metres), 0.0) - 0.5;
    let talus = given_share(given_scree, xz); // Sliding stones fill gullies and bury ledges.
    let cut = rill_depth(sine_of_slope(slope), sand) * (1.0 - 0.6 * talus) * saturate(0.75 + 3.0 * mottles.x);
    let gullies = rills_at(xz, sides.xy - sides.zw, GULLY_SAMPLES * sample_metres, sample_metres, cut);
    let crop = outcrop_at(vec3f(xz.x, height, xz.y), sample_metres, mottles) * smoothstep(0.12, 0.45, slope) * (1.0 - max(sand, talus));
    let carved = gradient * (1.0 + 0.7 * crop) + 0.4 * sqrt(max(slope, 1.0)) * gullies.slope;
    let normal = normalize(vec3f(-carved.x, 1.0, -carved.y));
    let horizon = textureSampleLevel(horizons, ground_sampler, (at + 1.0) * ground.texel, 0.0);
    let bulge = 2.0 * horizon.y - 1.0;
    let around = height_near(at + 1.0) + height_near(at - 1.0) + height_near(at + vec2f(1.0, -1.0)) + height_near(at - vec2f(1.0, -1.0));
    let edge = (height - 0.25 * around) * plot.to_atlas.x;
    let patches = gradient_noise(xz / 210.0, 1u) + 0.5 * gradient_noise(xz.yx / 67.0, 2u);
    let sum = atomicLoad(&crown_sums[crown_index(texel >> vec2u(map_plot.tier))]);
    let crowned = 1.0 - exp(-f32(sum) / CROWN_UNIT);
    let canopy = max(given_share(given_canopy, xz), crowned);
    // No list holds the crowns of far trees, so they follow the canopy that sets them there.
    let overhead = max(crowned, select(FAR_CROWNS * smoothstep(0.15, 0.95, canopy), 0.0, within_bounds(xz, planted.square)));
    let watered = given_share(given_wetness, xz);
    // Stones and meltwater leave streaks down the fall line.
    let streaks = -0.9 * rills_at(xz, gradient, STREAK_SAMPLES / map_plot.to_atlas.x, 0.8 / map_plot.to_atlas.x, 1.0).rib;
    // Water seeps down the fall line, and along every small hollow.
    let hollow = clamp(30.0 * (dot(sides, vec4f(0.25)) - height) * plot.to_atlas.x / swell, -1.0, 1.0) - 1.5 * streaks * saturate(6.0 * slope) - 1.4 * gullies.rib;
    let wetness = max(watered, min(watered - 2.0 * bulge + 0.4 * smoothstep(0.4, 1.1, hollow), 0.8));

    // North is -Z: slopes that face it keep their snow, and lose their turf sooner.
    let above_snow = height - plot.snow_line - 130.0 * normal.z + 60.0 * patches;
    let harsh = smoothstep(-turf.thins, 50.0, above_snow);
    let steepest_soil = mix(turf.steepest.x, turf.steepest.y, harsh) + 0.3 * canopy;
    // Steep gullies are stripped to their stones.
    let chutes = smoothstep(0.45, 1.0, -gullies.rib * smoothstep(0.35, 0.8, slope / steepest_soil + 0.3 * harsh + mottles.z)) * (1.0 - canopy) * ramp(1.5, 1.1, slope);
    let loose = max(talus * (1.0 + 0.5 * streaks - 0.4 * gullies.rib), 0.8 * chutes);
    let cliff = 0.5 + 1.6 * (slope + 0.6 * edge + 0.3 * bulge + 0.08 * gullies.rib - steepest_soil);
    // An outcrop is never whole: soil lies between its crags.
    let rock = saturate(max(cliff, min(cliff + 1.5 * crop * steepest_soil, 0.42 + 0.15 * crop)) - 0.7 * loose);
    let scree = max(loose, smoothstep(-turf.ends, 50.0, above_snow - 500.0 * bulge + 150.0 * streaks));
    let sheltered = 0.9 * (0.9 - horizon.x) - 0.8 * bulge - 0.2 * edge + 0.05 * streaks - 0.08 * gullies.rib - 0.15 * crop;
    let lies = min(above_snow / 1100.0, 0.2) + sheltered - 0.5 * max(slope - 0.75, 0.0) + 0.2 * loose + 0.16 * gradient_noise(xz / 130.0, 4u);
    let mapped_snow = pow(given_share(given_snow, xz) + 1e-6, exp2(-streaks)) * (1.0 - 0.6 * rock);
    let snow = select(saturate(0.58 + lies) * smoothstep(-650.0, -400.0, above_snow), mapped_snow, textureDimensions(given_snow).x > 1u);
    let bare = max(max(smoothstep(0.3, 0.6, rock), smoothstep(0.25, 0.6, scree)), smoothstep(0.4, 0.5, snow));
    let meadow = (1.0 - bare) * smoothstep(0.25, 0.7, min(above_waters(vec3f(xz.x, height, xz.y)).x, height - ground.sea_level - 1.2));
    var dryness = 0.28 + 0.24 * harsh + clamp(1.2 * bulge, -0.1, 0.1) + 0.1 * normal.z + 0.07 * patches
        - 0.07 * hollow - 0.12 * wetness + 0.2 * max(crop, 0.0);
    let site = site_at(vec3f(xz.x, height, xz.y), normal, vec4f(meadow, canopy, 0.0, wetness), scree, sand);
    for (var index = 0u; index < DRYING_TINTS; index++) {
        dryness += layers.each[index].dryness * layer_share(layers.each[index], site, 4.0 * mottles.w - 0.5 * hollow, 0.0);
    }
    if SHAPES {
        textureStore(new_sands, texel, vec4f(sand, 0.5 + 2.0 * bulge, 0.5 + 0.25 * hollow, 0.0));
    }

    textureStore(new_map, texel, vec4f((normal.xz * 127.0 + 128.0) / 255.0, horizon.x * saturate(1.0 + 0.6 * edge + 0.25 * gullies.rib), overhead));
    textureStore(new_covers, texel, vec4f(meadow, canopy, dryness, wetness));
    textureStore(new_minerals, texel, vec4f(rock, scree, snow, 0.5 + 0.5 * streaks - 0.2 * gullies.rib));
}

@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(new_map);
    if all(id.xy < size) {
        textureStore(new_map, id.xy, textureSampleLevel(finer, ground_sampler, (vec2f(id.xy) + 0.5) / vec2f(size), 0.0));
    }
}
