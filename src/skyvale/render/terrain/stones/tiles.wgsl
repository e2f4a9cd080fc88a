// Which tiles a view may show. A tile is sown when it is first seen, and kept while it is in reach.
// What it holds follows from its place in the world alone, so no picture depends on earlier ones.
#import "render/frame/ground.wgsl"
#import "render/terrain/stones/families.wgsl"
#import "render/terrain/stones/lists.wgsl"

struct StoneTile {
    bounds: vec4f, // A sphere round all that it may hold; of no radius if it is out of reach.
    at: vec2i, // Among its tier's tiles in the world.
    is_sown: u32,
    has_stones: atomic<u32>,
}

struct StoneEye { position: vec3f }

var<storage, read_write> stone_tiles: array<StoneTile>;
var<uniform> stone_eye: StoneEye;

const SHADOW_TEXELS = 3.0; // A smaller stone is lost in the bias of a shadow map.
const MIRROR_PIXELS = 2.0;

fn tier_of_tile(tile: u32) -> u32 {
    return min(tile / (STONE_TILES * STONE_TILES), STONE_TIERS - 1u);
}

// Which of its tier's tiles in the world a place in the window holds.
fn tile_near_eye(tile: u32) -> vec2i {
    let side = i32(STONE_TILES);
    let first = vec2i(round(stone_eye.position.xz / (cell_metres(tier_of_tile(tile)) * f32(STONE_TILE)))) - side / 2;
    let wrapped = vec2i(vec2u(tile, tile / STONE_TILES) % STONE_TILES);
    // OpenGL leaves the remainder of a negative number undefined.
    return wrapped + side * vec2i(ceil((vec2f(first - wrapped) - 0.5) / f32(side)));
}

// As `StoneTile.bounds`.
fn tile_bounds(tile: u32, may_hold: bool) -> vec4f {
    let tier = tier_of_tile(tile);
    let metres = cell_metres(tier) * f32(STONE_TILE);
    let at = tile_near_eye(tile);
    let has_stones = may_hold && families.tiers[tier].y > families.tiers[tier].x;
    var heights = vec2f(FAR, -FAR);
    for (var i = 0; i < 9 && has_stones; i++) {
        let height = ground_height((vec2f(at) + 0.5 * vec2f(vec2i(i % 3, i / 3))) * metres);
        heights = vec2f(min(heights.x, height), max(heights.y, height));
    }
    let xz = (vec2f(at) + 0.5) * metres;
    let middle = vec3f(xz.x, 0.5 * (heights.x + heights.y), xz.y);
    let radius = length(vec2f(metres, 0.7 * (heights.y - heights.x) + 0.45 * metres));
    let is_wanted = has_stones && distance(middle, stone_eye.position) - radius < tier_reach(tier);
    return vec4f(middle, select(0.0, radius, is_wanted));
}

// Once for each camera: moves the windows to it.
@compute @workgroup_size(64)
fn place_tiles(@builtin(global_invocation_id) thread: vec3u) {
    let at = tile_near_eye(thread.x);
    let bounds = tile_bounds(thread.x, true);
    if thread.x < arrayLength(&stone_tiles) {
        let tile = &stone_tiles[thread.x];
        (*tile).is_sown &= u32(all((*tile).at == at));
        (*tile).at = at;
        (*tile).bounds = bounds;
    }
}

fn list_tile(list: u32, tile: u32) {
    let slot = atomicAdd(&tile_lists[list].length, 1u);
    listed_stone_tiles[slot][list] = tile;
    atomicMax(&tile_lists[list].rows, slot / STONE_GROUPS + 1u);
}

// The camera shows stones of any size, so that ground truth does not depend on the picture's.
fn is_large_enough(length: f32, position: vec3f) -> bool {
    let least = select(MIRROR_PIXELS * f32(any(view.position != view.eye)), SHADOW_TEXELS, view.orthographic > 0.0);
    return length * pixels_per_metre(position) > least;
}

fn tile_shows(tile: u32, bounds: vec4f) -> bool {
    let longest = 2.0 * SHORTEST_STONE * cell_metres(tier_of_tile(tile));
    return bounds.w > 0.0 && sphere_in_view(bounds.xyz, bounds.w) && is_large_enough(longest, bounds.xyz);
}

@compute @workgroup_size(64)
fn list_tiles(@builtin(global_invocation_id) thread: vec3u) {
    let tile = &stone_tiles[min(thread.x, arrayLength(&stone_tiles) - 1u)];
    if tile_shows(thread.x, (*tile).bounds) && thread.x < arrayLength(&stone_tiles) {
        if (*tile).is_sown == 0u {
            atomicStore(&(*tile).has_stones, 0u);
            list_tile(TO_SOW, thread.x);
        }
        if (*tile).is_sown == 0u || atomicLoad(&(*tile).has_stones) != 0u {
            list_tile(TO_CULL, thread.x);
        }
        (*tile).is_sown = 1u;
    }
}
