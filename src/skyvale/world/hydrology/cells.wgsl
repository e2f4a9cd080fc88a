// The lowest place in each coarse cell, which is where its water runs.
#import "world/hydrology/level.wgsl"

// x, z, the height of ground or lake, and 1 for a lake or -1 for a cell with any loose sand.
var<storage, read_write> lowest: array<vec4f>;

@compute @workgroup_size(8, 8)
fn find_lowest(@builtin(global_invocation_id) id: vec3u) {
    let cell = min(vec2i(id.xy), level.cells - 1);
    let first = (cell * last_sample() + level.cells - 1) / level.cells;  // The inverse of `cell_of`.
    let end = ((cell + 1) * last_sample() + level.cells - 1) / level.cells + vec2i(cell == level.cells - 1);
    var best = vec3f(sample_place(first), FAR);
    var sand = 0.0;
    for (var row = first.y; row < end.y; row++) {
        for (var column = first.x; column < end.x; column++) {
            let xz = sample_place(vec2i(column, row));
            let height = select(textureLoad(ground, vec2i(column, row), 0).x, FAR, is_within(level.hidden, xz));
            best = select(best, vec3f(xz, height), height < best.z);
            sand = max(sand, loose_sand_at(vec2i(column, row)));
        }
    }
    let lake = known_lake_at(best.xy);
    lowest[cell.y * level.cells.x + cell.x] = vec4f(best.xy, max(best.z, lake), select(-step(0.5, sand), 1.0, lake > best.z));
}
