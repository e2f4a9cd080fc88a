// The one wind. Everything that moves reads `gust` at its own place on the ground.
#import "gpu/library/math.wgsl"
#import "gpu/library/noise.wgsl"

// Both clocks wrap on the host, in float64, at periods that the field repeats over. So the wind
// neither jumps nor coarsens, however late the time.
struct Wind {
    direction: vec2f, // Unit, world xz, downwind.
    speed: f32, // m/s. Scale every movement by it, so that a calm is still.
    wavelength: f32, // Metres from crest to crest.
    travel: f32, // Wavelengths that the fronts have moved, modulo WIND_TRAVEL_PERIOD.
    clock: f32, // Seconds modulo WIND_CLOCK_PERIOD; 0 in a calm.
    drift: vec2f, // Metres that the air has moved downwind and across, modulo WIND_DRIFT_PERIOD.
}

// `before` is the moment that optical flow is measured from.
struct Winds { now: Wind, before: Wind }
var<uniform> winds: Winds;

const WIND_TRAVEL_PERIOD = 1024.0;
const WIND_CLOCK_PERIOD = 256.0;
const WIND_DRIFT_PERIOD = 4096.0;

// World xz as metres downwind and across the wind.
fn to_wind_axes(wind: Wind, ground: vec2f) -> vec2f {
    return vec2f(dot(ground, wind.direction), dot(ground, vec2f(-wind.direction.y, wind.direction.x)));
}

// Gust strength, 0 to 1, `behind` wavelengths upwind of `ground`'s own: a plant's lag.
fn gust_behind(wind: Wind, ground: vec2f, behind: f32) -> f32 {
    let p = to_wind_axes(wind, ground) / wind.wavelength + vec2f(behind - wind.travel, 0.0);
    // Fronts are bent and broken into lobes, so that they read as weather and not as stripes.
    let bend = wrapped_noise(p * vec2f(0.125, 0.7), 127, 1u);
    let lobes = wrapped_noise(p * vec2f(1.0, 2.3), 1023, 2u);
    let front = sin(TAU * (p.x + 1.1 * bend + 0.22 * lobes));
    return saturate(0.26 + 0.4 * lobes + (0.3 + 0.26 * lobes) * front) * min(wind.speed, 1.0);
}

fn gust(wind: Wind, ground: vec2f) -> f32 {
    return gust_behind(wind, ground, 0.0);
}

// Turns, modulo 1, of something that goes round at about `hertz`, which must not vary in time.
fn wind_turns(wind: Wind, hertz: f32) -> f32 {
    return fract(round(hertz * WIND_CLOCK_PERIOD) * (wind.clock / WIND_CLOCK_PERIOD));
}

// A sway from -1 to 1; `phase` is in turns.
fn wind_wave(wind: Wind, hertz: f32, phase: f32) -> f32 {
    return sin(TAU * (wind_turns(wind, hertz) + phase));
}
