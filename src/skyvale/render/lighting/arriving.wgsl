// What reaches the camera's place of each light, as light.wgsl has it for a surface there.
#import "render/frame/shade.wgsl"
#import "render/frame/view.wgsl"

var<storage, read_write> arriving_out: array<vec4f, MOST_LIGHTS>;

@compute @workgroup_size(8)
fn measure_lights(@builtin(local_invocation_index) index: u32) {
    let unshaded = select(1.0, sunlight_at(view.eye, vec3f(0.0)), index == 0u);
    let light = light_color(index) * (unshaded * past_ground(index, view.eye));
    arriving_out[index] = vec4f(max(light, vec3f(0.0)), 0.0);
}
