// The radiance map or a reduced pass, in the sky's place.

#import "render/frame/pixels.wgsl"
#import "render/frame/skylight.wgsl"

override SHOWS_ALPHA: bool = false;
override PASS_RAN: bool = true;

struct Lobe { roughness: f32 }

var<uniform> lobe: Lobe;
var reduced_image: texture_2d<f32>;

@compute @workgroup_size(64)
fn show_radiance(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let direction = normalize(pixel_ray(vec2f(pixel.at) + 0.5));
    if pixel.live {
        textureStore(color_out, pixel.at, vec4f(sky_radiance(direction, lobe.roughness), 1.0));
    }
}

// Unfiltered, so that each texel shows.
@compute @workgroup_size(64)
fn show_reduced(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let texel = (vec2f(pixel.at) + 0.5) / view.size * vec2f(textureDimensions(reduced_image));
    let stored = textureLoad(reduced_image, vec2u(texel), 0) * f32(PASS_RAN);
    if pixel.live {
        textureStore(color_out, pixel.at, vec4f(select(stored.rgb, stored.aaa, SHOWS_ALPHA), 1.0));
    }
}
