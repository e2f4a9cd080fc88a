// The work that one view's kernels hand on to each other.

const TO_SOW = 0u; // Of `tile_lists`.
const TO_CULL = 1u;
const SMALL_STONES = 0u; // Of `stone_lists`. A thread draws each.
const LARGE_STONES = 1u; // A workgroup draws each band of one.
const STONE_GROUPS = 16u; // In a row of a dispatch, whose sides end at 65,535.

struct StoneList { across: u32, rows: atomic<u32>, layers: u32, length: atomic<u32> }

var<storage, read_write> tile_lists: array<StoneList, 2>;
var<storage, read_write> stone_lists: array<StoneList, 2>;
var<uniform> tile_lengths: array<vec4u, 2>; // The same, once they are filled.
var<uniform> stone_lengths: array<vec4u, 2>;
var<storage, read_write> listed_stone_tiles: array<vec2u>; // An entry of each list.
var<storage, read_write> small_stones: array<u32>;
var<storage, read_write> large_stones: array<vec2u>; // A slot; its band and, from bit 16, their count.

fn stone_group(group: vec3u) -> u32 {
    return group.y * STONE_GROUPS + group.x;
}

@compute @workgroup_size(2)
fn empty_lists(@builtin(local_invocation_index) list: u32) {
    tile_lists[list].across = STONE_GROUPS;
    tile_lists[list].layers = 1u;
    atomicStore(&tile_lists[list].rows, 0u);
    atomicStore(&tile_lists[list].length, 0u);
    stone_lists[list].across = STONE_GROUPS;
    stone_lists[list].layers = 1u;
    atomicStore(&stone_lists[list].rows, 0u);
    atomicStore(&stone_lists[list].length, 0u);
}
