// A background of one colour.
#import "render/common/pixels.wgsl"

struct FlatSky { color: vec3f }
var<uniform> flat_sky: FlatSky;

fn sky_radiance(direction: vec3f, roughness: f32) -> vec3f { return flat_sky.color; }
fn sky_irradiance(normal: vec3f) -> vec3f { return flat_sky.color; }
fn sky_haze_color(direction: vec3f) -> vec3f { return flat_sky.color; }

@compute @workgroup_size(64)
fn draw_flat_sky(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    if pixel.live {
        textureStore(color_out, pixel.at, vec4f(flat_sky.color, 1.0));
    }
}
