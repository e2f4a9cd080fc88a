// The layout of the mountains' shadow map. For each place it holds the height below which the sun
// is hidden, and half the penumbra's height, both as shares of the terrain's relief.
// Its rows run away from the sun, and crowd towards its middle, where the terrain is finest.
// A texel is two halves in one word, and the rows are the texture's columns.

struct ShadeMap {
    centre: vec2f,
    away: vec2f,  // The unit direction in which shadows fall.
    core: f32,  // Metres from the centre within which texels are nearly even.
    squeeze: f32,  // From 0 for even texels, towards 1.
    lowest: f32,
    relief: f32,
    fall: f32,  // Metres that a shadow's edge drops a metre.
    blur: f32,  // Metres that the penumbra grows a metre.
    side: u32,
}

var<uniform> shade_map: ShadeMap;

// From (0, 0) at the middle of the first texel, along and across the shadows.
fn shade_texel(xz: vec2f) -> vec2f {
    let offset = (xz - shade_map.centre) / shade_map.core;
    let turned = vec2f(dot(offset, shade_map.away), offset.y * shade_map.away.x - offset.x * shade_map.away.y);
    let uv = 0.5 + 0.5 * turned * inverseSqrt(1.0 + shade_map.squeeze * turned * turned);
    return clamp(uv * f32(shade_map.side) - 0.5, vec2f(0.0), vec2f(f32(shade_map.side) - 1.001));
}

// Metres from the centre to a texel, along and across the shadows.
fn shade_offset(texel: vec2f) -> vec2f {
    let p = (texel + 0.5) / f32(shade_map.side) * 2.0 - 1.0;
    return shade_map.core * p * inverseSqrt(1.0 - shade_map.squeeze * p * p);
}
