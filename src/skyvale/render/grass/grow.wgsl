// What blades and stalks share in turning the plants of the listed tiles into strokes.
#import "render/grass/plants.wgsl"
#import "render/grass/stroke.wgsl"
#import "render/grass/work.wgsl"

const MOST_STROKES = 24.0; // Of one curve.
const SAG_PIXELS = 0.5; // How far strokes may cut across their curve, or its taper.
const ELBOW_ROOM = 0.14; // Metres round the camera within which plants give way.

var<storage, read> listed_tiles: array<u32>;
var<storage, read> tile_counts: array<vec4u, 2>;
var<storage, read_write> strokes: array<Stroke>;

struct Listed { name: u32, lane: u32, team: u32, live: bool }

fn listed_plant(stand: u32, group: vec3u, cell: u32) -> Listed {
    let slot = group.y * TILES_A_ROW + group.x;
    let count = min(tile_counts[stand].w, MOST_TILES);
    let entry = listed_tiles[stand * MOST_TILES + min(slot, count - 1u)];
    return Listed((entry & 0xffffffu) | cell, (entry >> 24u) & 15u, entry >> 28u, slot < count);
}

// The first of a plant's strokes that fall to this thread, and the first after them.
fn own_strokes(listed: Listed, count: u32) -> vec2u {
    return select(vec2u(0u), count * (listed.lane + vec2u(0u, 1u)) / listed.team, listed.live);
}

// One end of a stroke.
struct Knot { pixel: vec2f, depth: f32, look: u32, radius: f32 }

// `across` is the direction in which a part of `flatness` 1 has its breadth.
// Its normal is turned towards `outwards`, by which a head of many parts is shaded as one body.
fn knot(position: vec3f, direction: vec3f, across: vec3f, outwards: vec3f, flatness: f32, radius: f32, along: f32) -> Knot {
    let offset = position - view.position;
    let depth = dot(offset, view.forward);
    let range = length(offset);
    let V = -offset / range;
    let sideways = normalize(cross(direction, V) + 1e-6);
    let face = normalize(cross(across, direction) + 1e-6);
    let facing = face * select(-1.0, 1.0, dot(face, V) > 0.0);
    let normal = normalize(mix(cross(sideways, direction), facing, f32(flatness > 0.0)) + outwards + 1e-6);
    let shown = mix(1.0, abs(dot(across, sideways)), flatness) * ramp(ELBOW_ROOM, 2.0 * ELBOW_ROOM, range);
    let scale = view.focal / max(depth, 1e-3);
    let pixel = vec2f(dot(offset, view.right), -dot(offset, view.up)) * scale;
    let look = pack4x8unorm(vec4f(0.5 + 0.5 * direction_to_octahedron(normal), along, 0.0));
    return Knot(pixel, depth, look, min(radius * shown * scale, 100.0));
}

// A large stroke is listed several times, and each of that team of threads draws some of its rows.
fn put_stroke(slot: u32, a: Knot, b: Knot, name: u32, tissue: u32) {
    let radii = pack2x16float(vec2f(a.radius, b.radius));
    let width = 2.0 * max(a.radius, b.radius) + 1.0;
    let rows = min(distance(a.pixel, b.pixel) + width, view.size.y);
    let ahead = min(a.depth, b.depth) > NEAREST_STROKE;
    let on_screen = all(min(a.pixel, b.pixel) + view.centre < view.size + width) && all(max(a.pixel, b.pixel) + view.centre > vec2f(-width));
    let team = select(1u, u32(min(ceil(rows * width / stands.pixels_a_thread), min(rows, 64.0))), ahead && on_screen);
    let others = reserve_strokes(team - 1u);
    for (var lane = 0u; lane < team; lane++) {
        let own = select(others + lane - 1u, slot, lane == 0u);
        if own < arrayLength(&strokes) {
            let looks = vec2u(a.look, b.look) | (vec2u(lane, team) << vec2u(24u));
            strokes[own] = Stroke(a.pixel, b.pixel, vec2f(a.depth, b.depth), looks, radii, name | (tissue << 24u));
        }
    }
}

// The share of a plant's length that others hide, from a camera `elevation` metres over the ground.
fn hidden_foot(plant: Plant, elevation: f32) -> f32 {
    let steepness = elevation / distance(plant.root, view.position);
    let behind_others = ramp(0.5, 0.15, steepness) * ramp(6.0, 2.5, elevation) * ramp(0.4, 1.2, elevation / meadow.height);
    return stands.hidden * behind_others * square(meadow.closure * square(plant.soil));
}

fn elevation_over(plant: Plant) -> f32 {
    return dot(view.position - plant.root, ground_normal(plant.root.xz));
}

fn reserve_strokes(count: u32) -> u32 {
    var first = 0u;
    if count > 0u {
        first = atomicAdd(&stroke_work.count, count);
    }
    return first;
}

// How many strokes `share` of a curve needs; none if it is out of sight. `head` is the radius of its head.
fn strokes_for(curve: Curve, head: f32, share: f32) -> u32 {
    let chord = curve.first + curve.second;
    let middle = curve.root + 0.5 * chord;
    let size = length(chord);
    let scale = pixels_per_metre(middle);
    let bow = length(cross(curve.first, curve.second)) / max(size, 1e-6);
    let count = share * sqrt((0.5 * bow + 0.02 * size) * scale / SAG_PIXELS);
    return select(0u, u32(clamp(ceil(count), 1.0, MOST_STROKES)), size > 1e-4 && sphere_in_view(middle, 0.56 * size + head));
}
