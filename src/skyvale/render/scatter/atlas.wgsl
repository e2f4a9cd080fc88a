// An atlas of cut-out pictures, of foliage or of whole plants, is three textures:
// a mask that is cut at 0.5, and a depth; the root of albedo, and transmission; normal and openness.
#import "render/scatter/types.wgsl"

var mip_sampler: sampler; // Bilinear, in the nearest mip.

// How a point on a plant looks, before its own tree's tint and neighbours.
struct Look {
    albedo: vec3f,
    transmission: f32, // As a share of the albedo; 0 for wood and stone.
    normal: vec3f,
    openness: f32,
}

// Where a point of a tile lies in the atlas, kept half a texel of the mip inside the tile.
fn picture_uv(size: vec2u, tile_size: vec2f, tile: vec2u, uv: vec2f, mip: u32) -> vec2f {
    let margin = 0.5 * f32(1u << mip);
    let texel = clamp(uv * tile_size, vec2f(margin), tile_size - margin);
    return (vec2f(tile) * tile_size + texel) / vec2f(size);
}

// The mip whose texels are about a pixel, for a tile that covers `pixels`. `dither` is 0 to 1.
fn picture_mip(tile_size: vec2f, pixels: f32, dither: f32) -> u32 {
    let level = 0.5 * log2(tile_size.x * tile_size.y / max(pixels, 1e-6)) - 0.1 + 0.5 * dither;
    return u32(clamp(level, 0.0, f32(CUT_OUT_MIPS - 1)));
}

fn decode_look(color: vec4f, form: vec4f) -> Look {
    return Look(color.rgb * color.rgb, color.a, 2.0 * form.xyz - 1.0, form.a);
}
