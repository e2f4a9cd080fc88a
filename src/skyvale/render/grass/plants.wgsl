// Where each blade and stalk stands, and the curve that it takes in the wind.
//
// A stand is a stack of grids fixed to the world, with a plant in each cell. Each grid has cells
// twice as wide as the one before and reaches twice as far, so plants thin with the square of the
// distance, and none ever moves. A tile is 8 × 8 cells, and one workgroup.
#import "render/frame/contact.wgsl"
#import "render/frame/meadow.wgsl"

struct Stand {
    corner: vec2f, // Of the tiles that may be in view, in tiles from the camera.
    tile: f32, // Metres, in the finest grid.
    reach: f32, // In tiles; at most 62.
    tiles: vec2u,
    grids: u32,
}
struct Stands {
    each: array<Stand, 2>, // Blades, then stalks.
    breadth: f32, // Of a blade, in metres.
    hidden: f32, // The most of a plant's foot that is left out.
    pixels_a_thread: f32,
    largest_team: f32, // Of threads that grow one plant; at most 15.
}
var<uniform> stands: Stands;

// What a part of a plant is made of. Petals are in the order of `Sward.drifts`.
const TISSUE_BLADE = 0u;
const TISSUE_DEAD = 1u;
const TISSUE_LEAF = 2u;
const TISSUE_STEM = 3u;
const TISSUE_SOIL = 4u;
const TISSUE_DRIFT = 8u; // And the next three.
const TISSUE_SEED = 12u;
const TISSUE_RUST = 13u;
const TISSUE_POLLEN = 14u;
const TISSUE_PETAL = 16u; // Added to a colour: its `along` is its own, as it stands on the stem's tip.

fn is_blossom(tissue: u32) -> bool {
    return tissue >= TISSUE_DRIFT && tissue < TISSUE_SEED;
}

// A plant's name is 24 bits: 6 of its cell, 7 + 7 of its tile, 3 of its grid and 1 of its stand.
fn tile_name(tile: vec2u, grid: u32, is_stalks: u32) -> u32 {
    return (tile.x << 6u) | (tile.y << 13u) | (grid << 20u) | (is_stalks << 23u);
}

struct Place {
    cell: vec2i,
    cell_metres: f32,
    reach: f32, // Metres.
    crowded: f32, // Metres within which none is left out.
    is_stalk: bool,
    bits: u32, // Random.
}

fn place_of(name: u32) -> Place {
    let is_stalk = (name & (1u << 23u)) != 0u;
    let grid = (name >> 20u) & 7u;
    let blades = stands.each[0];
    let stalks = stands.each[1];
    let stand = select(vec4f(blades.corner, blades.tile, blades.reach), vec4f(stalks.corner, stalks.tile, stalks.reach), is_stalk);
    let tile = stand.z * f32(1u << grid);
    let first = vec2i(floor(view.eye.xz / tile + stand.xy));
    let within = (vec2u(name >> 3u, name >> 10u) & vec2u(127u << 3u)) | (vec2u(name, name >> 3u) & vec2u(7u));
    let cell = 8 * first + vec2i(within);
    return Place(cell, tile / 8.0, tile * stand.w, 0.75 * stand.z * stand.w, is_stalk, hash_cell(cell, meadow.seed + (name >> 20u)));
}

// Four numbers from 0 to 1.
fn dice(place: Place, throw_number: u32) -> vec4f {
    return unpack4x8unorm(hash(place.bits + throw_number));
}

const LEAST_ROOM = 0.04; // Metres. No blade grows nearer to a mesh,
const STALK_ROOM = 0.25; // and no stalk.
const LAID_LENGTH = 1.8; // A plant that lies down may be so many times as long as it has room.

struct Plant {
    place: Place,
    root: vec3f,
    sward: Sward,
    soil: f32, // The share of places that have a plant.
    afar: f32, // From 0 where every plant is drawn, to 1 where one in 64 is.
    grown: f32, // Falls to 0 as the plant's turn comes to be left out.
    room: MeshRoom,
}

