// Sowing and culling for a stack of views. They cannot each keep the stones round them, so all share
// a cache of which cells hold one, and each view sows those cells again.
#import "render/terrain/stones/cull.wgsl"
#import "render/terrain/stones/masks.wgsl"

var<storage, read_write> unknown_tiles: array<u32>;
var<storage, read_write> listed_cells: array<u32>; // 64 times a tile, plus the cell's place in that.
var<storage, read_write> slots_taken: atomic<u32>;

fn list_cells(tile: u32, mask: vec2u) {
    let count = countOneBits(mask.x) + countOneBits(mask.y);
    var place = atomicAdd(&tile_lists[TO_CULL].length, count);
    let end = min(place + count, arrayLength(&listed_cells));
    atomicMax(&tile_lists[TO_CULL].rows, (end + 64u * STONE_GROUPS - 1u) / (64u * STONE_GROUPS));
    for (var left = mask; place < end; place++) {
        listed_cells[place] = 64u * tile + first_cell(left);
        left = later_cells(left);
    }
}

@compute @workgroup_size(64)
fn find_tiles(@builtin(global_invocation_id) thread: vec3u) {
    let tile = thread.x;
    if tile == 0u {
        atomicStore(&slots_taken, 0u);
    }
    let mask = tile_mask(tile_near_eye(tile), tier_of_tile(tile));
    let may_hold = tile < STONE_TIERS * STONE_TILES * STONE_TILES && any(mask.cells != vec2u(0u));
    if !tile_shows(tile, tile_bounds(tile, may_hold)) {
        return;
    }
    if mask.is_known {
        list_cells(tile, mask.cells);
    } else {
        let place = atomicAdd(&tile_lists[TO_SOW].length, 1u);
        unknown_tiles[place] = tile;
        atomicMax(&tile_lists[TO_SOW].rows, place / STONE_GROUPS + 1u);
    }
}

@uneven @compute @workgroup_size(64)
fn survey_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let count = atomicLoad(&tile_lists[TO_SOW].length);
    let tile = unknown_tiles[min(stone_group(group), count - 1u)];
    let mask = survey_tile(tile_near_eye(tile), tier_of_tile(tile), lane);
    if lane == 0u && stone_group(group) < count {
        list_cells(tile, mask);
    }
}

@uneven @compute @workgroup_size(64)
fn sow_cells(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let count = min(tile_lengths[TO_CULL].w, arrayLength(&listed_cells));
    let place = 64u * stone_group(group) + lane;
    if place >= count {
        return;
    }
    let tile = listed_cells[place] / 64u;
    let sown = sown_stone(cell_in_tile(tile_near_eye(tile), listed_cells[place] % 64u), tier_of_tile(tile));
    let stone = stone_of(sown.place, sown.traits);
    let box = stone_pixels(stone);
    if stone_shows(stone, box) {
        let slot = atomicAdd(&slots_taken, 1u);
        if slot < arrayLength(&small_stones) {
            store_stone(slot, sown);
            list_stone(slot, box);
        }
    }
}
