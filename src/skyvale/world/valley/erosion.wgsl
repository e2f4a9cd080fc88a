// The gullies that water cuts, and the scree cones at their feet.
#import "world/drainage.wgsl"
#import "world/valley/layout.wgsl"

var cones: texture_2d<f32>;  // The apex that covers a sample: x, z, height, and reach.
var new_cones: texture_storage_2d<rgba32float, write>;
var<uniform> cone_grid: Grid;  // Of `cones`, which finer grids read too.

// Stream power: a stream cuts by its slope and the area that it drains. `new_heights` gets the cut.
@compute @workgroup_size(8, 8)
fn incise(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let samples = f32(loads[index_of(at)].water) / SHARE;
    let slope = length(gradient_of(at, 2));
    let power = min(pow(samples, 0.35) - 1.0, 7.0) * smoothstep(0.1, 0.9, slope);
    leave_height(at, turn.strength * grid.cell * power);
}

// Banks slump into a cut, here `heights`, until it is a V.
@compute @workgroup_size(8, 8)
fn slump(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var cut = height_of(at);
    var total = 0.0;
    for (var i = 0; i < 8; i++) {
        let bank = height_of(at + neighbour(i));
        cut = max(cut, bank - 0.3 * grid.cell * length(vec2f(neighbour(i))));
        total += bank;
    }
    leave_height(at, mix(cut, total / 8.0, 0.15));
}

var cuts: texture_2d<f32>;

@compute @workgroup_size(8, 8)
fn lower(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    leave_height(at, height_of(at) - clamped_texel(cuts, at).x);
}

// The slope of a cone from this height: 35° for scree, and 45° for the old snow higher up.
fn repose(apex_height: f32) -> f32 {
    return mix(0.7, 1.0, smoothstep(850.0, 1150.0, apex_height));
}

// Straight at the angle of repose, with a toe that runs out a little.
fn cone_height(cone: vec4f, xz: vec2f) -> f32 {
    let out = distance(xz, cone.xy);
    let toe = min(out / cone.w, 1.0);
    return cone.z - repose(cone.z) * out * (1.0 - 0.07 * toe) - 0.25 * max(out - cone.w, 0.0);
}

// Rubble comes to rest where its gully flattens to the angle of repose.
@compute @workgroup_size(8, 8)
fn start_cones(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    let cliff = sqrt(f32(loads[index_of(at)].rubble) / SHARE) * grid.cell;  // Side of its area.
    let gradient = gradient_of(at, 4);
    let uphill = gradient / max(length(gradient), 1e-4);
    let above = (height_of(at + vec2i(round(4.0 * uphill))) - height_of(at)) / (4.0 * grid.cell);
    var below = 0.0;
    for (var i = 0; i < 6; i++) {
        let way = normalize(uphill + 0.7 * f32(i % 3 - 1) * vec2f(uphill.y, -uphill.x) + 1e-6);
        let reach = 9.0 + 11.0 * f32(i / 3);
        below = max(below, (height_of(at) - height_of(at - vec2i(round(reach * way)))) / (reach * grid.cell));
    }
    // Its toe must meet the ground within about 20 samples.
    let room = (repose(height_of(at)) + 0.05 - below) * 20.0 * grid.cell;
    let depth = min(min(0.2 * (cliff - 20.0), 40.0), room) * smoothstep(0.4, 0.7, above);
    let apex = vec4f(xz, height_of(at) + depth, 120.0 + 9.0 * depth);
    textureStore(new_cones, at, select(vec4f(xz, -1e4, 1.0), apex, depth > 2.0));
}

// A cone spreads to its neighbours for as long as it lies above the ground.
@compute @workgroup_size(8, 8)
fn spread_cones(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    var best = clamped_texel(cones, at);
    var top = max(cone_height(best, xz), height_of(at) - 0.4 * grid.cell);
    for (var i = 0; i < 4; i++) {
        let way = select(vec2i(1, 0), vec2i(1, 1), turn.number % 2u == 1u);
        let step = select(way, vec2i(-way.y, way.x), i >= 2) * (i % 2 * 2 - 1);
        let cone = clamped_texel(cones, at + step * i32(turn.strength));
        let height = cone_height(cone, xz);
        best = select(best, cone, height > top);
        top = max(top, height);
    }
    textureStore(new_cones, at, best);
}

// The highest cone of the four samples round `xz`.
fn cone_over(xz: vec2f) -> vec4f {
    let cell = vec2i(floor((xz - cone_grid.corner) / cone_grid.cell));
    var best = vec4f(xz, -1e4, 1.0);
    var top = -1e4;
    for (var i = 0; i < 4; i++) {
        let cone = clamped_texel(cones, cell + vec2i(i % 2, i / 2));
        let height = cone_height(cone, xz);
        best = select(best, cone, height > top);
        top = max(top, height);
    }
    return best;
}

// Noise that is constant along each line from a cone's apex.
fn tongues_of(cone: vec4f, xz: vec2f) -> f32 {
    let from_apex = xz - cone.xy;
    return land_noise(cone.xy * 0.05 + 60.0 * from_apex / (length(from_apex) + 8.0), 16.0, 44u);
}

var<storage, read_write> scree_depths: array<f32>;

@compute @workgroup_size(8, 8)
fn heap_scree(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    let cone = cone_over(xz);
    // Debris flows leave ribs and furrows that fan out from the apex.
    let furrows = abs(tongues_of(cone, xz)) - 0.4 + 0.35 * land_noise(xz, 31.0, 46u);
    let top = cone_height(cone, xz) + furrows * min(0.025 * distance(xz, cone.xy), 3.0);
    scree_depths[index_of(at)] = top - height_of(at);
    leave_height(at, -smooth_min(-top, -height_of(at), 3.0));
}
