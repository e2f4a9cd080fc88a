// Copies planted trees, with their blocks, to other rows of another set.
#import "render/scatter/tree.wgsl"

const MOVES_AT_ONCE = 32;

struct Move {
    rows: u32,
    blocks: u32,
    first_row: u32, // These two are where they go.
    first_block: u32,
    first_id: u32,
    from_row: u32,
    from_block: u32,
    unused: u32,
}

struct Moves { each: array<Move, MOVES_AT_ONCE> }

var<uniform> moves: Moves;
var<storage> order: array<u32>;
var<storage> blocks: array<Block>;
var<storage, read_write> order_out: array<u32>;
var<storage, read_write> blocks_out: array<Block>;
var<storage, read_write> far_ids: array<u32>;
var places_out: texture_storage_2d<rgba32float, write>;
var traits_out: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(64)
fn move_trees(@builtin(global_invocation_id) thread: vec3u) {
    let transplant = moves.each[thread.z];
    let source = thread.xy + vec2u(0u, transplant.from_row);
    let to = thread.xy + vec2u(0u, transplant.first_row);
    if thread.y < transplant.rows {
        textureStore(places_out, to, textureLoad(places, source, 0));
        textureStore(traits_out, to, textureLoad(traits, source, 0));
        if thread.x == 0u {
            far_ids[to.y] = transplant.first_id + thread.y * TREES_A_ROW;
        }
    }
    let slot = thread.y * TREES_A_ROW + thread.x;
    if slot < transplant.blocks * CHUNK {
        let shift = (transplant.first_row - transplant.from_row) * TREES_A_ROW; // It may wrap round.
        order_out[transplant.first_block * CHUNK + slot] = order[transplant.from_block * CHUNK + slot] + shift;
    }
    if slot < transplant.blocks {
        blocks_out[transplant.first_block + slot] = blocks[transplant.from_block + slot];
    }
}

// From `first_block` on.
@compute @workgroup_size(64)
fn empty_blocks(@builtin(global_invocation_id) thread: vec3u) {
    let transplant = moves.each[0];
    if thread.x < transplant.blocks {
        blocks_out[transplant.first_block + thread.x].count = 0u;
    }
}
