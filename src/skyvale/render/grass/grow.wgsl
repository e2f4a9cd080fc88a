// Turns the plants of the listed tiles into strokes.
#import "render/grass/plants.wgsl"
#import "render/grass/stroke.wgsl"
#import "render/grass/work.wgsl"

const STROKE_PIXELS = 28.0; // A longer stroke would keep its thread when the others have done.
const MOST_STROKES = 40.0; // Of one curve.
const SAG_PIXELS = 0.4; // How far strokes may cut across their curve.
const ELBOW_ROOM = 0.14; // Metres round the camera within which plants give way.

var<storage, read> listed_tiles: array<u32>;
var<storage, read> tile_counts: array<vec4u, 2>;
var<storage, read_write> strokes: array<Stroke>;

struct Listed { name: u32, live: bool }

fn listed_plant(stand: u32, group: vec3u, cell: u32) -> Listed {
    let slot = group.y * TILES_A_ROW + group.x;
    let count = tile_counts[stand].w;
    return Listed(listed_tiles[stand * MOST_TILES + min(slot, count - 1u)] | cell, slot < count);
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

fn put_stroke(slot: u32, a: Knot, b: Knot, name: u32, tissue: u32) {
    if slot < arrayLength(&strokes) {
        let radii = pack2x16float(vec2f(a.radius, b.radius));
        strokes[slot] = Stroke(a.pixel, b.pixel, vec2f(a.depth, b.depth), vec2u(a.look, b.look), radii, name | (tissue << 24u));
    }
}

fn reserve_strokes(count: u32) -> u32 {
    var first = 0u;
    if count > 0u {
        first = atomicAdd(&stroke_work.count, count);
    }
    return first;
}

// How many strokes a curve needs; none if it is out of sight. `head` is the radius of its head.
fn strokes_for(curve: Curve, head: f32) -> u32 {
    let chord = curve.first + curve.second;
    let middle = curve.root + 0.5 * chord;
    let size = length(chord);
    let scale = pixels_per_metre(middle);
    let bow = length(cross(curve.first, curve.second)) / max(size, 1e-6);
    let count = max(size * scale / STROKE_PIXELS, sqrt(0.5 * bow * scale / (SAG_PIXELS * meadow.sample_width)));
    return select(0u, u32(clamp(ceil(count), 1.0, MOST_STROKES)), size > 1e-4 && sphere_in_view(middle, 0.56 * size + head));
}

// From afar a plant stands for those that are left out round it.
fn plants_stood_for(plant: Plant, stand: Stand) -> f32 {
    return square(max(distance(plant.root, view.position) / (0.75 * stand.reach * stand.tile), 1.0));
}

// From afar a blade is as broad as a tuft: more so on a tussock, and where the camera looks down
// on the ground, so that few blades stand behind each other.
fn tuft_radius(plant: Plant) -> f32 {
    let elevation = dot(view.position - plant.root, ground_normal(plant.root.xz));
    let pixels = clamp(0.2 * elevation, 0.6, 0.9) * exp2(plant.sward.proud);
    let afar = smooth_ramp(0.0, 6.0, log2(plants_stood_for(plant, stands.each[0])));
    return afar * pixels * meadow.sample_width / pixels_per_metre(plant.root);
}

fn blade_knot(blade: Blade, radius: f32, twist: f32, t: f32) -> Knot {
    let direction = curve_direction(blade.curve, t);
    let level = blade.curve.across;
    let turned = level + twist * t * cross(direction, level);
    let across = normalize(turned - direction * dot(turned, direction) + 1e-6);
    let tapered = (0.65 + 0.7 * t) * (1.0 - square(t * t));
    let spoon = 0.07 + 7.0 * square(t * t) * sqrt(max(1.0 - t, 0.0));
    let profile = select(tapered + 0.06, min(spoon, 1.0), blade.tissue == TISSUE_LEAF);
    return knot(curve_point(blade.curve, t), direction, across, vec3f(0.0), 0.75, radius * profile, t);
}

@compute @workgroup_size(64)
fn grow_blades(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) cell: u32) {
    let listed = listed_plant(0u, group, cell);
    let name = listed.name;
    let plant = plant_at(place_of(name), winds.now);
    let blade = blade_of(plant, winds.now);
    let count = select(0u, strokes_for(blade.curve, 0.0), listed.live);
    let first = reserve_strokes(count);
    let radius = max(0.5 * blade.breadth, tuft_radius(plant));
    let twist = 3.0 * dice(plant.place, 5u).x - 1.5;
    var below = blade_knot(blade, radius, twist, 0.0);
    for (var index = 0u; index < count; index++) {
        let above = blade_knot(blade, radius, twist, f32(index + 1u) / f32(count));
        put_stroke(first + index, below, above, name, blade.tissue);
        below = above;
    }
}

// A part of a plant, before it is projected.
struct Limb { start: vec3f, end: vec3f, across: vec3f, outwards: vec3f, radii: vec2f, along: vec2f, flatness: f32, tissue: u32 }

