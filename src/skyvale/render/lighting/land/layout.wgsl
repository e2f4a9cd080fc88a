// The layout of the maps of the land's light: squares whose texels crowd towards the middle, where
// the terrain is finest. They lie one under another in a texture.

struct LandMap {
    centre: vec2f,
    core: f32, // Metres from the centre within which texels are nearly even.
    squeeze: f32, // From 0 for even texels, towards 1.
    side: f32,
}

var<uniform> land_map: LandMap;
var linear_clamp: sampler;

// From 0 to 1 across a map, short of the outer half texel.
fn land_uv(xz: vec2f) -> vec2f {
    let offset = (xz - land_map.centre) / land_map.core;
    let margin = 0.5 / land_map.side;
    return clamp(0.5 + 0.5 * offset * inverseSqrt(1.0 + land_map.squeeze * offset * offset), vec2f(margin), vec2f(1.0 - margin));
}

fn land_place(texel: vec2f) -> vec2f {
    let across = texel / land_map.side * 2.0 - 1.0;
    return land_map.centre + land_map.core * across * inverseSqrt(1.0 - land_map.squeeze * across * across);
}
