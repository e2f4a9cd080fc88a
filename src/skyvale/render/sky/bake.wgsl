// The canvas of a bake: one tile of a panorama or of a cube's face. Its texels hold the bits of
// 32-bit floats, which OpenGL cannot draw as floats. Reduced passes run at the full size.

#import "render/frame/color.wgsl"
#import "render/sky/passes.wgsl"

override BAKE_PANORAMA: bool = true;

struct BakeTile {
    corner: vec2f,  // In the whole picture, with the place of this sample in its pixel.
    picture: vec2f,
    share: f32,  // Of this sample; the samples so far have the rest.
}

@hook alias Texel = vec4u;
var<uniform> bake_tile: BakeTile;
@hook var sky_image: texture_storage_2d<rgba32uint, write>;
@hook var half_res_image: texture_2d<u32>;
@hook var quarter_res_image: texture_2d<u32>;
var samples_so_far: texture_2d<u32>;

override BAKE_AVERAGES: bool = false;

fn read_reduced(picture: texture_2d<u32>, ray: SkyRay) -> vec4f {
    return bitcast<vec4f>(textureLoad(picture, vec2u(ray.spot), 0));
}

@hook fn host_pixel_angle() -> f32 {
    return select(2.0, PI, BAKE_PANORAMA) / bake_tile.picture.y;
}

fn shade(texel: vec2u) -> vec4u {
    let pixel = bake_tile.corner + vec2f(texel);
    let uv = pixel / bake_tile.picture;
    let direction = canvas_direction(select(vec3f(uv, 1.0), panorama_direction(uv), BAKE_PANORAMA));
    var ray = SkyRay(direction, uv, pixel, vec2f(texel));
    if SKY_CUBEMAP {
        ray = map_ray(direction, square_point(direction), f32(2 * RADIANCE_SIZE), ray.spot);
    }
    var light = finite_within(sky_light(ray), 1e30);
    gave_nan &= all(pixel < bake_tile.picture); // The last tiles overhang.
    if BAKE_AVERAGES && SKY_SCALE == 1u {
        let so_far = bitcast<vec4f>(textureLoad(samples_so_far, texel, 0));
        light = select(light, mix(so_far, light, bake_tile.share), bake_tile.share < 1.0);
    }
    return bitcast<vec4u>(light);
}
