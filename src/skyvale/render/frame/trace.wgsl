// A rasteriser of one pixel. A feature hands it the same shapes that it draws, and it keeps the
// nearest that the thread's ray meets. A kernel calls `begin_trace` first, and `end_trace` last.
#import "render/frame/ray.wgsl"
#import "render/frame/shapes.wgsl"
#import "render/frame/solids.wgsl"

const TRACE_OVERLAP = 1e-5; // The share by which a shape grows, so that rounding opens no cracks.

struct Met { distance: f32, id: vec2u }

var<private> met: Met; // Its id is 0 until this kernel has met something.

fn ray_index(pixel: vec2u) -> u32 {
    return pixel.y * u32(casting.size.x) + pixel.x;
}

fn begin_trace(pixel: vec2u) {
    look_along(pixel);
    view.centre = vec2f(0.0);
    let held = bitcast<f32>(solid_depths_out[select(ray_index(pixel), 2u * ray_index(pixel) + 1u, WIDE_ATOMICS)]);
    met = Met(min(view.near / max(held, 1e-20), casting.farthest) * view.nearest.z, vec2u(0u));
}

fn end_trace(pixel: vec2u) {
    if met.id.x != 0u {
        set_solid(ray_index(pixel), view.near / met.distance, met.id);
    }
}

// Whether the ray comes within `radius` of a point, before it has met anything.
fn passes_within(centre: vec3f, radius: f32) -> bool {
    let along = clamp(view_depth(centre), 0.0, met.distance);
    return distance(view.position + along * view.forward, centre) < radius;
}

@hook fn raster_write(given: Fragment) {
    let fragment = raster_fragment(given);
    if fragment.reversed_depth * met.distance > view.near && fragment.reversed_depth <= 1.0 {
        met = Met(view.near / fragment.reversed_depth, fragment.id);
    }
}

@hook fn rasterize(shape: RasterShape) {
    let first = shape.b - shape.a;
    let second = shape.c - shape.a;
    let area = first.x * second.y - first.y * second.x;
    let weights = vec2f(second.x * shape.a.y - second.y * shape.a.x, first.y * shape.a.x - first.x * shape.a.y) / area;
    let farthest = select(weights.x + weights.y, max(weights.x, weights.y), shape.is_card != 0u);
    let depth = shape.a.w + dot(weights, vec2f(first.w, second.w));
    if abs(area) > 1e-20 && min(weights.x, weights.y) > -TRACE_OVERLAP && farthest < 1.0 + TRACE_OVERLAP && depth > 0.0 {
        raster_write(Fragment(vec2u(0u), saturate(weights), view.near / depth, shape.id, shape.data));
    }
}
