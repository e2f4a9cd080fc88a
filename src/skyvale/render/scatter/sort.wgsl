// Sorting the planted trees by their bins into `order`, where each square starts a new block.
// Which of a bin's trees share a block varies from run to run, and changes no picture.
#import "render/frame/given_trees.wgsl"
#import "render/scatter/types.wgsl"

struct Span { first: u32, square_end: u32 } // In `order`.

var<uniform> planting: Planting;
var<storage> bin_counts: array<u32>;
var<storage> slots: array<vec2u>;
var<storage, read_write> bin_spans: array<Span>;
var<storage, read_write> blocks_taken: atomic<u32>;
var<storage, read_write> blocks: array<Block>;
var<storage, read_write> order: array<u32>;

@compute @workgroup_size(64)
fn lay_out_square(@builtin(global_invocation_id) thread: vec3u) {
    let bins = vec2u(thread.x, thread.x + 1u) * BINS_A_SQUARE;
    var count = 0u;
    for (var bin = bins.x; bin < bins.y; bin++) {
        count += bin_counts[bin];
    }
    var first = CHUNK * (planting.first_block + atomicAdd(&blocks_taken, (count + CHUNK - 1u) / CHUNK));
    let end = first + count;
    for (var bin = bins.x; bin < bins.y; bin++) {
        bin_spans[bin] = Span(first, end);
        first += bin_counts[bin];
    }
}

@compute @workgroup_size(64)
fn fill_blocks(@builtin(global_invocation_id) thread: vec3u) {
    let index = thread.y * TREES_A_ROW + thread.x;
    if index < given_count.trees && tree_heights[given_index(index)] > 0.0 {
        let slot = slots[index];
        let span = bin_spans[slot.x];
        let place = span.first + slot.y;
        order[place] = index;
        if place % CHUNK == 0u {
            blocks[place / CHUNK].count = min(span.square_end - place, CHUNK);
        }
    }
}
