// The lake's ripples: trains of small waves, as steep as the gust over them.
#import "render/common/wind.wgsl"
#import "render/water/lake.wgsl"

override WAVE_TRAINS: u32 = 20u;
const LONGEST_WAVE = 4.5; // Metres. A lake's fetch raises nothing longer.
const SHORTEST_WAVE = 0.07;

struct Waves {
    normal: vec3f, // Of the waves that a pixel resolves.
    blur: f32, // The RMS slope, along one axis, of those that it does not.
}

// The RMS slope. Lulls stay glassy; a gust roughens the water in patches, as it dips and lifts.
fn wave_steepness(ground: vec2f) -> f32 {
    let wind = winds.now;
    let p = (to_wind_axes(wind, ground) - wind.drift) / WIND_DRIFT_PERIOD;
    let patches = 0.62 * wrapped_noise(p * vec2f(16.0, 26.0), 15, 3u)
        + 0.26 * wrapped_noise(p * vec2f(64.0, 128.0), 63, 4u)
        + 0.12 * wrapped_noise(p * vec2f(256.0, 512.0), 255, 5u);
    let breeze = wind.speed / 6.0;
    let ruffled = smooth_ramp(0.3, 0.8, gust(wind, ground) * (0.25 + 1.1 * patches) * sqrt(breeze));
    return lake.ripples * (0.007 * min(breeze, 2.5) + 0.075 * ruffled * sqrt(breeze));
}

// `footprint` holds the metres that a step of one pixel across and down covers on the water.
fn waves_at(ground: vec2f, footprint: mat2x2f) -> Waves {
    let wind = winds.now;
    let p = to_wind_axes(wind, ground);
    let across = vec2f(-wind.direction.y, wind.direction.x);
    // Slow shifts of phase keep the trains from weaving a regular net.
    let warp = vec2f(value_noise(p * 0.21, 6u), value_noise(p * 0.13, 7u)) + 0.25 * value_noise(p * 1.1, 8u);
    var slope = vec2f(0.0);
    var unresolved = 0.0;
    for (var train = 0u; train < WAVE_TRAINS; train++) {
        let dice = unpack4x8unorm(hash(train + 77u));
        let wavelength = LONGEST_WAVE * pow(SHORTEST_WAVE / LONGEST_WAVE, f32(train) / f32(WAVE_TRAINS - 1u));
        let angle = 2.6 * (fract(0.618034 * f32(train)) - 0.5);
        let heading = wind.direction * cos(angle) + across * sin(angle);
        let hertz = sqrt(9.81 / (TAU * wavelength)); // Deep-water dispersion.
        let phase = dot(ground - lake.centre, heading) / wavelength + 4.0 * dot(dice.xy - 0.5, warp) + dice.z;
        let resolved = smooth_ramp(0.45, 0.15, length(heading * footprint) / wavelength);
        slope += heading * resolved * cos(TAU * (fract(phase) - wind_turns(wind, hertz)));
        unresolved += 1.0 - resolved * resolved;
    }
    let steepness = wave_steepness(ground);
    slope *= steepness * sqrt(2.0 / f32(WAVE_TRAINS));
    let blur = steepness * sqrt(0.5 * (0.15 + unresolved / f32(WAVE_TRAINS)));
    return Waves(normalize(vec3f(-slope.x, 1.0, -slope.y)), blur);
}

fn waves_under(pixel: vec2u, depth: f32) -> Waves {
    let ray = pixel_ray(vec2f(pixel) + 0.5);
    let scale = depth / view.focal;
    let across = (view.right - ray * view.right.y / ray.y).xz * scale;
    let down = (view.up - ray * view.up.y / ray.y).xz * scale;
    return waves_at(view.position.xz + depth * ray.xz, mat2x2f(across, down));
}
