// Empties one view's cascade, among others that are still wanted.
#import "render/frame/view.wgsl"

var<storage, read_write> shadow_quads: array<vec4u>;

@compute @workgroup_size(64)
fn clear_cascade(@builtin(global_invocation_id) thread: vec3u) {
    shadow_quads[(view.first_texel + thread.y * u32(view.size.x) * 4u) / 4u + thread.x] = vec4u(0u);
}
