// Undergrowth, in layers of cells round the camera. What a cell holds follows from its place in the
// world alone, and sinks into the ground towards the layer's rim.
#import "gpu/library/stack.wgsl"
#import "render/frame/contact.wgsl"
#import "render/frame/habitats.wgsl"
#import "render/scatter/settle.wgsl"

struct Sowing {
    eye: vec2f,
    side: u32, // Cells across a layer.
    first: u32, // The first thing's place among the trees.
    density: f32,
    eye_height: f32,
    sight: vec4f, // For a stack, which sows only a cone: its axis, and its angle's cosine. Else 0.
}

var<uniform> sowing: Sowing;
var places_out: texture_storage_2d<rgba32float, write>;
var traits_out: texture_storage_2d<rgba32uint, write>;

const FLOOR_LAYERS = 3;
const CELL_METRES = vec3f(0.7, 1.15, 2.3);
const NO_TRAITS = vec4u(0u, 0x7f000000u, 0x7f000000u, 0u); // Upright, and of rank 1.
const PAST_SIGHT = 6.0; // Metres outside that cone, from which a plant may lean or cast into it.
const PATH_ROOM = 1.1; // Heights that a plant keeps from a path: low ones spread wide.

// A row of the biome's table. The rows of a tier take turns at the numbers from 0 to 1.
struct Undergrowth {
    habitat: Habitat,
    leanings: vec4f, // Its odds anywhere, and by damp, clumps and gloom.
    models: vec2u,
    heights: vec2f,
    skew: f32,
    tier: u32,
    start: f32,
    has_habitat: u32, // Or it grows under crowns.
}

var<storage> undergrowth: array<Undergrowth>;

struct Sown { models: vec2u, height: f32, odds: f32, row: u32 }

fn sown_at(xz: vec2f, layer: u32, wetness: f32, chance: vec2f) -> Sown {
    let damp = value_noise(xz / 13.0, 11u) + 0.15 * wetness;
    let gloom = smooth_ramp(0.48, 0.7, value_noise(xz.yx / 6.0, 10u)); // There hardly anything grows.
    let clump = value_noise(xz / 2.9, 12u + layer) - 0.7 * gloom;
    var sown = Sown(undergrowth[0].models, 1.0, 0.0, 0u);
    for (var index = 0u; index < arrayLength(&undergrowth); index++) {
        let row = undergrowth[index];
        if row.tier == layer && chance.x >= row.start {
            let height = mix(row.heights.x, row.heights.y, pow(chance.y + 1e-6, row.skew));
            sown = Sown(row.models, height, dot(row.leanings, vec4f(1.0, damp, clump, gloom)), index);
        }
    }
    return sown;
}

// Where a cell's plant stands, and the throws that decide what it is and whether it is there.
struct FloorSeat { xz: vec2f, chance: vec2f, luck: f32, seed: u32 }

fn floor_seat(cell: vec2i, layer: u32) -> FloorSeat {
    let seed = hash_cell(cell, 20u + layer);
    let chance = unpack4x8unorm(seed);
    return FloorSeat((vec2f(cell) + chance.zw) * CELL_METRES[layer], chance.xy, to_unit(hash(seed + 1u)), seed);
}

fn floor_reach(layer: u32) -> f32 {
    return CELL_METRES[layer] * f32(sowing.side / 2u - 1u);
}

// How far any of some models reaches from its foot, for a height of 1.
fn reach_of(range: vec2u) -> f32 {
    var radius = 0.0;
    for (var model = range.x; model < range.y; model++) {
        radius = max(radius, models.each[model].radius);
    }
    return length(vec2f(1.0, 1.2 * radius));
}

fn meets_mesh(xz: vec2f, sown: Sown) -> bool {
    let room = mesh_room(xz);
    return room.is_near && room.metres < sown.height * reach_of(sown.models);
}

fn sown_plant(cell: vec2i, layer: u32) -> TreeRecord {
    let seat = floor_seat(cell, layer);
    let xz = seat.xz;
    let cover = ground_cover(xz);
    let sown = sown_at(xz, layer, cover.wetness, seat.chance);
    let wooded = ramp(0.5, 0.8, cover.canopy) * ramp(0.6, 0.9, cover.meadow);
    let suits = select(wooded, habitat_share(undergrowth[sown.row].habitat, xz), undergrowth[sown.row].has_habitat != 0u);
    let grows = seat.luck < sowing.density * suits * saturate(sown.odds);
    if !(grows && path_wear(xz).past_edge > PATH_ROOM * sown.height && !meets_mesh(xz, sown)) {
        return TreeRecord(vec4f(xz.x, ground_height(xz), xz.y, NOTHING), NO_TRAITS);
    }
    let place = vec4f(xz.x, ground_height(xz), xz.y, sown.height);
    return TreeRecord(place, traits_of(xz, sown.height, sown.models, UNDERGROWTH_RANK, hash(seat.seed)));
}

fn sunk_at_rim(plant: TreeRecord, layer: u32, eye: vec2f) -> TreeRecord {
    let risen = smooth_ramp(1.0, 0.65, distance(plant.place.xz, eye) / floor_reach(layer));
    if risen <= 0.0 {
        return TreeRecord(vec4f(plant.place.xyz, NOTHING), NO_TRAITS);
    }
    return TreeRecord(plant.place - vec4f(0.0, (1.0 - risen) * plant.place.w, 0.0, 0.0), plant.traits);
}

// A workgroup is one of culling's blocks.
@compute @workgroup_size(8, 8)
fn sow(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let layer = thread.y / sowing.side;
    let cell = vec2i(floor(sowing.eye / CELL_METRES[layer])) + vec2i(thread.xy % sowing.side) - i32(sowing.side / 2u);
    let xz = (vec2f(cell) + 0.5) * CELL_METRES[layer];
    var plant = TreeRecord(vec4f(xz.x, ground_height(xz), xz.y, NOTHING), NO_TRAITS);
    let offset = plant.place.xyz - vec3f(sowing.eye.x, sowing.eye_height, sowing.eye.y);
    if dot(offset, sowing.sight.xyz) + PAST_SIGHT > sowing.sight.w * length(offset) {
        plant = sunk_at_rim(sown_plant(cell, layer), layer, sowing.eye);
    }
    let block = thread.y / 8u * (sowing.side / 8u) + thread.x / 8u;
    let texel = tree_texel(sowing.first + stack_layer * u32(FLOOR_LAYERS) * sowing.side * sowing.side + block * CHUNK + lane);
    textureStore(places_out, texel, plant.place);
    textureStore(traits_out, texel, plant.traits);
}
