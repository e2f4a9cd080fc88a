// A map of how closed the canopy is, from the trees' heights.
#import "render/frame/given_trees.wgsl"
#import "render/scatter/types.wgsl"

var<uniform> planting: Planting;
var<storage> species_rows: array<SpeciesRow>;
var<storage, read_write> crowd_sums: array<atomic<u32>>;
var new_crowding: texture_storage_2d<rgba8unorm, write>;

const CLOSED = 13.0; // The sum of squared heights over a square metre of closed forest.
const UNIT = 65536.0; // Whole numbers sum to the same in any order.

fn sum_index(cell: vec2i) -> i32 {
    let at = clamp(cell, vec2i(0), planting.cells - 1);
    return at.y * planting.cells.x + at.x;
}

@compute @workgroup_size(64)
fn sum_crowding(@builtin(global_invocation_id) thread: vec3u) {
    let index = thread.y * TREES_A_ROW + thread.x;
    let tree = given_tree(index);
    if index < given_count.trees {
        let cell = vec2i((tree.foot.xz - planting.origin) / planting.cell);
        let span = tree.height / planting.cell;
        atomicAdd(&crowd_sums[sum_index(cell)], u32(species_rows[tree.species].crowds * span * span * (UNIT / CLOSED) + 0.5));
    }
}

@compute @workgroup_size(8, 8)
fn map_crowding(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    var total = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let step = vec2i(tap % 3, tap / 3) - 1;
        let weights = 2 - abs(step);
        total += f32(weights.x * weights.y) * f32(atomicLoad(&crowd_sums[sum_index(cell + step)]));
    }
    if all(cell < planting.cells) {
        textureStore(new_crowding, cell, vec4f(floor(total * (255.0 / 16.0 / UNIT)) / 255.0));
    }
}
