// Hashes and noise. They are built on integers, so every driver gives the same values.

fn hash(seed: u32) -> u32 {
    var h = (seed ^ (seed >> 16u)) * 0x21f0aaadu;
    h = (h ^ (h >> 15u)) * 0x735a2d97u;
    return h ^ (h >> 15u);
}

fn hash_cell(cell: vec2i, seed: u32) -> u32 {
    return hash(u32(cell.x) * 0x9e3779b1u + u32(cell.y) * 0x85ebca77u + seed * 0xc2b2ae3du);
}

// A hash as a number in [0, 1).
fn to_unit(bits: u32) -> f32 {
    return f32(i32(bits >> 8u)) * (1.0 / 16777216.0);
}

// Smooth values in [0, 1] at a feature a unit, which repeat where `cell & mask` does.
fn wrapped_noise(p: vec2f, mask: i32, seed: u32) -> f32 {
    let corner = floor(p);
    let low = vec2i(corner) & vec2i(mask);
    let high = (low + 1) & vec2i(mask);
    let values = vec4f(
        to_unit(hash_cell(low, seed)),
        to_unit(hash_cell(vec2i(high.x, low.y), seed)),
        to_unit(hash_cell(vec2i(low.x, high.y), seed)),
        to_unit(hash_cell(high, seed)),
    );
    let t = p - corner;
    let w = t * t * (3.0 - 2.0 * t);
    let column = mix(values.xy, values.zw, w.y);
    return mix(column.x, column.y, w.x);
}

fn value_noise(p: vec2f, seed: u32) -> f32 {
    return wrapped_noise(p, -1, seed);
}
