// Lists of the 4 × 2 blocks of pixels that each kernel shades, so that none runs where it has
// nothing to do. An entry is a block's column (12 bits), its row (12) and its live pixels (8).
#import "render/frame/pixels.wgsl"

// The first six are the kinds of ids.wgsl.
const LIST_SKY = 0u;
const LIST_TERRAIN = 1u;
const LIST_MESH = 2u;
const LIST_TREE = 3u;
const LIST_GRASS = 4u;
const LIST_STONE = 5u;
const LIST_BED = 6u;
const LIST_WATER = 7u;
const LIST_IMPOSTOR = 8u; // Taken from the trees' list, if at all.
const LIST_DRY = 9u;
const LIST_SEA = 10u; // The rest of the water.
const LISTS = 11u;

const GROUPS_A_ROW = 8u; // The last row is filled up with idle ones.

fn list_start(list: u32) -> u32 {
    let blocks = (vec2u(view.size) + BLOCK - 1u) / BLOCK;
    return list * blocks.x * blocks.y;
}
