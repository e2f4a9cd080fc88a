// How much of a sun the sky makes plausible, for the lights with `dims_with_sky`.

#import "gpu/library/math.wgsl"
#import "render/frame/lights.wgsl"
#import "render/frame/night.wgsl"
#import "render/sky/map_light.wgsl"
#import "render/sky/tints.wgsl"

struct Dimming { each: array<vec4f, MOST_LIGHTS> } // x is 1 for a light that dims, or 0.
var<uniform> dimming: Dimming;
var<storage, read_write> night_sky_out: NightSky;

const DOME_SAMPLES = 512u;
const GOLDEN_TURN = 2.39996323; // Radians from one sample of a Fibonacci spiral to the next.

// A sun's energy over its clear sky's luminance. The built-in sky has 9 to 10 from 9° upwards.
const SUN_TO_SKY = 10.0;
const MOON_TO_SKY = 4.0; // Enough to show the land's form, and to leave it darker than the sky.
// Authors paint the night far brighter than it is: up to a luminance of 0.03 among public skies,
// whose dimmest days have 0.045.
const NIGHT_TO_DAY = vec2f(0.028, 0.06);
// Cloud is grey, and open sky has colour, whether that of noon or of dusk.
const CLOUD_TO_OPEN_SATURATION = vec2f(0.35, 0.5);
// The share of open sky over which the sun comes out: from overcast to broken cloud.
const OPEN_SHARES = vec2f(0.05, 0.3);
// A sun also shows by its glare, in multiples of the sky's luminance. Behind cloud it has up to 5.
const GLARES = vec2f(6.0, 12.0);

fn shown_sky(direction: vec3f) -> vec3f {
    return max(skylight.background_gain * sky_level(sky_levels.places[0], sky_point(direction)), vec3f(0.0));
}

struct Dome { typical: f32, open_share: f32 }

// The sky over the horizon. The mean is of square roots, so that stars and a moon count for little.
fn survey_dome() -> Dome {
    var sum = vec2f(0.0);
    for (var index = 0u; index < DOME_SAMPLES; index++) {
        let rise = (f32(index) + 0.5) / f32(DOME_SAMPLES);
        let turn = GOLDEN_TURN * f32(index);
        let run = sqrt(1.0 - rise * rise);
        let color = shown_sky(vec3f(run * cos(turn), rise, run * sin(turn)));
        let most = max(max(color.r, color.g), color.b);
        let saturation = (most - min(min(color.r, color.g), color.b)) / max(most, 1e-12);
        sum += vec2f(sqrt(luminance(color)), smoothstep(CLOUD_TO_OPEN_SATURATION.x, CLOUD_TO_OPEN_SATURATION.y, saturation));
    }
    let mean = sum / f32(DOME_SAMPLES);
    return Dome(max(square(mean.x), 1e-12), mean.y);
}

@compute @workgroup_size(8)
fn dim_lights(@builtin(local_invocation_index) index: u32) {
    let light = lights.each[index];
    let dome = survey_dome();
    let day = smoothstep(log2(NIGHT_TO_DAY.x), log2(NIGHT_TO_DAY.y), log2(dome.typical));
    let strongest = dome.typical * mix(MOON_TO_SKY, SUN_TO_SKY, day);
    let glare = luminance(shown_sky(light.direction)) / dome.typical;
    let uncovered = max(smoothstep(OPEN_SHARES.x, OPEN_SHARES.y, dome.open_share), smoothstep(GLARES.x, GLARES.y, glare));
    let share = uncovered * min(strongest / max(abs(luminance(light.color)), 1e-12), 1.0);
    light_tints_out.each[index] = vec4f(mix(1.0, share, dimming.each[index].x));
    if index == 0u {
        night_sky_out = NightSky(dome.typical, 1.0 - day);
    }
}
