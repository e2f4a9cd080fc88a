// Notes, for each cell of the ground, the lowest piece of any mesh over it.
#import "render/contact/room.wgsl"
#import "render/contact/fan.wgsl"
#import "render/frame/ground.wgsl"

const BURIED = 0.15; // Metres. What lies deeper leaves the grass alone; a road may dip so far.

var<storage, read_write> tread: array<atomic<u32>>;

@hook fn raster_diverts(texel: u32, reversed_depth: f32, id: vec2u) -> bool {
    let side = u32(view.size.x);
    let axis = fan_axes[id.x];
    let level = (vec2f(vec2u(texel % side, texel / side)) + 0.5) / (0.5 * view.size) - 1.0;
    let offset = mat3x3f(axis.across, axis.down, axis.back) * vec3f(level, (reversed_depth - 0.5) * 2.0 * FAN_DEPTH);
    let position = fan.centre + fan.radius * offset;
    let height = position.y - ground_height(position.xz);
    if height > -BURIED && height < HEADROOM && all(abs(offset.xz) < vec2f(0.999)) {
        let cell = vec2u((offset.xz + 1.0) * 0.5 * view.size);
        atomicMax(&tread[view.first_texel + cell.y * side + cell.x], bitcast<u32>(HEADROOM - max(height, 0.0)));
    }
    return true;
}
