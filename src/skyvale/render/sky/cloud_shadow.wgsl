// A sky's `cloud_shadow`, kept in a map that faces the first light.

#import "render/frame/color.wgsl"
#import "render/frame/skylight.wgsl"
#import "render/sky/inputs.wgsl"

// Among clouds, the four channels are for the ground and for each quarter of the way up their layer.
override AMONG_CLOUDS: bool = false;

struct CloudMap {
    to_uv: mat2x4f, // From (position, 1).
    to_ground: mat2x4f, // From (uv, 0, 1) to the xz where that ray of light is at height 0.
    lean: vec2f, // Of those rays: metres in xz for one of height.
    layer: vec2f, // The clouds' base and thickness, as the sky measures heights.
    lift: f32, // What it adds to the GPU's heights.
}

var<uniform> cloud_map: CloudMap;
var cloud_shadows: texture_2d<f32>;
var cloud_sampler: sampler; // It mirrors, so land beyond the map has shadows of the same kind.
var cloud_shadows_out: texture_storage_2d<rgba8unorm, write>;

@hook fn cloud_shadow_at(position: vec3f) -> f32 {
    let uv = vec4f(position, 1.0) * cloud_map.to_uv;
    let levels = textureSampleLevel(cloud_shadows, cloud_sampler, uv, 0.0);
    if !AMONG_CLOUDS {
        return levels.r;
    }
    let level = clamp(4.0 * (position.y + cloud_map.lift - cloud_map.layer.x) / cloud_map.layer.y, 0.0, 4.0);
    return 1.0 - dot(1.0 - levels, saturate(1.0 - abs(level - vec4f(0.0, 1.0, 2.0, 3.0))));
}

@compute @workgroup_size(8, 8)
fn draw_cloud_shadows(@builtin(global_invocation_id) texel: vec3u) {
    let uv = (vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(cloud_shadows_out));
    let foot = vec4f(uv, 0.0, 1.0) * cloud_map.to_ground;
    var light = vec4f(1.0);
    for (var level = 0u; level < select(1u, 4u, AMONG_CLOUDS); level++) {
        let height = select(cloud_map.layer.x + 0.25 * f32(level) * cloud_map.layer.y, 0.0, level == 0u);
        let place = foot + cloud_map.lean * height;
        light = select(light, vec4f(sky_cloud_shadow(vec3f(place.x, height, place.y))), vec4u(0u, 1u, 2u, 3u) == vec4u(level));
    }
    count_nan(any(nan_channels(light)));
    textureStore(cloud_shadows_out, texel.xy, finite_within(light, 1.0));
}
