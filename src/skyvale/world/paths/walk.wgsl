// Walkers, who follow the guide in strides over the true ground, and never climb past the grade.
// Where the guide goes straight up a slope, they cross it until turning back is worth a hairpin.
// A workgroup is one walker, and each of its threads tries a heading.
#import "world/paths/guide.wgsl"

const WALK_STRIDE = 4.0; // Metres.
const WALK_STRIDES = 1536;
const HEADINGS = 64u;
const AIM_CELLS = 1.9; // How far ahead on the guide a walker looks.
const FORD_STRIDES = 3; // In a row, through water and its wet banks.
const LEG_STRIDES = 20.0; // Of a switchback, before which it is loath to turn again.
const PATIENCE = 70; // Strides for which it tries to get further along the guide.
const MOST_STRAIN = 5.2; // Radians of recent turning: two hairpins with hardly a leg between them.
const STRAIN_KEPT = 0.86; // From stride to stride.
const SCORE_STEPS = 512.0; // To a unit. Scores that differ by less are equal, whatever the rounding.
const NO_WAY = 100.0;

var<storage> starts: array<vec2f>;
var<storage, read_write> trails: array<vec2f>; // `WALK_STRIDES` places for each walker, with `NO_GOAL` at each break.
var<storage, read_write> trail_lengths: array<u32>;
var<workgroup> has_arrived: u32;
var<workgroup> bests: array<atomic<u32>, 3>; // A score, above a thread's number. Strides take turns.

// Headings lie close together straight ahead, and far apart behind.
fn turn_of(lane: u32) -> f32 {
    let share = (2.0 * f32(lane) + 1.0) / f32(HEADINGS) - 1.0;
    return share * mix(0.3, PI, share * share);
}

fn way_of(heading: f32) -> vec2f {
    return vec2f(cos(heading), sin(heading));
}

// What speaks against a stride from `here`, apart from where it leads.
fn hardship(here: vec2f, way: vec2f, there: Footing) -> f32 {
    let height = value_at(land_heights, here);
    let halfway = here + 0.5 * WALK_STRIDE * way;
    let between = value_at(land_heights, halfway);
    let climb = abs(there.height - height) / (WALK_STRIDE * ways.grade);
    let hump = abs(between - 0.5 * (height + there.height)) / (WALK_STRIDE * ways.grade);
    let tilt = abs(value_at(land_heights, halfway + vec2f(-way.y, way.x)) - between) / ways.side_slope;
    let is_impossible = climb > 0.99 || hump > 0.4 || tilt > 1.25 || there.is_barred || above_water(halfway, between) < -FORD_DEPTH;
    return select(0.22 * square(climb * climb) + 0.3 * square(tilt * tilt) + 0.3 * f32(there.is_wet), NO_WAY, is_impossible);
}

// Nobody walks straight. Radians.
fn stray_at(xz: vec2f) -> f32 {
    let slow = 1.3 * (value_noise(xz / 53.0, ways.seed + 1u) - 0.5);
    let quick = 1.0 * (value_noise(xz / 13.0, ways.seed + 2u) - 0.5);
    return (slow + quick / ways.stiffness) * inverseSqrt(ways.stiffness);
}

struct Walker {
    xz: vec2f,
    aim: vec2f,
    heading: f32,
    strain: f32,
    walked: i32, // Strides: since it began,
    leg: i32, // since its last hairpin,
    waited: i32, // since it got further along the guide,
    waded: i32, // and since it left dry ground.
}

fn walker_at(xz: vec2f) -> Walker {
    return Walker(xz, xz, 0.0, 0.0, 0, 0, 0, FORD_STRIDES);
}

// The score of a turn, which is least for the best, and in its last bit whether it leads into water.
fn score_of(walker: Walker, turn: f32, wanted: f32) -> u32 {
    let way = way_of(walker.heading + turn);
    let there = footing_at(walker.xz + WALK_STRIDE * way);
    let bend = ways.stiffness * turn * turn;
    let hairpin = ramp(1.0, 2.0, abs(turn)) * ramp(LEG_STRIDES, 0.5 * LEG_STRIDES, f32(walker.leg));
    let turning = select(0.95 * bend / (bend + 0.8) + hairpin + NO_WAY * f32(abs(turn) > ways.sharpest), 0.0, walker.walked == 0);
    let drowning = NO_WAY * f32(there.is_wet && walker.waded >= FORD_STRIDES);
    let score = 1.0 - cos(walker.heading + turn - wanted) + turning + drowning + hardship(walker.xz, way, there);
    return 2u * u32(score * SCORE_STEPS) + u32(there.is_wet);
}

@compute @workgroup_size(64)
fn walk(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    var walker = walker_at(starts[group.x]);
    var cell = cell_index(vec2i((walker.xz - ways.corner) / ways.cell));
    var written = i32(group.x) * WALK_STRIDES;
    var arrived = false;
    atomicStore(&bests[lane % 3u], ~0u);
    workgroupBarrier();
    for (var stride = 0; stride < WALK_STRIDES; stride++) {
        if lane == 0u {
            trails[written] = walker.xz;
            atomicStore(&bests[(stride + 1) % 3], ~0u);
        }
        let next = onward[cell];
        let waypoint = waypoints[cell].xy;
        let range = distance(walker.xz, waypoint);
        walker.aim = mix(walker.aim, waypoint, select(0.15, 1.0, walker.walked == 0));
        let to_aim = walker.aim - walker.xz + vec2f(1e-3, 0.0);
        let wanted = atan2(to_aim.y, to_aim.x) + stray_at(walker.xz) * ramp(0.0, ways.cell, range);
        arrived = next == cell && range < WALK_STRIDE;
        let moves_on = next != cell && range < AIM_CELLS * ways.cell;
        cell = select(cell, next, moves_on);

        atomicMin(&bests[stride % 3], score_of(walker, turn_of(lane), wanted) * HEADINGS + lane);
        workgroupBarrier();
        let best = atomicLoad(&bests[stride % 3]);
        let turn = turn_of(best % HEADINGS);
        let score = best / HEADINGS;
        walker.heading += turn;
        walker.xz += WALK_STRIDE * way_of(walker.heading);
        walker.strain = STRAIN_KEPT * walker.strain + abs(turn) * f32(walker.walked > 0);
        walker.walked++;
        walker.leg = select(walker.leg + 1, 0, abs(turn) > 1.5);
        walker.waited = select(walker.waited + 1, 0, moves_on);
        walker.waded = select(0, walker.waded + 1, score % 2u == 1u);
        written++;

        // One that is stuck takes back its vain strides, and begins anew further on.
        let is_lost = walker.waited > PATIENCE || walker.strain > MOST_STRAIN;
        if !arrived && (is_lost || f32(score / 2u) >= NO_WAY * SCORE_STEPS) {
            written -= min(select(1, max(walker.waited, 8), is_lost), walker.walked) - 1;
            if lane == 0u {
                trails[written - 1] = vec2f(NO_GOAL);
            }
            arrived = next == cell;
            walker = walker_at(waypoint);
        }
        // Direct3D allows a barrier only in a loop that all threads provably leave together.
        if lane == 0u {
            has_arrived = u32(arrived);
        }
        if workgroupUniformLoad(&has_arrived) == 1u {
            break;
        }
    }
    if lane == 0u {
        trail_lengths[group.x] = u32(written - i32(group.x) * WALK_STRIDES);
    }
}
