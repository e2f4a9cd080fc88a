// Talus and alluvial fans. A sheet of them holds the apex that covers each sample, as x, z and
// height, and then the metres to a river.
#import "world/sheet.wgsl"

struct Cones {
    slope: f32,
    catchment: vec2f,
    depth: f32,
    reach: f32,
    scree: f32,
    overgrown: f32,
}

var<uniform> cones: Cones;
var soil: texture_2d<f32>;  // As soil.wgsl leaves it.

const TWELFTH_TURN = mat2x2f(0.8660254, 0.5, -0.5, 0.8660254);
const RIVER = vec2f(1200.0, 2000.0);  // Sides of the area from which a stream carries all debris off.
const RIVER_BED = 20.0;  // Metres to each side.
const BANK = 0.45;  // The slope at which debris thickens from there.
const NO_APEX = -1e5;
const APEX_RADIUS = 14.0;  // Metres over which it is rounded.

// Straight at the angle of repose, with a toe that ends within the cone's reach.
fn cone_height(apex: vec3f, xz: vec2f) -> f32 {
    let out = length(vec3f(xz - apex.xy, APEX_RADIUS)) - APEX_RADIUS;
    let beyond = max(out - cones.reach, 0.0);
    return apex.z - tan(radians(cones.slope)) * (out + beyond * beyond / cones.reach);
}

// A stream drops its load where the ground below is too gentle to carry it on.
@compute @workgroup_size(8, 8)
fn find_apexes(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let height = height_of(at);
    let repose = tan(radians(cones.slope));
    var above = 0.0;
    var backing = 0.0;  // An apex leans on the ground behind it.
    var room = 1e5;  // The depth at which its toe still meets the ground, whichever way.
    var way = vec2f(0.995, 0.0998) * cones.reach / grid.cell;  // Off the axes, where rounding would meet ties.
    for (var i = 0; i < 12; i++) {
        way = TWELFTH_TURN * way;
        let toe = vec2i(round(way));
        room = min(room, height_of(at + toe) - height + repose * length(vec2f(toe)) * grid.cell);
        backing = max(backing, height_of(at + vec2i(round(0.2 * way))) - height);
        above = max(above, (height_of(at + toe / 2) - height) / (0.5 * cones.reach));
    }
    let catchment = textureLoad(soil, at, 0).w;
    let fed = sqrt(ramp(cones.catchment.x, cones.catchment.y, catchment));
    let below_cliff = smoothstep(repose + 0.1, repose + 0.35, above);
    // A river would carry it off the floor, and it cannot rest on the cliff.
    let slope = length(gradient_of(at, 2));
    let on_slope = smoothstep(0.45, 0.85, slope / repose) * smooth_ramp(repose + 0.7, repose + 0.2, slope);
    let depth = min(cones.depth * fed * below_cliff * on_slope, min(room, 1.5 * (backing - 0.12 * repose * cones.reach)));
    let to_river = cones.reach * ramp(RIVER.y, RIVER.x, catchment);
    textureStore(new_sheet, at, vec4f(place_of(at), select(NO_APEX, height + depth, depth > 1.0), to_river));
}

// A cone spreads by `scale.metres` for as long as it lies above the ground.
@compute @workgroup_size(8, 8)
fn spread_apexes(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let xz = place_of(at);
    var best = sheet_at(at).xyz;
    var to_river = FAR;
    var top = max(cone_height(best, xz), source_at(at).x - 0.5 * grid.cell);
    for (var i = 0; i < 9; i++) {
        let step = vec2f(vec2i(i % 3, i / 3) - 1) * scale.metres;
        let there = sheet_at(at + vec2i(step / grid.cell));
        let height = cone_height(there.xyz, xz);
        to_river = min(to_river, there.w + length(step));
        best = select(best, there.xyz, height > top);
        top = max(top, height);
    }
    textureStore(new_sheet, at, vec4f(best, to_river));
}

@compute @workgroup_size(8, 8)
fn heap_cones(@builtin(global_invocation_id) id: vec3u) {
    let xz = place_of(vec2i(id.xy));
    var here = sheet_at(vec2i(id.xy));
    let p = source_place(xz);
    var top = 0.0;
    var best = vec4f(0.0, 0.0, 0.0, NO_APEX);
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let apex = source_at(vec2i(floor(p)) + corner).xyz;
        let height = cone_height(apex, xz);
        let near = 1.0 - abs(fract(p) - vec2f(corner));
        top += near.x * near.y * max(height, here.x - 0.6 * source_grid.cell);
        best = select(best, vec4f(apex, height), height > best.w);
    }
    top = min(top, here.x + BANK * (source_linear(xz).w - RIVER_BED));
    // Plants reclaim the foot of a cone, between the tongues of debris that still run.
    let out = distance(xz, best.xy);
    let tongues = land_noise(best.xy * 0.01 + 50.0 * (xz - best.xy) / (out + 20.0), 16.0, 30u);
    let age = out / cones.reach + 0.9 * smooth_ramp(cones.overgrown + 400.0, cones.overgrown - 200.0, here.x) * f32(cones.overgrown > 0.0);
    let fresh = smoothstep(-0.3, 0.3, 2.0 * cones.scree - 0.5 + 0.8 * tongues + 0.5 * land_noise(xz, 600.0, 31u) - age);
    here.y = max(here.y, smoothstep(-2.0, 1.5, top - here.x) * fresh * (0.87 + 0.2 * tongues));
    here.x = -smooth_min(-top, -here.x, 3.0);
    textureStore(new_sheet, id.xy, here);
}
