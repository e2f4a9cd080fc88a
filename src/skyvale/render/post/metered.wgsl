// Applying what the meter read.

#import "render/post/develop.wgsl"
#import "render/post/display.wgsl"

struct Reading {
    gain: f32,
    night: f32,  // How far the eye has gone over to its rods, from 0 to 1.
}

var<uniform> reading: Reading;

const DAY_LIGHT = 0.08;  // Typical luminance of a landscape under a sun of energy 1.
const NIGHT_TINT = vec3f(0.7, 1.02, 1.69);  // Of luminance 1.
const NIGHT_SATURATION = 0.33;

// The luminance at which the cones have taken over by half.
@default fn cone_light() -> f32 {
    return DAY_LIGHT / 64.0;
}

// Rods see no colour, and what they see is felt as blue (Jensen et al. 2000, "Night rendering").
// Whatever is bright enough for the cones, a lamp or the last of the sunset, keeps its colour.
@hook fn metered(light: vec3f) -> vec3f {
    let level = max(luminance(light), 0.0);
    let rods = reading.night / (1.0 + level / cone_light());
    return reading.gain * mix(light, level * NIGHT_TINT, rods * (1.0 - NIGHT_SATURATION));
}
