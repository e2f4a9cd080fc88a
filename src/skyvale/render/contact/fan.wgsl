// Draws each triangle along several axes at once, so that its corners are read only once. The view
// looks straight down, and serves to cull. A fragment's id is the number of its axis.
#import "render/contact/axes.wgsl"
#import "render/frame/shapes.wgsl"

struct Fan { centre: vec3f, radius: f32, first_axis: u32, axes: u32 }

var<uniform> fan: Fan;
var<storage, read> fan_axes: array<FanAxis>;

// From the view's projection, to radii from the centre.
fn from_centre(corner: vec4f) -> vec3f {
    let level = (corner.xy - view.centre) / view.focal;
    return vec3f(level.x, (0.5 - corner.z) / view.reversed_per_metre, level.y) / fan.radius;
}

fn corners_along(index: u32, offsets: mat3x3f) -> mat3x3f {
    let axis = fan_axes[index];
    let side = view.size.x;
    return mat3x3f(along_axis(axis, offsets[0], side), along_axis(axis, offsets[1], side), along_axis(axis, offsets[2], side));
}

// Most small triangles fall between the texels' centres, so those that may not are picked first.
@hook fn raster_triangle(a: vec4f, b: vec4f, c: vec4f, id: vec2u, data: vec4u) {
    let offsets = mat3x3f(from_centre(a), from_centre(b), from_centre(c));
    var bits = 0u;
    for (var bit = 0u; bit < fan.axes; bit++) {
        let p = corners_along(fan.first_axis + bit, offsets);
        let low = max(ceil(min(min(p[0].xy, p[1].xy), p[2].xy) - 0.51), vec2f(0.0));
        let high = min(max(max(p[0].xy, p[1].xy), p[2].xy) - 0.49, view.size - 1.0);
        bits |= u32(all(low <= high)) << bit;
    }
    for (; bits != 0u; bits &= bits - 1u) {
        let index = fan.first_axis + firstTrailingBit(bits);
        let p = corners_along(index, offsets);
        rasterize(RasterShape(vec4f(p[0], 1.0), vec4f(p[1], 1.0), vec4f(p[2], 1.0), data, vec2u(index), 0u, 0u));
    }
}
