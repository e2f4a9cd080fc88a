// The canvas of a view's background.

#import "render/common/pixels.wgsl"
#import "render/sky/passes.wgsl"

override SKY_OPACITY: f32 = 1.0;

fn read_reduced(picture: texture_2d<f32>, ray: SkyRay) -> vec4f {
    return textureSampleLevel(picture, linear_clamp, ray.spot, 0.0);
}

fn shade(texel: vec2u) -> vec4f {
    let pixel = vec2f(texel) + 0.5;
    let uv = pixel / sky_area.size;
    let ray = SkyRay(canvas_direction(pixel_ray(uv * view.size)), uv, pixel, uv);
    let light = finite_light(sky_light(ray), HALF_MAX);
    return vec4f(light.rgb, select(light.a, SKY_OPACITY, SKY_SCALE == 1u));
}

@compute @workgroup_size(64)
fn draw_pixels(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    if pixel.live {
        textureStore(color_out, pixel.at, shade(pixel.at));
    }
}
