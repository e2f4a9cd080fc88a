// What the sky leaves of each light's colour.

#import "render/frame/lights.wgsl"
#import "render/frame/skylight.wgsl"

struct LightTints { each: array<vec4f, MOST_LIGHTS> }

var<uniform> light_tints: LightTints;
var<storage, read_write> light_tints_out: LightTints;

@hook fn light_transmittance(index: u32) -> vec3f {
    return light_tints.each[index].rgb;
}
