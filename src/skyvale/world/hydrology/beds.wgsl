// River beds cut into a level, the surface of its water, and the gravel and wetness along them.
#import "world/bilinear.wgsl"
#import "world/hydrology/level.wgsl"
#import "world/relief.wgsl"

// A straight length of river. Each pair is for its start and its end.
struct Reach {
    ends: vec4f,
    surface: vec2f,
    half_width: vec2f,
    depth: vec2f,
    bend: vec2f,
    margin: vec2f,  // Metres from the water's edge to where the ground is as it was.
    bar: vec2f,  // Metres of gravel inside a full bend.
}

struct Climate {
    rain: f32,
}

const TILE = 8u;  // Samples along a side, as in a workgroup.
const ROW = 1024u;  // Entries in a row of a table.

var<uniform> climate: Climate;
var reaches: texture_2d<f32>;  // A table with four entries for each.
var listed: texture_2d<u32>;  // A table of the reaches near each tile, one tile after another.
var tiles: texture_2d<u32>;  // A table of those near rivers: column, row, and first and end in `listed`.
var waters: texture_2d<f32>;  // For each cell and a border: its lake's level, and that of the water it drains to.
var river_covers: texture_2d<f32>;  // Gravel and wetness.
var given_scree: texture_2d<f32>;
var given_wetness: texture_2d<f32>;
var new_ground: texture_storage_2d<r32float, write>;
var new_water: texture_storage_2d<r32float, write>;
var new_covers: texture_storage_2d<rgba8unorm, write>;

const RAGGED_M = vec2f(23.0, 90.0);  // Between the bays of a bank, on a brook and on a wide river.
const BAR_SLOPE = 0.05;
const BANK_SLOPES = vec2f(0.22, 0.8);  // Inside and outside a bend.
// Per metre. On measured ground a wide cut would leave its samples standing out.
const BANK_STEEPENING = vec2f(0.02, 0.5);
const KNOLL_SLOPE = 2.5;  // Round a measured sample.
const DIMPLE_SLOPE = 0.05;  // Where those are close, the ground between them moves no more steeply.
const FILM_M = 0.1;
const RIDING_SLOPE = 0.4;  // A rise that is steeper than this over one sample hides the river.
const LEVEE_SLOPE = 0.25;  // Ground beside a river is raised to hold it, at this slope,
const LEVEE_M = 0.3;  // up to this height.
const FREEBOARD_M = 1.0;  // Far from water, its level is at least this far under the ground.
const SHELF_M = 1.5;  // A lake's bed falls three times as steeply as its hollow did, to this depth.
const DAMPEST = 0.8;  // As in world/ecology/cover.wgsl: wetter ground is painted as a stream.
const DAMP_WASH = 0.4;

// The rivers near a place, blended by nearness so that no step lies where two meet.
struct River {
    surface: f32,
    half_width: f32,
    depth: f32,
    inside: f32,  // From -1 outside a bend to 1 inside it.
    bar: f32,
    outside: f32,  // Metres from the water's edge; negative in the water.
    hold: f32,  // 1 near the water, and 0 past the margin.
}

fn listed_reach(entry: u32) -> Reach {
    let first = 4u * textureLoad(listed, vec2u(entry % ROW, entry / ROW), 0).x;
    let at = vec2u(first % ROW, first / ROW);
    let water = textureLoad(reaches, at + vec2u(1u, 0u), 0);
    let bed = textureLoad(reaches, at + vec2u(2u, 0u), 0);
    let banks = textureLoad(reaches, at + vec2u(3u, 0u), 0);
    return Reach(textureLoad(reaches, at, 0), water.xy, water.zw, bed.xy, bed.zw, banks.xy, banks.zw);
}

