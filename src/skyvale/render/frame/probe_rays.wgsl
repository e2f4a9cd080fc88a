// A camera's rays, for the host.
#import "render/frame/optics.wgsl"

var<uniform> optics: CameraOptics;
var<storage, read> points: array<vec2f>;
var<storage, read_write> rays_out: array<vec4f>;

@compute @workgroup_size(64)
fn probe_rays(@builtin(global_invocation_id) id: vec3u) {
    if 2u * id.x < arrayLength(&rays_out) {
        let ray = camera_ray(optics, points[id.x]);
        rays_out[2u * id.x] = vec4f(ray.origin, f32(ray.exists));
        rays_out[2u * id.x + 1u] = vec4f(ray.direction, f32(ray.exists));
    }
}
