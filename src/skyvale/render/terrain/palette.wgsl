// The albedos and factors of the biome's `Ground`.
struct Palette {
    soil: vec3f,
    mud: vec3f,
    moss: vec3f,
    litter: vec3f,
    far_forest: vec3f,
    silt: vec3f,
    stream: vec3f,
    foam: vec3f,
    snow: vec3f,
    old_snow: vec3f,
    stain: vec3f,
    mean: vec3f,
    lichen: vec3f,
    lichen_share: f32,
}

var<uniform> palette: Palette;
