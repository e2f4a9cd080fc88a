// Writes the terrain's depths and ids, before anything else is drawn into a view.
#import "render/frame/ids.wgsl"
#import "render/frame/solids.wgsl"
#import "render/frame/view.wgsl"
#import "render/terrain/trace.wgsl"

// The depth at which a ray meets the ground's small relief, from that of its mean surface.
@default fn met_in_relief(ray: vec3f, depth: f32) -> f32 {
    return depth;
}

// Metres by which the ground is raised while it is traced.
@default fn ground_lift() -> f32 {
    return 0.0;
}

// The depth at which a ray meets the snow, from that of the raised ground.
@default fn met_in_snow(ray: vec3f, depth: f32) -> f32 {
    return depth;
}

// Each ray is traced from its start. One that began where its neighbour ended would pass through
// any wall that its neighbour had just missed.
@uneven @compute @workgroup_size(8, 8)
fn draw(@builtin(global_invocation_id) id: vec3u) {
    look_along(id.xy);
    let pixel = vec2f(id.xy) + 0.5;
    let nearest = min(dot(view.nearest, vec3f(pixel, 1.0)), 1.0);
    let first = select(MISSED, view.near / nearest, nearest > 0.0 && all(pixel < view.size));
    let depth = trace_ground(view.position - vec3f(0.0, ground_lift(), 0.0), pixel_ray(pixel), first);
    if depth < MISSED {
        set_solid(id.y * u32(view.size.x) + id.x, view.near / met_in_relief(pixel_ray(pixel), met_in_snow(pixel_ray(pixel), depth)), make_id(KIND_TERRAIN, 0u, 0u));
    }
}
