// What is known of the water's surface at a pixel, from the kernels that shape it to those that light it.
#import "render/frame/pixels.wgsl"
#import "render/water/waves.wgsl"

struct WaterSurface {
    normal: vec3f, // Of the waves that a pixel resolves.
    blur: f32, // The RMS slope, along one axis, of those that it does not.
    foam: f32, // The share of the pixel that is white.
    bubbles: f32, // How milky the water under it is.
    thin: f32, // How much it is the crest of a wave, through which light shines.
    is_sea: bool,
    is_frozen: bool, // Its foam is then snow.
}

// The shares of a pixel that are frozen and that are white, and the slope of that snow.
struct Ice { share: f32, white: f32, slope: vec2f }

// Of water that is so deep, and flows at `speed`. This is for summer; ice.wgsl has the real one.
@default fn ice_at(position: vec3f, depth: f32, speed: f32) -> Ice {
    return Ice();
}

var water_surfaces: texture_2d<u32>;
var water_surfaces_out: texture_storage_2d<rgba32uint, write>;

fn store_water(pixel: Pixel, waves: Waves, foam: f32, bubbles: f32, thin: f32, is_sea: bool, is_frozen: bool) {
    let words = vec4u(
        pack2x16float(waves.slope),
        pack2x16float(vec2f(sqrt(0.5 * max(waves.variance, 0.0)), foam)),
        pack2x16float(vec2f(bubbles, thin)),
        u32(is_sea) | (u32(is_frozen) << 1u),
    );
    if pixel.live {
        textureStore(water_surfaces_out, pixel.at, words);
    }
}

fn load_water(pixel: vec2u) -> WaterSurface {
    let words = textureLoad(water_surfaces, pixel, 0);
    let slope = unpack2x16float(words.x);
    let top = unpack2x16float(words.y);
    let body = unpack2x16float(words.z);
    return WaterSurface(normalize(vec3f(-slope.x, 1.0, -slope.y)), top.x, top.y, body.x, body.y, (words.w & 1u) != 0u, words.w > 1u);
}

// From the camera to what a pixel shows first.
fn offset_to(pixel: vec2u) -> vec3f {
    return textureLoad(depth_map, pixel, 0).x * pixel_ray(vec2f(pixel) + 0.5);
}

// Metres of water over a wet pixel's solid. From below, that is not known.
fn cover_at(pixel: vec2u) -> f32 {
    let cover = textureLoad(water_cover, pixel, 0).x;
    return select(cover, 1e3, WADING && cover == IMMERSED);
}

fn shows_water(pixel: vec2u) -> bool {
    return textureLoad(depth_map, pixel, 0).x < 0.999999 * solid_depth(pixel);
}
