// Scatters one community. All that a cell holds follows from an integer hash of the cell and from
// the land there, so a change to the land moves nothing that stands elsewhere.
#import "world/ecology/land.wgsl"
#import "world/habitat.wgsl"

const FAMILY_BITS = 5u;  // A thing is named by its cell, and in these bits its place in its family.
const MOST_MEMBERS = 64;
const MOST_WINDOWS = 32;
const JITTER = 0.9;  // Of a cell. Neighbours keep the rest between them.
const CLUMP_CELLS = 3.0;  // Across a clump.
const STAND_METRES = 110.0;  // Across a stand of one age.
const SLOPE_METRES = 8.0;  // Over which the slope is taken.
// Trees are of full height this far below the tree line, and stunted to a share of it above.
const STUNTING = vec2f(260.0, -65.0);
const MOST_STUNTED = 0.3;
const HEDGE_REACH = 10.0;  // Metres to either side of a border, from which a hedge gathers its plants.
const HEDGE_STRAY = 0.05;  // The share of that way which they stay off it.

@varied override FIELDS: bool = false;  // Whether the community heeds them.

struct Community {
    habitat: Habitat,
    cells: vec2u,  // Of one window; multiples of 4 and 8. The windows' rows follow each other.
    companion_heights: vec2f,
    cell: f32,  // Metres.
    seed: u32,
    clumping: f32,
    age_spread: f32,
    stunted: f32,
    tree_line: f32,  // Metres below the snow line.
    companions: f32,
    companion_spread: f32,
    is_hedge: f32,
}

struct Member {
    habitat: Habitat,
    heights: vec2f,
    skew: f32,
    share: f32,
    species: u32,
    seed: u32,
    room: f32,  // That it keeps from a path, in heights.
    unused: u32,
}

struct Run {
    first: u32,  // These two are of `names`, that are this community's. In `count`, of `counts`.
    last: u32,
    members: u32,
}

// The least and the greatest x and z of each rectangle that is scattered.
struct Windows { each: array<vec4f, MOST_WINDOWS> }

var<uniform> windows: Windows;
var<uniform> run: Run;
var<uniform> community: Community;
var<uniform> fields: Fields;
var<uniform> members: array<Member, MOST_MEMBERS>;  // A software driver reads storage lane by lane.
var<storage, read_write> counts: array<u32>;  // A byte a cell.
var<storage> names: array<u32>;
var<storage, read_write> feet: array<array<f32, 3>>;
var<storage, read_write> new_heights: array<f32>;  // 0 for what is left out.
var<storage, read_write> new_species: array<u32>;
var<storage, read_write> new_seeds: array<u32>;

// Four numbers between 0 and 1, for each `throw_number`.
fn dice(bits: u32, throw_number: u32) -> vec4f {
    let pair = vec2u(hash(bits + 2u * throw_number), hash(bits + 2u * throw_number + 1u));
    return (vec4f(vec4u(pair, pair >> vec2u(16u)) & vec4u(0xffffu)) + 0.5) / 65536.0;
}

fn site_at(xz: vec2f) -> Site {
    let height = value_at(land_heights, xz);
    let step = vec2f(SLOPE_METRES, 0.0);
    let rise = vec2f(value_at(land_heights, xz + step), value_at(land_heights, xz + step.yx)) - height;
    let normal = normalize(vec3f(-rise.x, SLOPE_METRES, -rise.y));
    var field = Field();
    if FIELDS {
        field = field_at(xz, fields);
    }
    return Site(
        xz, height, height - land.snow_line, above_water(xz, height), normal.y,
        value_at(land_wetness, xz), value_at(land_canopy, xz), value_at(land_scree, xz), value_at(land_sand, xz),
        normal.z, field,
    );
}

fn is_on_land(xz: vec2f) -> bool {
    return all(xz >= land.corner) && all(xz <= land.corner + land.size);
}

struct Trial { xz: vec2f, bits: u32, luck: vec2f, counts: bool }

fn window_of(row: u32) -> vec4f {
    return windows.each[row / community.cells.y];
}

fn trial_of(at: vec2u) -> Trial {
    let cell = vec2i(floor(window_of(at.y).xy / community.cell)) + vec2i(at % community.cells);
    let bits = hash_cell(cell, community.seed);
    let luck = dice(bits, 0u);
    var trial = Trial((vec2f(cell) + 0.5 + JITTER * (luck.xy - 0.5)) * community.cell, bits, luck.zw, true);
    if FIELDS && community.is_hedge > 0.0 {
        let drawn = onto_border(trial.xz, fields);
        trial.counts = distance(drawn, trial.xz) < HEDGE_REACH;
        trial.xz = mix(drawn, trial.xz, HEDGE_STRAY);
    }
    return trial;
}

