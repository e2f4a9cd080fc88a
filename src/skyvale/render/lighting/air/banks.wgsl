// Mist lies in flat banks, which drift with the wind.
#import "render/frame/wind.wgsl"
#import "render/lighting/air/haze.wgsl"
#import "render/lighting/air/layers.wgsl"

const BANK_TAPS = 3u;

@hook fn mist_banks(position: vec3f) -> f32 {
    let reach = distance(position, view.eye);
    var sum = 0.0;
    for (var tap = 0u; tap < BANK_TAPS; tap++) {
        // Taps at fixed distances change smoothly up the picture, so they draw no level lines.
        let spot = mix(view.eye, position, min(160.0 * exp2(f32(tap)) / reach, 1.0));
        let drifted = (to_wind_axes(winds.now, spot.xz) - winds.now.drift) * (32.0 / WIND_DRIFT_PERIOD);
        // Shifting the pattern with height shears each bank into wisps.
        let sheared = drifted + spot.y * haze.thinning.y * vec2f(0.2, 0.3);
        sum += wrapped_noise(sheared, 31, 11u);
    }
    return mix(0.2, 1.8, smooth_ramp(0.15, 0.85, sum / f32(BANK_TAPS))); // No gap is quite clear.
}
