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
    summits: f32,
    cover: f32,
    forks: f32,
    peaked: f32,
    corridors: f32,
}

struct Barchans { spacing: f32, share: f32 }
struct Steps { each: array<vec4f, 16> }  // Samples along x and z, and the metres that they make.

var<uniform> dunes: Dunes;
var<uniform> barchans: Barchans;
var<uniform> steps: Steps;

const REPOSE = 0.625;  // Of dry sand: 32°.
const DROPPED = 0.95;  // The slope of a lee before it slides.
const GRAVEL = 0.3;  // As a share of scree.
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
    var p = mat2x2f(wind.x, -wind.y, wind.y, wind.x) * headed(place_of(vec2i(id.xy))) / dunes.spacing;
    p.y += 0.8 * dunes.sinuosity * land_noise(p, 1.1, layer + 6u);
    // Ridges are the waves of a phase. Where this vector passes through 0, one of them ends.
    let disorder = vec2f(1.0 - dunes.forks + land_noise(p, 2.9, layer), land_noise(p, 2.9, layer + 1u));
    let along = p * vec2f(0.75, 1.0) / dunes.lobes;
    let lobe = land_noise(along, 1.0, layer + 2u) + 0.25 * land_noise(along, 0.43, layer + 3u);
    // A low part of a ridge moves faster than a high one, so it lies further downwind.
    let t = fract(p.x + atan2(disorder.y, disorder.x) / TAU + land_noise(p, 5.0, layer + 4u) + dunes.sinuosity * lobe);
    let bulk = max(1.0 + dunes.summits * (0.7 * lobe + land_noise(p, 1.7, layer + 5u)), 0.0);
    let reached = smoothstep(-0.3, 0.3, 2.0 * dunes.cover - 1.0 + land_noise(p, 5.0, layer + 7u));
    let size = bulk * reached * (1.0 - exp(-12.0 * dot(disorder, disorder)));
    let height = dunes.height * size * here.z * (1.0 - here.y);
    // One wind drops its sand just past the brink. Two leave both flanks alike.
    let one_wind = smoothstep(0.5, 0.65, dunes.brink);
    let lee = mix(1.0 - dunes.brink, min(0.02 + 1.5 * height / (DROPPED * dunes.spacing), 1.0 - dunes.brink), one_wind);
    let up = saturate(1.0 + (t / dunes.brink - 1.0) / (1.0 - dunes.corridors));
    let down = saturate(1.0 - (t - dunes.brink) / (lee * (1.0 - dunes.corridors)));
    let profile = select(down * down, up * up * mix(2.4 - 1.4 * up, 1.0, dunes.peaked), t < dunes.brink);
    // A grid that is too coarse for them gets their mean depth.
    here.x += height * mix(0.35, profile, smoothstep(4.0, 9.0, dunes.spacing / grid.cell));
    let in_lee = smooth_ramp(dunes.brink - 0.15, dunes.brink, t) * smoothstep(0.0, 0.5, down) * one_wind;
    here.y = max(here.y, in_lee * smoothstep(0.0, 0.6, size));
    textureStore(new_sheet, id.xy, here);
}

// Each is a low dome, with a bite out of its lee where the wind eddies.
@compute @workgroup_size(8, 8)
fn heap_barchans(@builtin(global_invocation_id) id: vec3u) {
    var here = sheet_at(vec2i(id.xy));
    let layer = 41u + 8u * u32(barchans.spacing);
    var p = headed(place_of(vec2i(id.xy))) / barchans.spacing;
    p.x += 0.13 * land_noise(p, 0.7, layer);
    var tallest = 0.0;
    for (var i = 0; i < 9; i++) {
        let cell = vec2i(floor(p)) + vec2i(i % 3, i / 3) - 1;
        let random = lattice_random(cell, grid.seed + layer + 1u);
        let radius = mix(0.25, 0.62, random.z * random.z);
        let q = (p - vec2f(cell) - random.xy) / radius;
        let dome = max(1.0 - square(q.x / 1.35) - q.y * q.y, 0.0);
        let bite = max(length((q - vec2f(1.05, 0.0)) * vec2f(0.7, 1.0)) - 0.52, 0.0);
        let height = min(0.24 * dome * mix(dome, 1.0, 0.35), 1.4 * DROPPED * bite);
        tallest = max(tallest, radius * height * happens(random.w, barchans.share));
    }
    here.x = max(here.x, here.w + barchans.spacing * tallest * here.z * smoothstep(4.0, 9.0, barchans.spacing / grid.cell));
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

// A brink is rounded over one sample, or the grid would make a saw of it. Where the wind has taken
// the sand, it leaves gravel.
@compute @workgroup_size(8, 8)
fn settle_sand(@builtin(global_invocation_id) id: vec3u) {
    var here = vec4f();
    for (var i = 0; i < 9; i++) {
        let step = vec2i(i % 3, i / 3) - 1;
        here += sheet_at(vec2i(id.xy) + step) * f32(4 >> u32(dot(step, step))) / 16.0;
    }
    let drifted = 0.25 * land_noise(headed(place_of(vec2i(id.xy))) * vec2f(0.2, 1.0), 40.0, 39u);
    let sand = smoothstep(0.1, 0.5, here.x - here.w + drifted * here.z);
    textureStore(new_sheet, id.xy, vec4f(here.x, GRAVEL * here.z * (1.0 - sand), sand, 0.0));
}
