// Which pixel a thread shades, and what the rasteriser left there.
//
// A kernel for `Drawing.shade` has `@workgroup_size(64)`, passes its `global_invocation_id` to
// `shaded_pixel`, and stores only if the pixel is `live`.
#import "render/frame/ids.wgsl"
#import "render/frame/solids.wgsl"
#import "render/frame/view.wgsl"

const BLOCK = vec2u(4u, 2u); // Eight pixels: one vector of the software driver.

struct Pixel { at: vec2u, live: bool }

var depth_map: texture_2d<f32>; // Metres to the first surface, water included; FAR for the sky.
var color_out: texture_storage_2d<rgba16float, write>;

fn place_in_block(thread: u32) -> vec2u {
    return vec2u(thread & 3u, (thread >> 2u) & 1u);
}

// With nothing but sky in view, every pixel is shaded and there are no lists.
@default fn shaded_pixel(thread: vec3u) -> Pixel {
    let at = vec2u(thread.x >> 3u, thread.y) * BLOCK + place_in_block(thread.x);
    return Pixel(at, all(vec2f(at) < view.size));
}

fn pixel_index(pixel: vec2u) -> u32 {
    return pixel.y * u32(view.size.x) + pixel.x;
}

// Metres to the first solid thing, which may lie under water.
fn solid_depth(pixel: vec2u) -> f32 {
    return min(view.near / max(reversed_depth_at(pixel_index(pixel)), 1e-20), FAR);
}

// Its instance and its part.
fn solid_id(pixel: vec2u) -> vec2u {
    return id_at(pixel_index(pixel)) & vec2u(ID_MASK);
}
