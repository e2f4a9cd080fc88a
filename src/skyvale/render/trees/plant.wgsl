// Planting: each tree's model, turn and lean, from its seed, its neighbours and the ground.
#import "render/common/ground.wgsl"
#import "render/trees/tree.wgsl"

struct Planting { origin: vec2f, cell: f32, count: u32, has_terrain: f32 }

var<uniform> planting: Planting;
var<storage, read> given: array<vec2u>; // Species and, from bit 16, rank; seed.
var crowding_map: texture_2d<f32>;
var linear_clamp: sampler;
var traits_out: texture_storage_2d<rgba32uint, write>;

const MOST_LEAN = 0.035; // As a slope.

fn crowding_at(ground: vec2f) -> f32 {
    let uv = (ground - planting.origin) / planting.cell / vec2f(textureDimensions(crowding_map));
    return textureSampleLevel(crowding_map, linear_clamp, uv, 0.0).r;
}

// The species' model that is nearest in height and in crowding, give or take some chance.
fn choose_model(species: u32, height: f32, crowding: f32, seed: u32) -> u32 {
    var best = 0u;
    var least = 1e30;
    for (var index = 0u; index < u32(MOST_MODELS); index++) {
        let model = &models.each[index];
        let misfit = abs(log(height / max((*model).height, 1e-3))) + 1.0 * abs(crowding - (*model).crowding)
            + 0.7 * to_unit(hash(seed + index));
        if (*model).species == species && (*model).height > 0.0 && misfit < least {
            best = index;
            least = misfit;
        }
    }
    return best;
}

@compute @workgroup_size(64)
fn plant(@builtin(global_invocation_id) thread: vec3u) {
    let words = given[min(thread.y * TREES_A_ROW + thread.x, planting.count - 1u)];
    let place = textureLoad(places, thread.xy, 0);
    let seed = hash(words.y + 1u);
    let crowding = crowding_at(place.xz);
    let step = vec2f(0.75 * planting.cell, 0.0);
    let denser = vec2f(
        crowding_at(place.xz + step) - crowding_at(place.xz - step),
        crowding_at(place.xz + step.yx) - crowding_at(place.xz - step.yx),
    );
    // A tree keeps its lower branches if any side of it is open.
    let model = choose_model(words.x & 255u, place.w, saturate(crowding - 1.5 * length(denser)), seed);

    let chance = unpack4x8snorm(hash(seed));
    let ground = ground_normal(place.xz);
    let lies = models.each[model].sprays == 0u || models.each[model].radius > 1.5;
    let lean = select(MOST_LEAN * chance.xy, ground.xz / max(ground.y, 0.5), lies);
    let turn = PI * chance.z;
    textureStore(traits_out, thread.xy, vec4u(
        pack4x8snorm(vec4f(crowding, denser, chance.w)),
        pack4x8snorm(vec4f(ground * planting.has_terrain, unpack2x16unorm(words.x).y)),
        pack4x8snorm(vec4f(lean, sin(turn), cos(turn))),
        model | (hash(seed + 77u) << 8u),
    ));
}
