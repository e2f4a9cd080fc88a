// What a feature's kernel hands to the rasteriser. The kernel is run as a `Batch`, which puts the
// real `rasterize` and `raster_write` in place.
//
// Both sides of a shape are drawn. Each call is compiled in, so make one call, in a loop if need be.
#import "render/frame/ids.wgsl"
#import "render/frame/view.wgsl"

struct Fragment {
    pixel: vec2u,
    weights: vec2f, // Of the second and third corners; for a card, 0 to 1 along each side.
    reversed_depth: f32,
    id: vec2u,
    data: vec4u, // As the shape was given it.
}

// Cuts out or displaces a fragment: set `reversed_depth` to 0 to drop it, or change it or `id`.
@default fn raster_fragment(fragment: Fragment) -> Fragment {
    return fragment;
}

// Keeps a fragment somewhere other than in the view's depths, and then returns true.
@default fn raster_diverts(texel: u32, reversed_depth: f32, id: vec2u) -> bool {
    return false;
}

// `reversed_depth` after a move of `metres` towards the view.
fn nearer_by(reversed_depth: f32, metres: f32) -> f32 {
    let perspective = view.near / max(view.near / reversed_depth - metres, view.near);
    return select(perspective, reversed_depth - metres * view.reversed_per_metre, view.orthographic > 0.0);
}

struct RasterShape {
    a: vec4f,
    b: vec4f,
    c: vec4f,
    data: vec4u,
    id: vec2u,
    is_card: u32,
    tile: u32, // In the list: its left and top pixel, 16 bits each.
}

@default fn rasterize(shape: RasterShape) {}

// One pixel, for a kernel that scans its shapes itself.
@default fn raster_write(given: Fragment) {}

// Corners come from `project`, and the id from `make_id`.
@default fn raster_triangle(a: vec4f, b: vec4f, c: vec4f, id: vec2u, data: vec4u) {
    rasterize(RasterShape(a, b, c, data, id, 0u, 0u));
}

// A parallelogram: a corner from `project`, and two sides from `project_offset`.
fn raster_card(corner: vec4f, first_side: vec4f, second_side: vec4f, id: vec2u, data: vec4u) {
    rasterize(RasterShape(corner, corner + first_side, corner + second_side, data, id, 1u, 0u));
}
