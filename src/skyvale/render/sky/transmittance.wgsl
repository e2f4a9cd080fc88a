// The colours that a sky's `sun_transmittance` gives the lights.

#import "render/common/color.wgsl"
#import "render/common/lights.wgsl"
#import "render/sky/inputs.wgsl"

struct LightTints { each: array<vec4f, MOST_LIGHTS> }

var<uniform> light_tints: LightTints;
var<storage, read_write> light_tints_out: LightTints;

fn light_transmittance(index: u32) -> vec3f {
    return light_tints.each[index].rgb;
}

@compute @workgroup_size(8)
fn tint_lights(@builtin(local_invocation_index) index: u32) {
    let tint = sky_sun_transmittance(lights.each[index].direction);
    light_tints_out.each[index] = max(finite_within(vec4f(tint, 1.0), 1e4), vec4f(0.0));
}
