// The air in front of the sky.
#import "render/frame/pixels.wgsl"
#import "render/lighting/air/haze.wgsl"

// A sky shows a fair day's air itself, so only these shares of the haze and the mist are added.
struct OverSky { shares: vec2f }
var<uniform> over_sky: OverSky;
var sky_color: texture_2d<f32>;

@compute @workgroup_size(64)
fn veil_sky(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let direction = normalize(pixel_ray(vec2f(pixel.at) + 0.5));
    let position = view.eye + SKY_REACH * direction;
    let sky = textureLoad(sky_color, pixel.at, 0);
    let color = through_weather(hazed(sky.rgb, position, over_sky.shares), position);
    if pixel.live {
        textureStore(color_out, pixel.at, vec4f(min(color, vec3f(HALF_MAX)), sky.a));
    }
}

@compute @workgroup_size(64)
fn copy_veiled_sky(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    if pixel.live {
        textureStore(color_out, pixel.at, textureLoad(sky_color, pixel.at, 0));
    }
}