fn plant_at(place: Place, wind: Wind) -> Plant {
    let luck = unpack4x8unorm(place.bits);
    let xz = (vec2f(place.cell) + 1.5 * luck.xy - 0.25) * place.cell_metres;
    let cover = ground_cover(xz);
    let wear = path_wear(xz);
    var sward = sward_at(xz, cover, 0.0, wind);
    sward.height *= wear.spared;
    sward.seeding *= square(wear.spared);
    sward.drifts *= square(wear.spared);
    let gathered = xz - 0.13 * meadow.height * sward.lean;
    let root = vec3f(gathered.x, ground_height(gathered), gathered.y);
    let limit = place.reach * (0.55 + 0.45 * luck.z);
    let soil = smooth_ramp(0.15, 0.85, cover.meadow) * smooth_ramp(0.62, 0.2, cover.canopy) * wear.turf;
    let range = distance(root, view.eye);
    let room = mesh_room(gathered);
    let has_room = room.metres > select(LEAST_ROOM, STALK_ROOM, place.is_stalk);
    let grown = ramp(limit, 0.8 * limit, range) * f32(has_room && soil * unburied(xz, sward, place.is_stalk) > 0.99 * luck.w);
    return Plant(place, root, sward, soil, saturate(log2(range / place.crowded) / 3.0), grown, room);
}

// A quadratic Bézier curve, and the level direction across it.
struct Curve { root: vec3f, first: vec3f, second: vec3f, across: vec3f }

fn curve_point(curve: Curve, t: f32) -> vec3f {
    return curve.root + t * ((2.0 - t) * curve.first + t * curve.second);
}

fn curve_direction(curve: Curve, t: f32) -> vec3f {
    return normalize(mix(curve.first, curve.second, t));
}

// The unit vector that leans from upright towards `lean`, and is level where that is 1 long.
fn leaning(lean: vec2f) -> vec3f {
    let squared = dot(lean, lean);
    return vec3f(2.0 * lean.x, 1.0 - squared, 2.0 * lean.y) / (1.0 + squared);
}

// `arch` is how far the tip hangs over in a calm, and `give` how far the wind takes it.
fn plant_curve(plant: Plant, wind: Wind, metres: f32, arch: f32, give: f32) -> Curve {
    let luck = dice(plant.place, 1u);
    let heading = vec2f(cos(TAU * luck.x), sin(TAU * luck.x));
    // The wind combs plants its own way, as well as pushing them.
    let lean = mix(heading + 0.9 * plant.sward.lean, wind.direction, min(0.95 * give * plant.sward.gust, 0.8));
    let hertz = select(1.7, 0.9, plant.place.is_stalk) * (1.0 + luck.y);
    let sway = vec2f(wind_wave(wind, hertz, luck.z), wind_wave(wind, 0.73 * hertz, luck.w));
    let push = give * plant.sward.gust * (wind.direction * (1.0 + 0.3 * sway.x) + 0.17 * sway.y * heading);
    var leans = vec4f((0.035 + 0.12 * arch) * lean + 0.28 * push, arch * lean + 0.85 * push);
    var reach = metres;
    if plant.room.is_near {
        // One that could touch a mesh lies down: away from a wall, and any way under a floor.
        let aside = normalize(1.6 * plant.room.away + heading + 1e-6);
        leans = mix(leans, vec4f(0.4 * aside, aside), ramp(0.8, LAID_LENGTH, metres / (plant.room.metres + 1e-3)));
        reach = min(metres, LAID_LENGTH * plant.room.metres);
    }
    let first = 0.58 * leaning(leans.xy);
    let second = 0.42 * leaning(leans.zw);
    // Simpson's rule for the curve's length, so that bending does not stretch it.
    let speeds = 1.0 + length(3.0 * first + second) + length(first + second) + length(first + 3.0 * second);
    let scale = reach * plant.grown * 6.0 / speeds;
    return Curve(plant.root, first * scale, second * scale, vec3f(-heading.y, 0.0, heading.x));
}

