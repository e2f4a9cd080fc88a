// What the rasteriser leaves for each pixel, in two buffers: a reversed depth, and an id.
//
// Where atomics have 64 bits, each buffer has a word a pixel, with half of the id below the
// reversed depth. The greatest words are then the nearest shape's, and it is drawn once, not twice.

override WIDE_ATOMICS: bool = false; // The device sets it.

var<storage, read> solid_depths: array<u32>;
var<storage, read> solid_ids: array<vec2u>;
var<storage, read_write> solid_depths_out: array<u32>;
var<storage, read_write> solid_ids_out: array<vec2u>;

fn reversed_depth_at(texel: u32) -> f32 {
    return bitcast<f32>(solid_depths[select(texel, 2u * texel + 1u, WIDE_ATOMICS)]);
}

// As `make_id` made it.
fn id_at(texel: u32) -> vec2u {
    if WIDE_ATOMICS {
        return vec2u(solid_ids[texel].x, solid_depths[2u * texel]);
    }
    return vec2u(solid_ids[texel].x, solid_ids[texel].y); // Apart, as one is often unused.
}

// For a kernel that is the first to draw, and has each pixel to itself.
fn set_solid(texel: u32, reversed_depth: f32, id: vec2u) {
    let key = bitcast<u32>(reversed_depth);
    if WIDE_ATOMICS {
        solid_depths_out[2u * texel] = id.y;
    }
    solid_depths_out[select(texel, 2u * texel + 1u, WIDE_ATOMICS)] = key;
    solid_ids_out[texel] = vec2u(id.x, select(id.y, key, WIDE_ATOMICS));
}
