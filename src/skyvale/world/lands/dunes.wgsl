// Dunes. The wind heaps sand up to a brink, and what it drops beyond slides to the angle of repose.
// Meanwhile a sample holds its height, its shelter from the wind, its sand, and the ground under it.
#import "world/lands/rock.wgsl"

struct Dunes {
    spacing: f32,
    height: f32,
    turn: f32,
    brink: f32,
    sinuosity: f32,
    lobes: f32,
    supply: f32,
    forks: f32,
    peaked: f32,
}

var<uniform> dunes: Dunes;

const REPOSE = 0.625;  // Of dry sand: 32°.
const DROPPED = 0.95;  // The slope of a lee before it slides.
const SAND_LINE = vec2f(40.0, 140.0);  // Metres above the basin, over which the sand gives out.

// A sheet of sand `scale.metres` deep lies on the low ground.
@compute @workgroup_size(8, 8)
fn spread_sand(@builtin(global_invocation_id) id: vec3u) {
    let ground = height_of(vec2i(id.xy));
    let sand = smooth_ramp(SAND_LINE.y, SAND_LINE.x, ground);
    textureStore(new_sheet, id.xy, vec4f(ground + scale.metres * sand, 0.0, sand, ground));
}

@compute @workgroup_size(8, 8)
fn heap_dunes(@builtin(global_invocation_id) id: vec3u) {
    var here = sheet_at(vec2i(id.xy));
    let layer = 40u + 8u * u32(dunes.spacing);
    let wind = vec2f(cos(radians(dunes.turn)), sin(radians(dunes.turn)));
    let p = mat2x2f(wind.x, -wind.y, wind.y, wind.x) * headed(place_of(vec2i(id.xy))) / dunes.spacing;
    // Ridges are the waves of a phase. Where this vector passes through 0, one of them ends.
    let disorder = vec2f(1.0 - dunes.forks + land_noise(p, 3.7, layer), land_noise(p, 3.7, layer + 1u));
    let swing = land_noise(p * vec2f(0.6, 1.0), dunes.lobes, layer + 2u);
    let phase = p.x + atan2(disorder.y, disorder.x) / TAU + 0.7 * land_noise(p, 6.0, layer + 3u) + dunes.sinuosity * swing;
    let t = fract(phase);

    // A low part of a ridge moves faster than a high one, which gives a barchan its horns.
    let crest = vec2f(p.x - t, p.y);
    let lobe = land_noise(crest * vec2f(1.3, 1.0), 0.8 * dunes.lobes, layer + 4u);
    let fed = dunes.supply + 0.25 * land_noise(p, 9.0, layer + 5u);
    let bulk = max(mix(lobe - 0.25, 0.85 + 0.3 * lobe, fed), 0.0);
    let size = min(bulk, 1.3) * smoothstep(0.0, 0.55, length(disorder));
    let height = dunes.height * size * here.z * (1.0 - here.y);
    let brink = clamp(dunes.brink + (0.45 - 0.3 * saturate(fed)) * (0.8 - bulk), 0.3, 0.95);
    let back = brink * mix(sqrt(saturate(size)), 1.0, smoothstep(0.4, 0.9, fed));
    // Two winds leave both flanks alike.
    let lee = min(max(1.3 * height / (DROPPED * dunes.spacing), smooth_ramp(0.7, 0.5, dunes.brink)), 1.0 - brink);
    let up = saturate(1.0 - (brink - t) / max(back, 1e-3));
    let down = saturate(1.0 - (t - brink) / max(lee, 1e-3));
    let rounded = square(sin(1.35 * up)) / square(sin(1.35));
    let profile = select(down * mix(1.0, down, 0.5), mix(rounded, up * up, dunes.peaked), t < brink);
    // A grid that is too coarse for them gets their mean depth.
    here.x += height * mix(0.4, profile, smoothstep(4.0, 9.0, dunes.spacing / grid.cell));
    let slip_face = smooth_ramp(brink - 0.2, brink - 0.02, t) * smoothstep(0.0, 0.3, down);
    let bare = smooth_ramp(1.5, 0.0, here.x - here.w);
    here.y = max(here.y, max(slip_face * smoothstep(0.0, 0.5, size) * smoothstep(0.5, 0.65, dunes.brink), bare));
    textureStore(new_sheet, id.xy, here);
}

// No sand stands above the angle of repose from a sample about `scale.metres` away.
@compute @workgroup_size(8, 8)
fn avalanche(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var here = sheet_at(at);
    for (var i = 0; i < 16; i++) {
        let step = steps.each[i];
        here.x = min(here.x, height_of(at + vec2i(step.xy)) + REPOSE * step.z);
    }
    here.x = max(here.x, here.w);
    textureStore(new_sheet, at, here);
}

struct Steps { each: array<vec4f, 16> }  // Samples along x and z, and the metres that they make.

var<uniform> steps: Steps;

// Where the wind has taken the sand, it leaves gravel.
@compute @workgroup_size(8, 8)
fn mark_sand(@builtin(global_invocation_id) id: vec3u) {
    let here = sheet_at(vec2i(id.xy));
    let drifted = 0.25 * land_noise(headed(place_of(vec2i(id.xy))) * vec2f(0.2, 1.0), 40.0, 39u);
    let sand = smoothstep(0.1, 0.5, here.x - here.w + drifted * here.z);
    textureStore(new_sheet, id.xy, vec4f(here.x, here.z * (1.0 - sand), sand, 0.0));
}