struct Blade { curve: Curve, breadth: f32, tissue: u32 }

fn blade_of(plant: Plant, wind: Wind) -> Blade {
    let luck = dice(plant.place, 2u);
    let is_dead = luck.x < plant.sward.dry * 1.004;
    let herbs = plant.sward.herbs;
    let is_leaf = !is_dead && luck.x > 0.93 - 0.13 * herbs;
    // Broad leaves overtop the grass in their own stands, and dead blades sink into thatch.
    let stature = select(select(1.0 - 0.35 * herbs, 0.9, is_dead), 0.8, is_leaf);
    let metres = plant.sward.height * select(0.5 + luck.y, 0.65 + 0.6 * luck.y, is_leaf) * stature;
    let arch = select(0.15, 0.55, is_leaf) + pow(luck.z, 1.8) * select(select(1.35, 0.8, is_leaf), 1.9, is_dead);
    let leaf_breadth = (3.6 + 3.0 * herbs) * min(metres / meadow.height, 1.0);
    let breadth = stands.breadth * (0.5 + 0.6 * luck.w + 0.7 * square(luck.w * luck.w)) * select(select(1.0, 0.65, is_dead), leaf_breadth, is_leaf);
    let tissue = select(select(TISSUE_BLADE, TISSUE_LEAF, is_leaf), TISSUE_DEAD, is_dead);
    return Blade(plant_curve(plant, wind, metres, arch, 0.3 + 0.25 * luck.y), breadth, tissue);
}

const VARIETY_STEPS = 100;

// For each drift and then for seeding grass, a row of `herbs` or -1 for each step of `variety`.
var<storage, read> herb_rows: array<i32>;

// The row of `herbs` that grows in a place, or -1.
fn herb_of(plant: Plant) -> i32 {
    let luck = to_unit(hash(plant.place.bits + 3u));
    let share = plant.sward.drifts;
    let ends = vec4f(share.x, share.x + share.y, share.x + share.y + share.z, dot(share, vec4f(1.0)));
    let kind = i32(dot(vec4f(vec4f(luck) >= ends), vec4f(1.0)));
    let variety = dice(plant.place, 4u).x + 1.2 * (plant.sward.lean.x * 0.2 + plant.sward.proud);
    let row = herb_rows[kind * VARIETY_STEPS + clamp(i32(variety * f32(VARIETY_STEPS)), 0, VARIETY_STEPS - 1)];
    return select(-1, row, luck < ends.w + plant.sward.seeding);
}

// A stalk and its head, as the scene's `Herb` describes them.
struct Herb {
    tallness: f32,
    arch: f32,
    stem_radius: f32,
    stem_tissue: u32,
    parts: u32,
    bunch: u32,
    turn: f32,
    along: f32,
    tissue: u32,
    spread: vec2f,
    pedicel: vec2f,
    radii: vec2f,
    part_length: f32,
    flatness: f32,
    core_radius: f32,
    core_tissue: u32,
    blur_radius: f32,
    stamens: u32,
    leaves: u32,
    nod: f32,
}
var<storage, read> herbs: array<Herb>;

fn stalk_curve(plant: Plant, wind: Wind, herb: Herb) -> Curve {
    let luck = dice(plant.place, 2u);
    // From afar a low flower stands taller, since tufts hide more than blades do.
    let metres = mix(herb.tallness, max(herb.tallness, 1.75), plant.afar) * meadow.height * min(pow(plant.sward.height / meadow.height, 0.65), 1.25) * (0.68 + 0.58 * luck.y);
    return plant_curve(plant, wind, metres, herb.arch * (0.3 + 1.4 * square(luck.z)), 0.16 + 0.5 * herb.arch);
}