fn river_at(xz: vec2f, first: u32, end: u32) -> River {
    let cell = max(spacing().x, spacing().y);
    var sums = vec4f(0.0);
    var more = vec2f(0.0);
    var outside = FAR;
    var hold = 0.0;
    var datum = 0.0;  // Sums of heights from here keep their millimetres.
    for (var i = first; i < end; i++) {
        let reach = listed_reach(i);
        datum = select(datum, reach.surface.x, i == first);
        let run = reach.ends.zw - reach.ends.xy;
        let from_start = xz - reach.ends.xy;
        let along = saturate(dot(from_start, run) / max(dot(run, run), 1e-6));
        let shares = vec2f(1.0 - along, along);
        let away = distance(from_start, along * run);
        let half_width = max(dot(reach.half_width, shares), 0.7 * cell);
        let held = smooth_ramp(dot(reach.margin, shares), 0.45 * dot(reach.margin, shares), away - half_width);
        let side = clamp((run.x * from_start.y - run.y * from_start.x) / (half_width * length(run) + 1e-6), -1.0, 1.0);
        let weight = held * square(square(1.0 / (0.3 + square(away / half_width))));
        sums += weight * vec4f(dot(reach.surface, shares) - datum, half_width, dot(reach.depth, shares), side * dot(reach.bend, shares));
        more += weight * vec2f(dot(reach.bar, shares), 1.0);
        outside = min(outside, select(FAR, away - half_width, held > 0.0));
        hold = max(hold, held);
    }
    let total = max(more.y, 1e-36);
    let means = sums / total;
    return River(means.x + datum, max(means.y, 1e-3), means.z, means.w, more.x / total, outside, hold);
}

// Metres from the water's edge to the foot of the bank.
fn bar_width(river: River, ragged: f32) -> f32 {
    return river.bar * saturate(river.inside + 0.1 + 0.3 * ragged);
}

// The ground with the river's channel, bars and banks in it.
fn carved(old: f32, river: River, ragged: f32, is_flooded: bool, is_measured: bool) -> f32 {
    let across = max(1.0 + river.outside / river.half_width, 0.0);
    let bed = river.depth * (square(across) - 1.0) * (1.0 - 0.35 * river.inside);
    let bar = bar_width(river, ragged);
    let steepness = mix(BANK_SLOPES.x, BANK_SLOPES.y, saturate(0.35 - 0.65 * river.inside + 0.3 * ragged));
    let up_bank = max(river.outside - bar, 0.0);
    let steepening = select(BANK_STEEPENING.x, BANK_STEEPENING.y, is_measured);
    let bank = BAR_SLOPE * min(river.outside, bar) + up_bank * steepness * (1.0 + steepening * up_bank);
    let highest = river.surface + select(bank, bed, river.outside < 0.0);
    let lowest = min(river.surface + min(LEVEE_SLOPE * river.outside, LEVEE_M), highest);
    let raised = select(max(old, lowest), old, is_flooded || river.outside < 0.0);
    let brow = max(min(0.9 * (highest - lowest), 0.5 * spacing().x), 1e-3);  // Rounded, or it would show the grid.
    return mix(old, smooth_min(raised, highest, brow), river.hold);
}

// Whether a bed fits between the measured samples.
fn is_roomy() -> bool {
    return (level.measured.z - level.measured.x) / level.measured_cells.x > (f32(ROOMY) - 0.5) * spacing().x;
}

// Metres by which the ground may move: none at a measured sample, which so stays on a knoll.
// It is FAR on ground that was not measured.
fn freedom(xz: vec2f) -> f32 {
    let cell = (level.measured.zw - level.measured.xy) / level.measured_cells;
    let nearest = clamp(round((xz - level.measured.xy) / cell), vec2f(0.0), level.measured_cells);
    let off = xz - level.measured.xy - nearest * cell;
    let is_hole = textureLoad(unmeasured, min(vec2u(nearest), textureDimensions(unmeasured) - 1u), 0).x;
    let is_free = is_hole > 0.0 || !is_within(level.measured + vec4f(-cell, cell) / 2.0, xz);
    let most = select(DIMPLE_SLOPE * spacing().x, 0.5 * FAR, is_roomy());
    return select(min(KNOLL_SLOPE * length(off), most) * f32(length(off / spacing()) > 0.25), FAR, is_free);
}

// The level of the lake that was found in a sample's cell or next to it.
fn found_lake(at: vec2i) -> f32 {
    return textureLoad(waters, cell_of(at) + 1, 0).x;
}

// The level of the water that a place drains to.
fn drains_to(xz: vec2f) -> f32 {
    return bilinear(waters, share_of(level.bounds, xz) * vec2f(level.cells) + 0.5).y;
}

