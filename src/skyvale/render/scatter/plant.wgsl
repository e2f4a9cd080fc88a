// Planting the scene's own trees, and counting them into the bins that blocks are cut from.
#import "render/frame/given_trees.wgsl"
#import "render/scatter/settle.wgsl"

var<storage> species_rows: array<SpeciesRow>;
var<storage> tree_seeds: array<u32>;
var<storage, read_write> bin_counts: array<atomic<u32>>;
var<storage, read_write> slots: array<vec2u>; // Each tree's bin, and its place in it.
var places_out: texture_storage_2d<rgba32float, write>;
var traits_out: texture_storage_2d<rgba32uint, write>;

const UNDERSTOREY_METRES = 10.0;

// `Tree.rank`: trees in a stand go in a random order, and what grows under them goes first.
fn rank_of(tree: GivenTree, seed: u32) -> f32 {
    let crowding = textureLoad(crowding_map, vec2u((tree.foot.xz - planting.origin) / planting.cell), 0).r;
    let chance = select(f32(seed * 0x9e3779b1u) / 4294967296.0, 1.0, tree.height < UNDERSTOREY_METRES);
    return max(0.93 * ramp(0.3, 0.7, crowding) * chance, species_rows[tree.species].least_rank);
}

// Within a square, those that are seen from farthest come first.
fn bin_of(tree: GivenTree, rank: f32) -> u32 {
    let at = min(vec2u((tree.foot.xz - planting.origin) / planting.square), vec2u(SQUARES_ACROSS - 1u));
    let nearness = clamp(17.0 - 2.0 * log2(tree.height / rank), 0.0, f32(BINS_A_SQUARE - 1u));
    return (at.y * SQUARES_ACROSS + at.x) * BINS_A_SQUARE + u32(nearness);
}

@compute @workgroup_size(64)
fn plant(@builtin(global_invocation_id) thread: vec3u) {
    let index = thread.y * TREES_A_ROW + thread.x;
    let tree = given_tree(index);
    let seed = tree_seeds[given_index(index)];
    let rank = rank_of(tree, seed);
    textureStore(places_out, thread.xy, vec4f(tree.foot, tree.height));
    textureStore(traits_out, thread.xy, traits_of(tree.foot.xz, tree.height, species_rows[tree.species].models, rank, hash(seed + 1u)));
    if index < given_count.trees && tree.height > 0.0 {
        let bin = bin_of(tree, rank);
        slots[index] = vec2u(bin, atomicAdd(&bin_counts[bin], 1u));
    }
}
