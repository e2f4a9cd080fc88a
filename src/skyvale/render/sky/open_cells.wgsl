// Keeps the reduced passes off what geometry covers. A cell is open if it holds a pixel of sky,
// and a texel is drawn within half a cell of an open one, which is as far as it is ever read.

#import "render/frame/pixels.wgsl"
#import "render/sky/passes.wgsl"

override CELL: u32;  // Pixels on a side.
override COUNTS_GROUPS: bool = false;

var open_cells: texture_2d<f32>;
var open_cells_out: texture_storage_2d<rgba8unorm, write>;
// The workgroups of `draw_texels` down to the last open cell, for the half and the quarter pass.
var<storage, read_write> open_groups: array<array<atomic<u32>, 4>, 2>;

fn count_open_groups(row: u32) {
    for (var slot = 0u; slot < 2u; slot++) {
        let pixels = 16u << slot;
        atomicStore(&open_groups[slot][0], (u32(view.size.x) + pixels - 1u) / pixels);
        atomicMax(&open_groups[slot][1], ((row + 2u) * CELL + pixels - 1u) / pixels);
        atomicStore(&open_groups[slot][2], 1u);
    }
}

@compute @workgroup_size(8, 8)
fn find_open_cells(@builtin(global_invocation_id) cell: vec3u) {
    var farthest = 0.0;
    for (var y = 0u; y < CELL; y++) {
        for (var x = 0u; x < CELL; x++) {
            let pixel = min(cell.xy * CELL + vec2u(x, y), vec2u(view.size) - 1u);
            farthest = max(farthest, textureLoad(depth_map, pixel, 0).r);
        }
    }
    if all(cell.xy < textureDimensions(open_cells_out)) {
        textureStore(open_cells_out, cell.xy, vec4f(f32(farthest >= FAR)));
        if COUNTS_GROUPS && farthest >= FAR {
            count_open_groups(cell.y);
        }
    }
}

@hook fn is_needed(texel: vec2u) -> bool {
    let pixel = (vec2f(texel) + 0.5) / sky_area.size * view.size;
    let last = vec2f(textureDimensions(open_cells) - 1u);
    let first = vec2u(clamp(pixel / f32(CELL) - 0.5, vec2f(0.0), last));
    let second = vec2u(min(pixel / f32(CELL) + 0.5, last));
    return textureLoad(open_cells, first, 0).r + textureLoad(open_cells, second, 0).r
        + textureLoad(open_cells, vec2u(first.x, second.y), 0).r
        + textureLoad(open_cells, vec2u(second.x, first.y), 0).r > 0.0;
}
