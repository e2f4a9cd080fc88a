// Rays pass between the blades, and meet the plane that they stand on where there is no terrain.
#import "render/frame/trace.wgsl"
#import "render/grass/draw.wgsl"

@compute @workgroup_size(32)
fn trace_plane(@builtin(global_invocation_id) thread: vec3u) {
    begin_trace(thread.xy);
    raster_write(plane_fragment(thread.xy, view.forward));
    end_trace(thread.xy);
}
