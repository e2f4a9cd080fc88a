// The pattern of foam.
#import "render/water/waves.wgsl"

// Lace, froth, and two broad patterns. Each is spread evenly from 0 to 1.
var foam_tile: texture_2d<f32>;
var foam_sampler: sampler; // It repeats, and blends mips.

const FOAM_TEXELS = 512.0;

fn foam_blur(footprint: WaterFootprint) -> f32 {
    return sqrt(footprint.across * mix(footprint.across, footprint.along, 0.6));
}

// From -0.5 to 0.5, for a tile that is `metres` wide.
fn foam_tap(p: vec2f, metres: f32, blur: f32) -> vec4f {
    return textureSampleLevel(foam_tile, foam_sampler, p / metres, log2(blur * FOAM_TEXELS / metres) - 0.3) - 0.5;
}

// How white a pixel is, where foam covers a share of the water. `pattern` is from -0.5 to 0.5, and
// `lost` is how much of it is too fine to show.
fn whiteness(cover: f32, pattern: f32, lost: f32) -> f32 {
    let soft = mix(0.12, 0.5, lost);
    let thick = saturate(0.5 + 0.5 * (pattern + (cover - 0.5) * (1.0 + 1.6 * soft)) / soft);
    return thick * mix(0.3, 1.0, saturate(0.85 * cover + 1.1 * pattern + 0.1 * lost)) * saturate(30.0 * cover);
}
