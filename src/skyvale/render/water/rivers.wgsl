// What a current does to the surface.
#import "render/water/foam.wgsl"
#import "render/water/fresh.wgsl"

const RIVER_PERIOD = 2.4; // Seconds for which the current carries a pattern, while it fades in and out.
const RIVER_CYCLES = 1024.0;
const RIVER_OCTAVES = 4u;
const LONGEST_BOIL = 2.3; // Metres.

// Two patterns take turns to drift with the current (Vlachos 2010). Steep water is rough and white.
@hook fn running_at(xz: vec2f, footprint: WaterFootprint, current: Current, cover: f32) -> Running {
    let blur = foam_blur(footprint);
    let speed = length(current.velocity);
    // The bed stays where it is, with its steps and pools.
    let bed = foam_tap(xz, 37.0, max(blur, 0.5));
    let ledges = foam_tap(xz.yx, 13.0, max(blur, 0.4));
    let reach = foam_tap(xz, 230.0, max(blur, 5.0)); // Glassy glides alternate with riffles.
    let fall = current.fall * exp2(3.5 * bed.z + 3.6 * ledges.y);
    let steepness = saturate(3.0 * speed) * min((0.012 + 0.85 * sqrt(fall)) * exp2(2.0 * reach.y + bed.w), 0.36);

    var slope = vec2f(0.0);
    var pattern = vec2f(0.0);
    var shown = 0.0;
    for (var layer = 0u; layer < 2u && speed > 0.0; layer++) {
        // Reaches take their turns at different times. A finer offset would scramble the drift.
        let clock = waters.river_clock + 0.5 * f32(layer) + reach.w;
        let age = fract(clock);
        let weight = sin(PI * age); // The two squares add up to 1, so the pattern's contrast holds.
        let jump = unpack4x8unorm(hash(2u * (u32(clock + 1.0) % u32(RIVER_CYCLES)) + layer)).xy;
        let p = xz + 61.0 * jump - current.velocity * (RIVER_PERIOD * (age - 0.5));
        var octave = Octave(vec2f(0.8, 0.6) / (LONGEST_BOIL * WAVES_A_TILE), jump, vec2f(1.0, 0.0), LONGEST_BOIL, 0.0);
        var share = 1.0;
        for (var index = 0u; index < RIVER_OCTAVES && share > 0.0; index++) {
            share = resolved_share(octave.length, footprint);
            slope += weight * share * octave_slope(octave, p).xy;
            shown += square(weight * share);
            octave.heading = mat2x2f(-0.42, 0.9075, -0.9075, -0.42) * octave.heading / 0.41;
            octave.length *= 0.41;
            octave.turn = vec2f(cos(4.0 * age), sin(4.0 * age)); // Short ones churn, more slowly than any current runs.
        }
        // The current draws foam out into streaks.
        let drawn = current.velocity * (0.13 / max(speed, 0.3));
        let lace = foam_tap(p + drawn, 7.0, blur) + foam_tap(p, 7.0, blur) + foam_tap(p - drawn, 7.0, blur);
        pattern += weight * 0.42 * lace.xy;
    }
    let waves = Waves(slope * steepness * inverseSqrt(f32(RIVER_OCTAVES)), square(steepness) * (1.15 - shown / f32(RIVER_OCTAVES)));
    // Even a torrent has dark tongues between its breaking waves. Only a waterfall is all white.
    let rapids = 0.62 * sqrt(ramp(0.015, 0.3, fall)) + 0.25 * ramp(0.3, 1.5, fall);
    let round_stones = ramp(0.12, 0.02, cover) * ramp(0.002, 0.03, fall) * ramp(0.0, 0.015, cover);
    let flecks = 0.07 * saturate(speed) * ramp(0.25, 0.48, bed.w);
    let white = max(rapids, 0.3 * round_stones + flecks);
    let foam = whiteness(white, mix(pattern.x, pattern.y, 0.3 + 0.4 * rapids), ramp(0.03, 0.8, blur));
    return Running(waves, foam, rapids * saturate(rapids + pattern.y));
}
