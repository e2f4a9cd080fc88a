// The wind's waves, on any water: one tile of an octave of waves, laid at many sizes.
//
// The tile is a complex field. Turning its phase moves the crests through their groups, and its
// imaginary part tells how long ago a crest went by. No octave needs mips: it fades into roughness.
#import "render/frame/wind.wgsl"
#import "render/water/bodies.wgsl"

const OCTAVES = 15u;
const WAVES_A_TILE = 24.0;

struct Octave {
    heading: vec2f, // Tiles a metre.
    offset: vec2f,
    turn: vec2f, // The cosine and sine of its phase.
    length: f32, // Metres from crest to crest.
    sea_slope: f32, // RMS.
}
struct Octaves { each: array<Octave, OCTAVES> }

var<uniform> octaves: Octaves;
var wave_heights: texture_2d<f32>; // Real and imaginary.
var wave_slopes: texture_2d<f32>; // The real slope along u and v, and the imaginary.
var linear_repeat: sampler;

fn octave_uv(octave: Octave, xz: vec2f) -> vec2f {
    return vec2f(dot(xz, octave.heading), xz.y * octave.heading.x - xz.x * octave.heading.y) + octave.offset;
}

// Its height now, and a quarter of a period on. Each has a variance of 1.
fn octave_height(octave: Octave, xz: vec2f) -> vec2f {
    let z = textureSampleLevel(wave_heights, linear_repeat, octave_uv(octave, xz), 0.0).xy;
    return vec2f(dot(z, octave.turn), z.y * octave.turn.x - z.x * octave.turn.y);
}

// Its slope along x and z, of variance 1; and about its `octave_height`.
fn octave_slope(octave: Octave, xz: vec2f) -> vec4f {
    let z = textureSampleLevel(wave_slopes, linear_repeat, octave_uv(octave, xz), 0.0);
    let slope = z.xy * octave.turn.x + z.zw * octave.turn.y;
    let way = octave.heading * (octave.length * WAVES_A_TILE);
    let height = 1.1 * (z.z * octave.turn.x - z.x * octave.turn.y);
    return vec4f(slope.x * way + slope.y * vec2f(-way.y, way.x), height, -1.1 * slope.x);
}

// The metres of water that a pixel covers.
struct WaterFootprint {
    across: f32,
    along: f32, // Away from the camera.
    away: vec2f, // That direction.
}

// `tilt` is the RMS slope of waves that are high enough to turn their faces to the camera.
fn footprint_at(offset: vec3f, tilt: f32) -> WaterFootprint {
    let range = length(offset);
    let across = range / view.focal;
    return WaterFootprint(across, across / (abs(offset.y) / range + tilt + 1e-6), offset.xz / max(length(offset.xz), 1e-9));
}

// How much of the waves of a length shows. They are short-crested, so they outlast a long footprint.
fn resolved_share(length: f32, footprint: WaterFootprint) -> f32 {
    return smooth_ramp(0.55, 0.15, mix(footprint.across, footprint.along, 0.55) / length);
}

struct Waves {
    slope: vec2f, // Of those that a pixel resolves.
    variance: f32, // Of the slope of those that it does not, over both axes.
}

// Noise from -1 to 1 that drifts with the air, at so many cells a period along and across it.
fn drifting(p: vec2f, along: i32, across: f32, seed: u32) -> f32 {
    return 2.0 * wrapped_noise(p * vec2f(f32(along), across), along - 1, seed) - 1.0;
}

// From 0 in a lull to about 1 in a gust. A gust touches down in patches, whose edges are combed into
// streaks that run downwind. `metres` is the length of water that a pixel covers.
fn gustiness(ground: vec2f, metres: f32) -> vec2f {
    let wind = winds.now;
    let p = (to_wind_axes(wind, ground) - wind.drift) / WIND_DRIFT_PERIOD;
    let wide = drifting(p, 32, 260.0, 4u);
    let streaks = drifting(p, 128, 900.0, 5u) * ramp(9.0, 3.0, metres)
        + 0.7 * drifting(p, 512, 3100.0, 9u) * ramp(3.0, 0.8, metres);
    let patches = 0.62 + 0.62 * drifting(p, 8, 45.0, 3u) + 0.3 * wide + 0.17 * streaks;
    // From afar many fronts show at once, and would read as stripes.
    let far = 0.8 * smooth_ramp(4.0, 14.0, distance(ground, view.position.xz) / wind.wavelength);
    let front = mix(gust_behind(wind, ground, 0.1 * wide + 0.06 * streaks), 0.46, far);
    return vec2f((0.25 + 0.75 * front) * patches, front);
}

const FIRST_RIPPLE = 7u; // Of the octaves. A lake's fetch raises nothing longer than its 4 m.
const RIPPLE_OCTAVES = 7u;

// Of a lake or a river, whose lulls stay glassy. `scale` is `Lake.ripples`.
fn wind_ripples(xz: vec2f, footprint: WaterFootprint, scale: f32) -> Waves {
    var slope = vec2f(0.0);
    var shown = 0.0;
    var share = 1.0;
    for (var index = FIRST_RIPPLE; index < FIRST_RIPPLE + RIPPLE_OCTAVES && share > 0.0; index++) {
        let octave = octaves.each[index];
        share = resolved_share(octave.length, footprint);
        slope += share * octave_slope(octave, xz).xy;
        shown += share * share;
    }
    let gusts = gustiness(xz, footprint.along);
    let breeze = sqrt(winds.now.speed / 6.0);
    let steepness = scale * breeze * (0.009 + 0.08 * smooth_ramp(0.25, 1.0, gusts.x * breeze + 0.2 * gusts.y));
    return Waves(slope * steepness * inverseSqrt(f32(RIPPLE_OCTAVES)), square(steepness) * (1.15 - shown / f32(RIPPLE_OCTAVES)));
}
