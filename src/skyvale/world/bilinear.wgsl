// Reading a grid between its samples. A sampler's weights would have 8 bits, and differ between adapters.

// `p` counts samples, and lies within the grid.
fn bilinear(map: texture_2d<f32>, p: vec2f) -> vec4f {
    let low = vec2i(p);
    let high = min(low + 1, vec2i(textureDimensions(map)) - 1);
    let left = mix(textureLoad(map, low, 0), textureLoad(map, vec2i(low.x, high.y), 0), fract(p.y));
    let right = mix(textureLoad(map, vec2i(high.x, low.y), 0), textureLoad(map, high, 0), fract(p.y));
    return mix(left, right, fract(p.x));
}

// `share` runs from 0 at the first sample to 1 at the last.
fn bilinear_across(map: texture_2d<f32>, share: vec2f) -> vec4f {
    return bilinear(map, saturate(share) * vec2f(textureDimensions(map) - 1u));
}
