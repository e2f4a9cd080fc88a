// Mist lies in flat banks, which drift with the wind.
#import "render/air/layers.wgsl"
#import "render/common/wind.wgsl"

const BANK_TAPS = 3u;

fn mist_banks(position: vec3f) -> f32 {
    // A ray that climbs out of the mist meets its banks only while it is inside.
    let inside = 1.0 / max((position.y - view.eye.y) * 0.5 * haze.thinning.y, 1.0);
    var sum = 0.0;
    for (var tap = 0u; tap < BANK_TAPS; tap++) {
        let spot = mix(view.eye, position, inside * (0.9 - 0.23 * f32(tap)));
        let drifted = (to_wind_axes(winds.now, spot.xz) - winds.now.drift) * (32.0 / WIND_DRIFT_PERIOD);
        // Shifting the pattern with height shears each bank into wisps.
        let sheared = drifted + spot.y * haze.thinning.y * vec2f(0.1, 0.15);
        sum += 0.7 * wrapped_noise(sheared, 31, 11u) + 0.3 * wrapped_noise(4.0 * sheared, 127, 12u);
    }
    return 2.0 * smooth_ramp(0.25, 0.75, sum / f32(BANK_TAPS));
}
