// Settling a thing in its place: its model, turn and lean, from its seed, neighbours and ground.
#import "render/frame/ground.wgsl"
#import "render/scatter/tree.wgsl"

var<uniform> planting: Planting;
var crowding_map: texture_2d<f32>;
var linear_clamp: sampler;

const MOST_LEAN = 0.075; // As a slope. Most stems lean by a third of it.

fn crowding_at(ground: vec2f) -> f32 {
    let uv = (ground - planting.origin) / planting.cell / vec2f(textureDimensions(crowding_map));
    return textureSampleLevel(crowding_map, linear_clamp, uv, 0.0).r;
}

// Of a `range` of models, the one that is nearest in height and in crowding, give or take some chance.
fn choose_model(range: vec2u, height: f32, crowding: f32, seed: u32) -> u32 {
    var best = range.x;
    var least = 1e30;
    for (var index = range.x; index < range.y; index++) {
        let model = &models.each[index];
        let misfit = abs(log(height / (*model).height)) + abs(crowding - (*model).crowding)
            + 0.8 * to_unit(hash(seed + (*model).seed));
        best = select(best, index, misfit < least);
        least = min(least, misfit);
    }
    return best;
}

// The texel of `traits` that `load_tree` reads.
fn traits_of(xz: vec2f, height: f32, range: vec2u, rank: f32, seed: u32) -> vec4u {
    let crowding = crowding_at(xz);
    let step = vec2f(0.75 * planting.cell, 0.0);
    let denser = vec2f(
        crowding_at(xz + step) - crowding_at(xz - step),
        crowding_at(xz + step.yx) - crowding_at(xz - step.yx),
    );
    // A tree keeps its lower branches if any side of it is open.
    let model = choose_model(range, height, saturate(crowding - 1.5 * length(denser)), seed);

    let chance = unpack4x8snorm(hash(seed));
    let ground = ground_normal(xz);
    let lies = has_flag(model, MODEL_LIES);
    let lean = select(MOST_LEAN * chance.xy * abs(chance.xy), ground.xz / max(ground.y, 0.5), lies);
    let turn = PI * chance.z;
    return vec4u(
        pack4x8snorm(vec4f(crowding, denser, chance.w)),
        pack4x8snorm(vec4f(ground * planting.has_terrain, rank)),
        pack4x8snorm(vec4f(lean, sin(turn), cos(turn))),
        model | (hash(seed + 77u) << 8u),
    );
}
