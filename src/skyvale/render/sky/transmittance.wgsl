// The colours that a sky's `sun_transmittance` gives the lights.

#import "render/frame/color.wgsl"
#import "render/sky/inputs.wgsl"
#import "render/sky/tints.wgsl"

@compute @workgroup_size(8)
fn tint_lights(@builtin(local_invocation_index) index: u32) {
    let tint = sky_sun_transmittance(lights.each[index].direction);
    count_nan(any(nan_channels(vec4f(tint, 1.0))) & any(lights.each[index].color != vec3f(0.0)));
    light_tints_out.each[index] = max(finite_within(vec4f(tint, 1.0), 1e4), vec4f(0.0));
}
