// Decisions from `lattice_random` that no adapter's rounding can change.

// 1 for this share of the numbers, which are 255ths, and 0 for the rest. Shares are hundredths.
fn happens(random: f32, share: f32) -> f32 {
    return f32(random + 0.001 < share);
}

// Two more numbers from 0 to 1, from the low bits of these.
fn more_random(random: vec2f) -> vec2f {
    return fract(16.0 * random + 0.03);
}
