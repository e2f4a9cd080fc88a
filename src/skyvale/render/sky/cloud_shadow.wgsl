// A sky's `cloud_shadow`, kept in a map that faces the first light.

#import "render/frame/color.wgsl"
#import "render/frame/skylight.wgsl"
#import "render/sky/inputs.wgsl"

struct CloudMap {
    to_uv: mat2x4f, // From (position, 1).
    to_ground: mat2x4f, // From (uv, 0, 1) to the xz where that ray of light is at height 0.
}

var<uniform> cloud_map: CloudMap;
var cloud_shadows: texture_2d<f32>;
var cloud_sampler: sampler; // It mirrors, so land beyond the map has shadows of the same kind.
var cloud_shadows_out: texture_storage_2d<rgba8unorm, write>;

@hook fn cloud_shadow_at(position: vec3f) -> f32 {
    let uv = vec4f(position, 1.0) * cloud_map.to_uv;
    return textureSampleLevel(cloud_shadows, cloud_sampler, uv, 0.0).r;
}

@compute @workgroup_size(8, 8)
fn draw_cloud_shadows(@builtin(global_invocation_id) texel: vec3u) {
    let uv = (vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(cloud_shadows_out));
    let ground = vec4f(uv, 0.0, 1.0) * cloud_map.to_ground;
    let light = sky_cloud_shadow(vec3f(ground.x, 0.0, ground.y));
    count_nan(nan_channels(vec4f(light)).x);
    textureStore(cloud_shadows_out, texel.xy, finite_within(vec4f(light), 1.0));
}
