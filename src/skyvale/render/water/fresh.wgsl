// The surface of lakes and rivers.
#import "render/frame/weather.wgsl"
#import "render/water/surface.wgsl"

const ICE_VARIANCE = 0.0005; // Of its slopes.

struct Running { waves: Waves, foam: f32, bubbles: f32 }

// `cover` is the metres of water over what the pixel shows.
@default fn running_at(xz: vec2f, footprint: WaterFootprint, current: Current, cover: f32) -> Running {
    return Running();
}

@compute @workgroup_size(64)
fn shape_fresh_water(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let offset = offset_to(pixel.at);
    let position = view.position + offset;
    let is_lake = is_on_lake(position);
    var current = Current();
    var running = Running();
    if HAS_FRESH {
        current = current_at(position.xz);
        current = Current(current.velocity * f32(!is_lake), current.fall * f32(!is_lake));
        running = running_at(position.xz, footprint_at(offset, min(current.fall, 0.1)), current, cover_at(pixel.at));
    }
    // Banks shelter a river from the wind.
    let speed = length(current.velocity);
    let scale = select(mix(1.0, 0.4, saturate(4.0 * speed)), waters.lake_ripples, is_lake);
    let footprint = footprint_at(offset, 0.0);
    let ripples = wind_ripples(position.xz, footprint, scale);
    let rings = rain_rings(position, mix(footprint.across, footprint.along, 0.3));
    let incline = -current.fall * current.velocity / max(speed, 1e-3);
    let waves = Waves(incline + ripples.slope + running.waves.slope + rings.xy, ripples.variance + running.waves.variance + rings.z);
    let ice = ice_at(position, cover_at(pixel.at), speed);
    let stilled = Waves(mix(waves.slope, ice.slope, ice.share), mix(waves.variance, ICE_VARIANCE, ice.share));
    store_water(pixel, stilled, mix(running.foam, ice.white, ice.share), running.bubbles * (1.0 - ice.share), 0.0, false, ice.share > 0.5);
}
