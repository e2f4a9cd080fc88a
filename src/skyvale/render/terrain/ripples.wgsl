// Ripples in sand. They lie across the wind, bend with the contours, and fork.
#import "render/frame/wind.wgsl"

const RIPPLE_METRES = 0.12; // From crest to crest.
const RIPPLE_RISE = 0.04; // Of that, from the mean surface to a crest.
const RIPPLED_SLOPES = vec2f(0.86, 0.93); // The normal's y: a slip face is past the first, and clean.

// `turn` is the cosine and sine of their phase, which grows by `waves` radians a metre.
struct Ripples { turn: vec2f, waves: vec3f, height: f32 }

fn turned_by(turn: vec2f, other: vec2f) -> vec2f {
    return vec2f(turn.x * other.x - turn.y * other.y, turn.x * other.y + turn.y * other.x);
}

fn ripples_at(position: vec3f, normal: vec3f, metres: f32) -> Ripples {
    let wind = winds.now.direction;
    let p = to_wind_axes(winds.now, position.xz) / metres;
    let waves = vec3f(wind.x, 0.9, wind.y) * (TAU / metres);
    let wander = 9.0 * value_noise(p * vec2f(0.05, 0.09), 3u) + 2.4 * value_noise(p * vec2f(0.6, 0.8), 4u);
    let phase = TAU * fract(dot(position, waves) / TAU) + wander;
    // A ripple forks where this pair of patterns passes through zero.
    let pair = vec2f(value_noise(p * vec2f(0.2, 0.16), 5u), value_noise(p * vec2f(0.17, 0.19) + 0.5, 6u)) - vec2f(0.37, 0.5);
    let turn = turned_by(vec2f(cos(phase), sin(phase)), normalize(pair + 1e-6));
    let grown = mix(0.45, 1.0, smooth_ramp(0.2, 0.6, value_noise(0.021 * p, 7u))) * smooth_ramp(0.0, 0.07, length(pair)) * smooth_ramp(RIPPLED_SLOPES.x, RIPPLED_SLOPES.y, normal.y);
    return Ripples(turn, waves, RIPPLE_RISE * metres * grown);
}

// The height, about -1 to 1, and its change with the phase. The lee side is the steeper.
fn ripple_profile(turn: vec2f) -> vec2f {
    let twice = turned_by(turn, turn);
    let thrice = turned_by(twice, turn);
    return vec2f(turn.y - 0.26 * twice.y + 0.07 * thrice.y, turn.x - 0.52 * twice.x + 0.21 * thrice.x);
}
