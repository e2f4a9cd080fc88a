// Keeps the outermost surface at both ends of each axis, so that one drawing serves two directions.
#import "render/contact/fan.wgsl"

var<storage, read_write> outermost_out: array<atomic<u32>>;

@hook fn raster_diverts(texel: u32, reversed_depth: f32, id: vec2u) -> bool {
    let texels = u32(view.size.x * view.size.y);
    let at = view.first_texel + 2u * id.x * texels + texel;
    atomicMax(&outermost_out[at], bitcast<u32>(reversed_depth));
    atomicMax(&outermost_out[at + texels], bitcast<u32>(1.0 - reversed_depth));
    return true;
}
