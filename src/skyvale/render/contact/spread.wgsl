// From the meshes' heights over the ground to their distances from it. Squared distances separate,
// so one pass runs along the rows and one down the columns (Saito and Toriwaki 1994).
#import "render/contact/room.wgsl"
#import "render/frame/view.wgsl"

struct Spreading { cell: f32 } // Metres.

var<uniform> spreading: Spreading;
var<storage, read> trodden: array<f32>;
var<storage, read_write> row_rooms: array<f32>;
var<storage, read_write> rooms_out: array<f32>;

fn most_cells() -> i32 {
    return i32(min(MOST_ROOM / spreading.cell, 32.0)) + 1;
}

fn cell_index(cell: vec2i) -> u32 {
    let within = vec2u(clamp(cell, vec2i(0), vec2i(view.size) - 1));
    return within.y * u32(view.size.x) + within.x;
}

@compute @workgroup_size(8, 8)
fn spread_rows(@builtin(global_invocation_id) id: vec3u) {
    var least = square(MOST_ROOM);
    for (var step = -most_cells(); step <= most_cells(); step++) {
        let height = HEADROOM - trodden[view.first_texel + cell_index(vec2i(id.xy) + vec2i(step, 0))];
        least = min(least, square(height) + square(f32(step) * spreading.cell));
    }
    row_rooms[cell_index(vec2i(id.xy))] = least;
}

@compute @workgroup_size(8, 8)
fn spread_columns(@builtin(global_invocation_id) id: vec3u) {
    var least = square(MOST_ROOM);
    for (var step = -most_cells(); step <= most_cells(); step++) {
        least = min(least, row_rooms[cell_index(vec2i(id.xy) + vec2i(0, step))] + square(f32(step) * spreading.cell));
    }
    rooms_out[view.first_texel + cell_index(vec2i(id.xy))] = sqrt(least);
}
