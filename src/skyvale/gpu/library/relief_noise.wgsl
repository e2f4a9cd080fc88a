// Noise for land and rock.
#import "gpu/library/noise.wgsl"

// Four unrelated numbers from 0 to 1.
fn lattice_random(at: vec2i, seed: u32) -> vec4f {
    return unpack4x8unorm(hash_cell(at, seed));
}

fn lattice_ramp(p: vec2f, corner: vec2i, mask: vec2i, seed: u32) -> f32 {
    return dot(lattice_random((vec2i(floor(p)) + corner) & mask, seed).xy - 0.5, fract(p) - vec2f(corner));
}

// Perlin's noise, from about -1 to 1. It repeats where `cell & mask` does.
fn wrapped_gradient_noise(p: vec2f, mask: vec2i, seed: u32) -> f32 {
    let f = fract(p);
    let w = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    let near = mix(lattice_ramp(p, vec2i(0, 0), mask, seed), lattice_ramp(p, vec2i(1, 0), mask, seed), w.x);
    let far = mix(lattice_ramp(p, vec2i(0, 1), mask, seed), lattice_ramp(p, vec2i(1, 1), mask, seed), w.x);
    return 4.0 * mix(near, far, w.y);
}

fn gradient_noise(p: vec2f, seed: u32) -> f32 {
    return wrapped_gradient_noise(p, vec2i(-1), seed);
}
