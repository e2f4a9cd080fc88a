// The indirect arguments of the kernels that grow blades and stalks, and of the one that draws.

const MOST_TILES = 131072u; // Of a stand: 8 grids of 128 × 128, of which the corners are empty.
const TILES_A_ROW = 4u; // A side of a dispatch takes at most 65,535 workgroups.

struct Work { groups: array<atomic<u32>, 3>, count: atomic<u32> }
var<storage, read_write> tile_work: array<Work, 2>;
var<storage, read_write> stroke_work: Work;

@compute @workgroup_size(2)
fn start_work(@builtin(local_invocation_index) stand: u32) {
    atomicStore(&tile_work[stand].groups[0], TILES_A_ROW);
    atomicStore(&tile_work[stand].groups[1], 0u);
    atomicStore(&tile_work[stand].groups[2], 1u);
    atomicStore(&tile_work[stand].count, 0u);
    atomicStore(&stroke_work.count, 0u);
}

@compute @workgroup_size(1)
fn count_strokes() {
    atomicStore(&stroke_work.groups[0], 4u);
    atomicStore(&stroke_work.groups[1], min((atomicLoad(&stroke_work.count) + 255u) / 256u, 65535u));
    atomicStore(&stroke_work.groups[2], 1u);
}
