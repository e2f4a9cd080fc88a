// The terrain in a lamp's shadow map.
#import "render/frame/shapes.wgsl"
#import "render/frame/lamps.wgsl"
#import "render/terrain/trace.wgsl"

const CASTING_DROP = 0.2; // Metres by which it is lowered, so that it never shades its own surface.

@uneven @compute @workgroup_size(8, 8)
fn cast_shadow(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2f(id.xy) + 0.5;
    let first = select(MISSED, view.near, all(pixel < view.size));
    let depth = trace_ground(view.position + vec3f(0.0, CASTING_DROP, 0.0), pixel_ray(pixel), first);
    if depth < lamp_view.reach {
        raster_write(Fragment(id.xy, vec2f(0.0), view.near / depth, vec2u(0u), vec4u(0u)));
    }
}