// How many things each cell has: none, or one with its companions.
@compute @workgroup_size(8, 8)
fn count(@builtin(global_invocation_id) id: vec3u) {
    var word = 0u;
    for (var byte = 0u; byte < 4u; byte++) {
        let trial = trial_of(vec2u(4u * id.x + byte, id.y));
        let suits = suitability(community.habitat, site_at(trial.xz), 0.0);
        let clump = evened(patch_pattern(trial.xz, 1.0 / (CLUMP_CELLS * community.cell), community.seed));
        let grows = trial.counts && is_on_land(trial.xz) && suits.x * suits.y > mix(trial.luck.x, clump, community.clumping);
        let family = 1.0 + 2.0 * community.companions * trial.luck.y + dice(trial.bits, 1u).x;
        word |= select(0u, u32(family), grows) << (8u * byte);
    }
    if 4u * id.x < community.cells.x {
        counts[run.first + id.y * (community.cells.x / 4u) + id.x] = word;
    }
}

// Each member runs a race, at a speed that is its weight, so no order among them matters.
fn member_at(site: Site, bits: u32) -> i32 {
    var winner = -1;
    var best = 1e30;
    for (var index = 0u; index < run.members; index++) {
        let suits = suitability(members[index].habitat, site, 0.0);
        let weight = members[index].share * suits.x * suits.y;
        let time = -log(dice(bits ^ members[index].seed, 0u).x) / max(weight, 1e-20);
        let wins = weight > 0.0 && time < best;
        winner = select(winner, i32(index), wins);
        best = select(best, time, wins);
    }
    return winner;
}

fn height_of(member: Member, site: Site, bits: u32) -> f32 {
    let luck = dice(bits, 2u);
    let age = 2.0 * evened(patch_pattern(site.xz, 1.0 / STAND_METRES, community.seed + 2u)) - 1.0;
    let at_edge = 1.0 - suitability(community.habitat, site, 0.0).x;
    let mild = ramp(STUNTING.y, STUNTING.x, -site.above_snow_line - community.tree_line);
    let vigour = mix(MOST_STUNTED, 1.0, mild) * (1.0 - 0.55 * at_edge * luck.y);
    let height = mix(member.heights.x, member.heights.y, pow(luck.x, member.skew));
    return height * (1.0 + community.age_spread * age) * mix(1.0, vigour, community.stunted);
}

@default fn is_off_paths(xz: vec2f, room: f32) -> bool {
    return true;
}

@compute @workgroup_size(64)
fn place(@builtin(global_invocation_id) id: vec3u) {
    let index = min(run.first + id.y * 65536u + id.x, run.last);
    let cell = names[index] >> FAMILY_BITS;
    let companion = names[index] & ((1u << FAMILY_BITS) - 1u);
    let trial = trial_of(vec2u(cell % community.cells.x, cell / community.cells.x));
    let home = site_at(trial.xz);
    let bits = hash(trial.bits + 16u * (companion + 1u));
    let first = member_at(home, trial.bits);
    let member = members[max(first, 0)];
    var height = height_of(member, home, trial.bits);

    // Companions lie in a normal distribution (Box and Muller 1958), wherever their kind can grow.
    let luck = dice(bits, 0u);
    let way = vec2f(cos(TAU * luck.y), sin(TAU * luck.y));
    let off = community.companion_spread * height * sqrt(-2.0 * log(luck.x)) * f32(companion > 0u);
    let site = site_at(trial.xz + off * way);
    height *= select(1.0, mix(community.companion_heights.x, community.companion_heights.y, luck.z), companion > 0u);
    let stands = first >= 0 && is_on_land(site.xz) && suitability(community.habitat, site, 0.0).x > 0.0;

    feet[index] = array(site.xz.x, site.elevation, site.xz.y);
    let window = window_of(cell / community.cells.x);
    let is_wanted = all(site.xz >= window.xy) && all(site.xz <= window.zw);
    new_heights[index] = select(0.0, min(height, 200.0), stands && is_wanted && is_off_paths(site.xz, member.room * height));
    new_species[index] = member.species;
    new_seeds[index] = bits;
}
