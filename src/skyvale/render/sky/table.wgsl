// The canvas of a ShaderTexture. EYEDIR is that of a panorama of its size.

#import "render/frame/color.wgsl"
#import "render/sky/passes.wgsl"

fn read_reduced(picture: texture_2d<f32>, ray: SkyRay) -> vec4f {
    return textureSampleLevel(picture, linear_clamp, ray.spot, 0.0);
}

@hook fn host_pixel_angle() -> f32 {
    return PI / sky_area.size.y;
}

fn shade(texel: vec2u) -> vec4f {
    let pixel = vec2f(texel) + 0.5;
    let uv = pixel / sky_area.size;
    return nearest_half(finite_color(sky_light(SkyRay(panorama_direction(uv), uv, pixel, uv))));
}

var finer_level: texture_2d<f32>;

@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(sky_image);
    if all(id.xy < size) {
        let uv = (vec2f(id.xy) + 0.5) / vec2f(size);
        textureStore(sky_image, id.xy, nearest_half(textureSampleLevel(finer_level, linear_clamp, uv, 0.0)));
    }
}
