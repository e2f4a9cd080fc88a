// The lake's ripples: trains of small waves, as steep as the gust over them.
#import "render/frame/wind.wgsl"
#import "render/water/lake.wgsl"

override WAVE_TRAINS: u32 = 20u;
const LONGEST_WAVE = 4.5; // Metres. A lake's fetch raises nothing longer.
const SHORTEST_WAVE = 0.07;

struct Waves {
    normal: vec3f, // Of the waves that a pixel resolves.
    blur: f32, // The RMS slope, along one axis, of those that it does not.
}

// Noise from -1 to 1 that drifts with the air, at so many cells a period along and across it.
fn drifting(p: vec2f, along: i32, across: f32, seed: u32) -> f32 {
    return 2.0 * wrapped_noise(p * vec2f(f32(along), across), along - 1, seed) - 1.0;
}

// The RMS slope. Lulls stay glassy. A gust touches down in patches, whose edges are combed into
// streaks that run downwind. `metres` is the length of water that a pixel covers.
fn wave_steepness(ground: vec2f, metres: f32) -> f32 {
    let wind = winds.now;
    let p = (to_wind_axes(wind, ground) - wind.drift) / WIND_DRIFT_PERIOD;
    let wide = drifting(p, 32, 260.0, 4u);
    let streaks = drifting(p, 128, 900.0, 5u) * ramp(9.0, 3.0, metres)
        + 0.7 * drifting(p, 512, 3100.0, 9u) * ramp(3.0, 0.8, metres);
    let patches = 0.62 + 0.62 * drifting(p, 8, 45.0, 3u) + 0.3 * wide + 0.17 * streaks;
    // From afar many fronts show at once, and would read as stripes.
    let far = 0.8 * smooth_ramp(4.0, 14.0, distance(ground, view.position.xz) / wind.wavelength);
    let front = mix(gust_behind(wind, ground, 0.1 * wide + 0.06 * streaks), 0.46, far);
    let breeze = sqrt(wind.speed / 6.0);
    let ruffled = smooth_ramp(0.25, 1.0, (0.25 + 0.75 * front) * patches * breeze + 0.2 * front);
    return lake.ripples * breeze * (0.009 + 0.08 * ruffled);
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
    let steepness = wave_steepness(ground, length(footprint[1]));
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
