// Ice on still water. It grows out from the shore, and snow lies on it where the wind leaves any.
#import "render/frame/year.wgsl"
#import "render/water/surface.wgsl"

const ICE_BELT_METRES = 120.0; // Of height, over which waters go from open to frozen.
const LAST_TO_FREEZE = 6.0; // Metres of depth.
const FREEZING_CURRENTS = vec2f(0.4, 2.2); // m/s: under the first all freezes, and over the second nothing.

@hook fn ice_at(position: vec3f, depth: f32, speed: f32) -> Ice {
    let cold = season.ice * saturate(0.5 + (position.y - season.ice_level) / ICE_BELT_METRES);
    let blur = 1.0 / (pixels_per_metre(position) * sqrt(max(abs(normalize(view.position - position).y), 0.02)));
    let p = downwind_and_across(position.xz);
    let streaks = 0.6 * gradient_noise(p * vec2f(0.011, 0.02), 60u) + 0.35 * gradient_noise(p * vec2f(0.04, 0.13), 61u) * ramp(12.0, 4.0, blur)
        + 0.2 * drift_shape(2.0 * position.xz) * ramp(2.0, 0.6, blur);
    let resists = 0.7 * sqrt(saturate(depth / LAST_TO_FREEZE)) + ramp(FREEZING_CURRENTS.x, FREEZING_CURRENTS.y, speed) * ramp(0.1, 1.2, depth) + 0.15 + 0.22 * streaks;
    let firmness = 1.05 * cold - max(resists, 0.0);
    let share = smooth_ramp(0.0, 0.02, firmness) * ramp(0.0, 0.02, cold);
    let snow = hidden_by_snow(0.5 * season.snow_depth * snow_share(position.y, 0.0) * cold * (1.0 - season.thaw));
    let swept = 0.8 * season.windiness * ramp(0.0, 1.5, depth);
    let lies = smooth_ramp(-0.12, 0.2, 1.9 * snow - 1.0 - swept + streaks);
    // Thawing ice is grey and rotten. Water soaks it in patches, which merge towards its edge.
    let patches = gradient_noise(0.22 * p, 62u) * ramp(4.0, 1.5, blur) + 0.5 * gradient_noise(0.9 * p, 63u) * ramp(1.0, 0.3, blur);
    let drained = smooth_ramp(-0.6, 1.3, patches + 2.0 * min(firmness, 0.3));
    let white = mix(0.06 + 0.3 * season.thaw * drained + 0.08 * streaks, saturate(0.93 + 0.16 * streaks), lies);
    let snowy = snow_surface(position, vec3f(0.0, 1.0, 0.0), 0.12 * lies, blur, blur).normal;
    return Ice(share, white, -lies * snowy.xz / snowy.y);
}
