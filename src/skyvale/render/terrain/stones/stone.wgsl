// One stone: a box, with its corners knocked off by eight pairs of planes and worn by a ball.
// Each is traced exactly, so its shape is the same from any distance.
#import "gpu/library/noise.wgsl"
#import "render/frame/contact.wgsl"
#import "render/frame/view.wgsl"

// Stones lie in tiers of cells, at most one to a cell. Each tier's cells are twice as wide as the
// last one's, and reach twice as far from the camera.
const STONE_TIERS = 9u;
const FINEST_CELL = 0.0625; // Metres.
const SHORTEST_STONE = 0.9; // In cells. The longest is twice that.
const STONE_TILE = 8u; // Cells along a side of a tile, which is sown and culled as one.
const NAME_BITS = 9u; // Of a cell's x and z in its name, which is unique within a tier's reach.
const LEDGE_STRETCH = 1.7; // Of the length, so that neighbours join.
const TALLEST = 4.0; // In lengths.

// Tiles along a side of a tier's window. It wraps round, so a tile keeps its slot while in reach.
override STONE_TILES: u32 = 40u;

var stone_places: texture_2d<f32>; // The middle, and the length: 0 in an empty cell.
var stone_traits: texture_2d<u32>;

struct Stone {
    middle: vec3f,
    half: vec3f, // Metres along its axes: length, thickness and width.
    axes: mat3x3f,
    roundness: f32,
    is_bedded: bool,
    name: u32,
    family: u32,
}

fn cell_metres(tier: u32) -> f32 {
    return FINEST_CELL * f32(1u << tier);
}

fn tier_reach(tier: u32) -> f32 {
    return cell_metres(tier) * f32(STONE_TILE * (STONE_TILES / 2u - 1u));
}

// A stone's slot is 64 times its tile's, plus its cell's place in that.
fn stone_texel(slot: u32) -> vec2u {
    return vec2u(slot % (64u * STONE_TILES), slot / (64u * STONE_TILES));
}

fn rotation_of(q: vec4f) -> mat3x3f {
    let x = vec3f(1.0, 0.0, 0.0) + 2.0 * cross(q.xyz, vec3f(q.w, q.z, -q.y));
    let y = vec3f(0.0, 1.0, 0.0) + 2.0 * cross(q.xyz, vec3f(-q.z, q.w, q.x));
    return mat3x3f(x, y, cross(x, y));
}

// Towards the end of its reach a stone dwindles, each at a distance of its own, so no ring shows.
fn stone_of(place: vec4f, words: vec4u) -> Stone {
    let form = unpack4x8unorm(words.z);
    let name = words.w & 0xffffffu;
    let reach = tier_reach(name >> (2u * NAME_BITS)) * mix(1.0, 0.6, square(to_unit(hash(name))));
    let length = place.w * smooth_ramp(reach, 0.75 * reach, distance(place.xyz, view.eye));
    let turn = normalize(vec4f(unpack2x16snorm(words.x), unpack2x16snorm(words.y)) + 1e-9);
    let half = 0.5 * length * vec3f(mix(1.0, LEDGE_STRETCH, form.w), TALLEST * square(form.x), form.y);
    return Stone(place.xyz, half, rotation_of(turn), form.z, form.w > 0.5, name, words.w >> 24u);
}

fn load_stone(slot: u32) -> Stone {
    return stone_of(textureLoad(stone_places, stone_texel(slot), 0), textureLoad(stone_traits, stone_texel(slot), 0));
}

fn touches_mesh(stone: Stone) -> bool {
    return mesh_room(stone.middle.xz).metres < max(stone.half.x, 0.1);
}

// Four pairs of planes, in the box from -1 to 1: low ≤ point × normals ≤ high.
struct Breaks { normals: mat4x3f, low: vec4f, high: vec4f }

fn four_chances(seed: u32) -> vec4f {
    return unpack4x8unorm(hash(seed));
}

// Set 0 takes off the corners, and set 1 the edges.
fn breaks_of(stone: Stone, which: u32) -> Breaks {
    let seed = hash(stone.name + 0x1000000u * (which + 1u));
    let of_edges = which == 1u;
    let x = select(vec4f(1.0, 1.0, -1.0, -1.0), vec4f(1.0, -1.0, 0.0, 0.0), of_edges) + 1.7 * (four_chances(seed) - 0.5);
    let y = select(vec4f(1.0), vec4f(0.0, 0.0, 1.0, 1.0), of_edges) + 1.7 * (four_chances(seed + 1u) - 0.5);
    let z = select(vec4f(1.0, -1.0, 1.0, -1.0), vec4f(1.0, 1.0, 1.0, -1.0), of_edges) + 1.7 * (four_chances(seed + 2u) - 0.5);
    // What is still in place has broken along its joints, and kept the top of its bed.
    let rise = y * select(1.0, 0.45, stone.is_bedded);
    let scale = inverseSqrt(x * x + rise * rise + z * z);
    let corner = (abs(x) + abs(rise) + abs(z)) * scale;
    let deepest = mix(select(0.4, 0.5, stone.is_bedded), 0.5, stone.roundness);
    return Breaks(
        transpose(mat3x4f(x * scale, rise * scale, z * scale)),
        -corner * (deepest + 0.4 * four_chances(seed + 3u)),
        corner * (deepest + 0.4 * four_chances(seed + 4u)),
    );
}

fn ball_radius(stone: Stone) -> f32 {
    return mix(1.5, 0.92, sqrt(stone.roundness));
}

// An offset in the world, in the stone's box.
fn to_box(stone: Stone, offset: vec3f) -> vec3f {
    return offset * stone.axes / max(stone.half, vec3f(1e-6));
}

fn least_of(v: vec4f) -> f32 {
    return min(min(v.x, v.y), min(v.z, v.w));
}

fn most_of(v: vec4f) -> f32 {
    return max(max(v.x, v.y), max(v.z, v.w));
}
