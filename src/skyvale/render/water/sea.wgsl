// The height of the sea: the wind's waves, and the surf that they become by the land.
#import "render/water/waves.wgsl"

@varied override HAS_SHORE: bool = false;
override HEIGHT_OCTAVES: u32 = 5u;

struct Sea {
    height: f32, // Significant, in metres.
    crest: f32, // Metres from the level, which no wave passes.
    peak_length: f32,
    slope_variance: f32, // Of all octaves.
    whitecaps: f32, // The share of the surface that they cover.
    breaks_at: f32, // Deviations of steepness, past which that share lies.
    first: u32, // The longest octave that counts.
    surf_clock: f32, // Waves that have come in, modulo SURF_WAVES.
}
var<uniform> sea: Sea;

const SURF_PERIOD = 7.0; // Seconds.
const SURF_WAVES = 72.0; // After so many, its groups repeat.
const BREAKING_DEPTH = 0.78; // A wave breaks at this share of the depth (McCowan 1894).
const RUN_UP = 0.42; // Of the surf's height, on a gentle beach.
const SLANT_M = 520.0; // Along a shore that lies with the wind, from one breaker to the next.
const CREST_SHARPNESS = 0.11; // Crests are sharper than troughs, as in Stokes' second order.

struct Surf {
    height: f32,
    age: f32, // From 0 as a crest passes, to 1 at the next.
    front: f32, // 1 on the crest, and falling down its face.
    breaking: f32, // Its height, as a share of what the depth allows.
    size: f32, // Metres of height that it came in with.
    swash: f32, // How far up the beach it is, from 0 to 1.
    longest: f32, // Metres. The shallows and the land's shelter damp longer waves of the wind.
}

fn surf_exposure(shore: Shore) -> f32 {
    return smooth_ramp(0.1, 0.42, shore.openness);
}

fn surf_hump(x: f32) -> f32 {
    return 1.0 / square(1.0 + x * x);
}

// Crests are lines of equal time from the land, so they slow, close up and turn to face it.
fn surf_at(xz: vec2f, shore: Shore) -> Surf {
    let steady = shore.seconds / SURF_PERIOD + sea.surf_clock - dot(xz, winds.now.direction) / SLANT_M;
    // Waves come in groups, and each is higher and earlier in some places than in others.
    let place = xz / WAVES_A_TILE;
    let group = textureSampleLevel(wave_heights, linear_repeat, place / 170.0 + steady / SURF_WAVES * vec2f(1.0, 2.0), 0.0).xy
        + 0.22 * textureSampleLevel(wave_heights, linear_repeat, place.yx / 23.0 + steady / SURF_WAVES * vec2f(2.0, -3.0), 0.0).xy;
    let age = fract(steady + 0.085 * group.y);
    let exposure = surf_exposure(shore);
    let inshore = smooth_ramp(SHORE_SECONDS, 0.45 * SHORE_SECONDS, shore.seconds);
    let size = sea.height * exposure * inshore * clamp(1.0 + 0.3 * group.x, 0.3, 1.7);

    // It rises as the fourth root of the depth falls (Green's law), and then lives on as a bore.
    let depth = max(shore.depth + 0.2 * size, 1e-3);
    let free = size * clamp(sqrt(sqrt(4.0 * sea.height / depth)), 0.75, 1.35);
    let breaking = free / (BREAKING_DEPTH * depth);
    let height = min(free, BREAKING_DEPTH * depth * mix(1.0, 0.6, ramp(1.0, 1.8, breaking)));
    let widths = mix(vec2f(0.36, 0.3), vec2f(0.24, 0.05), smooth_ramp(0.1, 1.0, breaking));
    let front = surf_hump((1.0 - age) / widths.y);
    let wave = height * (max(surf_hump(age / widths.x), front) - 0.75 * (widths.x + widths.y));
    let rising = age * (2.0 - age); // Swash runs up faster than it drains.
    let swash = 4.0 * rising * (1.0 - rising);
    let run_up = RUN_UP * size * swash * smooth_ramp(1.2 * sea.height + 1e-3, 0.0, shore.depth);
    let longest = min(7.0 * max(shore.depth, 0.0) + 0.15, 1.5 / (1.001 - exposure));
    return Surf(wave + run_up, age, front, breaking, size, swash, longest);
}

// The share of an octave that is left by the land.
fn surviving(octave: Octave, longest: f32) -> f32 {
    return saturate(longest / octave.length);
}

// Metres above the level. Only a share `near` of the wind's waves counts.
fn sea_height(xz: vec2f, near: f32) -> f32 {
    var surf = Surf();
    surf.longest = FAR;
    if HAS_SHORE {
        surf = surf_at(xz, shore_at(xz));
    }
    var height = 0.0;
    for (var step = 0u; step < HEIGHT_OCTAVES; step++) {
        let octave = octaves.each[min(sea.first + step, OCTAVES - 1u)];
        let z = octave_height(octave, xz);
        height += (z.x + CREST_SHARPNESS * (z.x * z.x - z.y * z.y)) * octave.sea_slope * octave.length * surviving(octave, surf.longest);
    }
    return clamp(surf.height + near * height / TAU, -sea.crest, sea.crest);
}
