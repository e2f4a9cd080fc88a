// From the network's nodes to the ground before its rock shows. In the end a sample holds its
// height, the rills that creep took from it, its slope, and the side of the area that it drains.
#import "world/lands/chance.wgsl"
#import "world/lands/node.wgsl"
#import "world/sheet.wgsl"

struct Valleys { datum: f32, winding: f32, bends: f32 }
struct Sweep { way: vec2i, taps: i32, metres: f32 }  // A pass along one axis, with `taps` each way.
struct Floors { radius: f32, depth: f32, basins: f32 }
struct Cores { spacing: f32, share: f32, radius: f32, height: f32, rounded: f32, lowest: f32 }

const BASIN_SIZE = 1500.0;  // Metres.
const RECUT = 0.5;  // The share of the streams' relief that the side of a widened valley has.
const RECUT_REACH = 100.0;  // Metres to each side, over which ground counts as such a side.

var<uniform> cores: Cores;
var<uniform> valleys: Valleys;
var<uniform> sweep: Sweep;
var<uniform> floors: Floors;

@hook fn source_at(at: vec2i) -> vec4f {
    let node = node_at(at);
    return vec4f(f32(node.height) / UNITS_A_METRE, 0.0, 0.0, f32(node.area));
}

// One shear after another bends the valleys, and cannot fold them.
@compute @workgroup_size(8, 8)
fn take_nodes(@builtin(global_invocation_id) id: vec3u) {
    var xz = place_of(vec2i(id.xy));
    var bend = valleys.bends;
    for (var layer = 0u; layer < 4u; layer += 2u) {
        xz.x += valleys.winding * bend * land_noise(xz * vec2f(0.4, 1.0), bend, layer);
        xz.y += valleys.winding * bend * land_noise(xz * vec2f(1.0, 0.4), bend, layer + 1u);
        bend *= 0.37;
    }
    let height = source_cubic(xz).x - valleys.datum;
    textureStore(new_sheet, id.xy, vec4f(height, 0.0, height, AREA_SIDE * sqrt(source_linear(xz).w)));
}

// Diffusion, as a Gaussian blur with a deviation of `sweep.metres`.
@compute @workgroup_size(8, 8)
fn creep(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let here = sheet_at(at);
    var total = vec2f();
    for (var i = -sweep.taps; i <= sweep.taps; i++) {
        let weight = exp(-0.5 * square(f32(i) * grid.cell / sweep.metres));
        total += weight * vec2f(height_of(at + i * sweep.way) - here.x, 1.0);
    }
    let change = total.x / total.y;
    textureStore(new_sheet, at, vec4f(here.x + change, here.y - change, here.zw));
}

// Lowers z, the height before creep, to where a paraboloid set down on any sample would cut it.
@compute @workgroup_size(8, 8)
fn scour(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var here = sheet_at(at);
    let curve = grid.cell * grid.cell / (2.0 * floors.radius);
    for (var i = -sweep.taps; i <= sweep.taps; i++) {
        here.z = min(here.z, sheet_at(at + i * sweep.way).z + curve * f32(i * i));
    }
    textureStore(new_sheet, at, here);
}

// Valleys take the scoured shape and ridges keep their own. Streams have since cut the sides again.
@compute @workgroup_size(8, 8)
fn widen(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let here = sheet_at(at);
    let reach = max(i32(RECUT_REACH / grid.cell), 1);
    let x = sheet_at(at + vec2i(reach, 0)).z - sheet_at(at - vec2i(reach, 0)).z;
    let z = sheet_at(at + vec2i(0, reach)).z - sheet_at(at - vec2i(0, reach)).z;
    let recut = RECUT * smoothstep(0.04, 0.4, length(vec2f(x, z)) / (2.0 * f32(reach) * grid.cell));
    let kept = mix(recut, 1.0, smoothstep(0.0, floors.depth, here.x - here.z));
    let basin = floors.basins * smoothstep(0.0, 0.55, land_noise(place_of(at), BASIN_SIZE, 4u)) * smooth_ramp(0.3, 0.0, kept);
    textureStore(new_sheet, at, vec4f(mix(here.z, here.x, kept) - basin, here.y * sqrt(kept), here.zw));
}

// Hard rock is left standing as the land round it wears down, but not on the valleys' floors.
@compute @workgroup_size(8, 8)
fn leave_cores(@builtin(global_invocation_id) id: vec3u) {
    let xz = place_of(vec2i(id.xy));
    var here = sheet_at(vec2i(id.xy));
    let p = xz / cores.spacing;
    let spurs = 0.45 * land_noise(xz, 0.8 * cores.radius, 5u) + 0.18 * land_noise(xz, 0.3 * cores.radius, 6u);
    var tallest = 0.0;
    for (var i = 0; i < 9; i++) {
        let cell = vec2i(floor(p)) + vec2i(i % 3, i / 3) - 1;
        let random = lattice_random(cell, grid.seed + 8u);
        let offset = (p - vec2f(cell) - random.xy) * cores.spacing;
        let size = mix(0.4, 1.0, random.z) * happens(random.w, cores.share);
        let long = 0.8 * (more_random(random.xy) - 0.5);
        let out = length(offset + 2.0 * long * dot(offset, long)) / cores.radius;
        let inside = max(1.0 - out * (1.0 + spurs) / max(size, 1e-3), 0.0);
        tallest = max(tallest, size * mix(inside, smoothstep(0.0, 1.0, inside), cores.rounded));
    }
    // Clefts part the larger ones into several summits.
    tallest *= 0.72 + 0.7 * min(abs(land_noise(xz, 0.9 * cores.radius, 7u)), 0.6);
    here.x += cores.height * tallest * smoothstep(0.3 * cores.lowest, cores.lowest, here.x) * smoothstep(0.7, 1.5, cores.radius / grid.cell);
    textureStore(new_sheet, id.xy, here);
}

@compute @workgroup_size(8, 8)
fn find_slopes(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let here = sheet_at(at);
    // The steeper side counts, so that a crest is as steep as its flanks.
    let x = max(abs(height_of(at + vec2i(1, 0)) - here.x), abs(height_of(at - vec2i(1, 0)) - here.x));
    let z = max(abs(height_of(at + vec2i(0, 1)) - here.x), abs(height_of(at - vec2i(0, 1)) - here.x));
    textureStore(new_sheet, at, vec4f(here.xy, length(vec2f(x, z)) / grid.cell, here.w));
}