fn shelved(old: f32, at: vec2i) -> f32 {
    return old - 2.0 * clamp(found_lake(at) - old, 0.0, SHELF_M) * f32(!is_within(level.measured, sample_place(at)));
}

// Every sample, as if there were no rivers.
@compute @workgroup_size(8, 8)
fn fill_lakes(@builtin(global_invocation_id) id: vec3u) {
    let at = min(vec2i(id.xy), last_sample());
    let xz = sample_place(at);
    let old = textureLoad(ground, at, 0).x;
    let lake = max(found_lake(at), known_lake_at(xz));
    textureStore(new_ground, at, vec4f(shelved(old, at)));
    textureStore(new_water, at, vec4f(select(min(drains_to(xz), old - FREEBOARD_M), lake, lake > DRY)));
}

// The samples near rivers again, a tile to a workgroup.
@compute @workgroup_size(8, 8)
fn cut_beds(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let tile = textureLoad(tiles, group.xy, 0);
    let at = min(vec2i(tile.xy * TILE + local.xy), last_sample());
    let xz = sample_place(at);
    let old = textureLoad(ground, at, 0).x;
    let river = river_at(xz, tile.z, tile.w);
    let ragged = mix(gradient_noise(xz / RAGGED_M.x, level.seed), gradient_noise(xz / RAGGED_M.y, level.seed), ramp(3.0, 18.0, min(river.half_width, 15.0)));
    let lake = max(found_lake(at), known_lake_at(xz));
    let floor = shelved(old, at);
    let free = freedom(xz);
    let firm = 1.0 - loose_sand_at(at);
    let cut = carved(floor, river, ragged, old < max(lake, level.sea_level), free < FAR);
    let height = floor + firm * clamp(cut - floor, -free, free);

    // Only the samples next to a river's water or a lake's may lie as low as its level.
    let cell = length(spacing());
    let is_river = climate.rain > 0.0 && river.outside < select(cell, 0.0, old < level.sea_level);
    let freeboard = FREEBOARD_M * mix(1.0, 0.05, river.hold) * f32(lake <= DRY);
    let dry = min(select(mix(drains_to(xz), river.surface, river.hold), lake, lake > DRY), height - freeboard);
    // Where measured ground stands a little above midstream, the water rides over it.
    let is_midstream = river.outside + river.half_width < 0.5 * cell && free < FAR && !is_roomy();
    let riding = select(-FAR, height + FILM_M, is_midstream && height < river.surface + RIDING_SLOPE * cell);
    let water = select(select(dry, max(river.surface, riding), is_river), lake, old < lake);

    let gravel = firm * smooth_ramp(0.5 * cell, -0.5 * cell, river.outside - bar_width(river, ragged));
    let damp = firm * river.hold * smooth_ramp(3.0 * river.half_width + 14.0, 0.0, river.outside + 6.0 * ragged);
    if tile.w > 0u {
        textureStore(new_ground, at, vec4f(height));
        textureStore(new_water, at, vec4f(water));
        textureStore(new_covers, at, vec4f(gravel, damp * mix(DAMP_WASH, DAMPEST, saturate(4.0 * climate.rain)), 0.0, 0.0));
    }
}

struct Maps { sides: vec2u }

var<uniform> maps: Maps;
var<storage, read_write> joined_covers: array<u32>;  // All the gravel and then all the wetness, in bytes.

// A thread takes four samples of a row.
@compute @workgroup_size(8, 8)
fn join_covers(@builtin(global_invocation_id) id: vec3u) {
    let words = vec2u((maps.sides.x + 3u) / 4u, maps.sides.y);
    let at = min(id.xy, words - 1u);
    var both = vec2u(0u);
    for (var i = 0u; i < 4u; i++) {
        let share = vec2f(vec2u(4u * at.x + i, at.y)) / vec2f(maps.sides - 1u);
        let given = vec2f(bilinear_across(given_scree, share).x, bilinear_across(given_wetness, share).x);
        both |= vec2u(255.0 * max(bilinear_across(river_covers, share).xy, given) + 0.5) << vec2u(8u * i);
    }
    joined_covers[at.y * words.x + at.x] = both.x;
    joined_covers[(words.y + at.y) * words.x + at.x] = both.y;
}