// Part `index` of a head, and the pedicel that bears it.
fn head_limb(plant: Plant, herb: Herb, curve: Curve, size: f32, index: u32, is_pedicel: bool) -> Limb {
    let own = dice(plant.place, 6u);
    let luck = dice(plant.place, 7u + index);
    let down = fract(0.7549 * f32(index) + 0.3);
    let t = 1.0 - herb.along * down;
    let axis = normalize(curve_direction(curve, t) + herb.nod * vec3f(own.x - 0.5, 0.0, own.y - 0.5) * 2.0);
    let side = normalize(cross(axis, curve.across) + 1e-6);
    let angle = TAU * (herb.turn * f32(index) + own.z + 0.02 * luck.x);
    let out = side * cos(angle) + cross(axis, side) * sin(angle);
    let spread = mix(herb.spread.x, herb.spread.y, sqrt(down)) + 0.2 * (luck.y - 0.5);
    let direction = axis * cos(spread) + out * sin(spread);
    let foot = curve_point(curve, t);
    let ragged = 1.0 + min(herb.along * 8.0, 1.0) * (luck.z - 0.6);
    let joint = foot + direction * (size * mix(herb.pedicel.x, herb.pedicel.y, down) * ragged);
    let end = joint + direction * (size * herb.part_length * (0.9 + 0.2 * luck.w));
    return Limb(
        select(joint, foot, is_pedicel),
        select(end, joint, is_pedicel),
        cross(axis, out),
        select(0.9 * normalize(direction + out), vec3f(0.0), herb.flatness > 0.0),
        select(size * herb.radii, vec2f(0.35 * herb.stem_radius), is_pedicel),
        vec2f(t),
        herb.flatness,
        select(herb.tissue, herb.stem_tissue, is_pedicel),
    );
}

@compute @workgroup_size(64)
fn grow_stalks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) cell: u32) {
    let listed = listed_plant(1u, group, cell);
    let name = listed.name;
    let plant = plant_at(place_of(name), winds.now);
    let row = herb_of(plant);
    let herb = herbs[max(row, 0)];
    let curve = stalk_curve(plant, winds.now, herb);
    let tip = curve_point(curve, 1.0);
    let size = (0.75 + 0.45 * dice(plant.place, 5u).x) * min(sqrt(meadow.height / 0.35), 1.3) * sqrt(plant.grown);
    let scale = pixels_per_metre(tip) / meadow.sample_width;
    let crowd = plants_stood_for(plant, stands.each[1]);

    // A head is one dab of colour from afar, which shrinks as its parts come out.
    let open = ramp(2.5, 7.0, 2.0 * size * (herb.part_length + 0.7 * herb.pedicel.y + herb.radii.y) * scale);
    let stem = select(0u, strokes_for(curve, 0.06), listed.live && row >= 0);
    let parts = select(0u, u32(ceil(f32(herb.parts) * open)), stem > 0u);
    let pedicels = select(0u, parts, herb.pedicel.y * scale > 9.0);
    let dabs = select(0u, u32(open < 1.0) + u32(open > 0.0 && herb.core_radius > 0.0), stem > 0u);
    let count = stem + dabs + parts + pedicels;
    let first = reserve_strokes(count);
    let dab_radius = herb.blur_radius * size * (1.0 - open * open) * min(pow(crowd, 0.35), max(0.7 / (herb.blur_radius * scale), 1.0));
    for (var index = 0u; index < count; index++) {
        let in_stem = index < stem;
        let is_dab = index == stem && open < 1.0;
        let on_stem = vec2f(f32(index), f32(index + 1u)) / f32(stem);
        let along = select(vec2f(select(1.0, 1.0 - herb.along, is_dab), 1.0), on_stem, in_stem);
        let radius = select(select(size * herb.core_radius, dab_radius, is_dab), herb.stem_radius, in_stem);
        let tissue = select(select(herb.core_tissue, herb.tissue, is_dab), herb.stem_tissue, in_stem);
        let part = index - stem - dabs;
        var limb = head_limb(plant, herb, curve, size, select(part, part - parts, part >= parts), part >= parts);
        if index < stem + dabs {
            let lift = curve_direction(curve, 1.0) * select(0.3 * radius, 0.0, in_stem);
            let start = curve_point(curve, along.x) + 0.5 * lift;
            limb = Limb(start, curve_point(curve, along.y) + lift, curve.across, vec3f(0.0, select(1.0, 0.0, in_stem), 0.0), vec2f(radius), along, 0.0, tissue);
        }
        let direction = normalize(limb.end - limb.start + 1e-7);
        let a = knot(limb.start, direction, limb.across, 0.3 * limb.outwards, limb.flatness, limb.radii.x, limb.along.x);
        let b = knot(limb.end, direction, limb.across, limb.outwards, limb.flatness, limb.radii.y, limb.along.y);
        put_stroke(first + index, a, b, name, limb.tissue);
    }
}
