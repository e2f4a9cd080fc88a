// Water and rubble, routed downhill.
// Sums are of integers, so the result does not depend on the order of threads.
#import "world/grid.wgsl"

const NOWHERE = -1;
const SHARE = 16.0;  // What one sample's worth of rain or rubble counts.

struct Turn {
    number: u32,
    strength: f32,
}

// What a sample collects from all that lie upstream, itself included.
struct Load {
    water: u32,
    rubble: u32,
}

var<uniform> turn: Turn;
var<storage> links: array<i32>;
var<storage, read_write> new_links: array<i32>;
var<storage, read_write> loads: array<Load>;
var<storage, read_write> arrived: array<Load>;
var<storage, read_write> arriving: array<atomic<u32>>;

fn neighbour(i: i32) -> vec2i {
    let k = i + i32(i >= 4);
    return vec2i(k % 3, k / 3) - 1;
}

// Each sample drains to a lower neighbour. Chance decides between near equals, or streams would
// keep to the grid's eight directions (Fairfield and Leymarie 1991).
@compute @workgroup_size(8, 8)
fn link_downhill(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let height = height_of(at);
    let lean = 0.55 * (lattice_random(at, grid.seed + turn.number).xy - 0.5);
    var steepest = 0.0;
    var link = NOWHERE;
    for (var i = 0; i < 8; i++) {
        let step = vec2f(neighbour(i));
        let fall = (height - height_of(at + neighbour(i))) * (1.0 + dot(lean, step)) / length(step);
        link = select(link, index_of(at + neighbour(i)), fall > steepest);
        steepest = max(steepest, fall);
    }
    let rubble = bareness(height, steepest / grid.cell);
    if any(at >= grid.sides) {
        return;
    }
    new_links[index_of(at)] = link;
    loads[index_of(at)] = Load(u32(SHARE), u32(SHARE * rubble * rubble));
}

// Pointer jumping (Jain et al. 2024): each pass doubles how far the loads have run.
@compute @workgroup_size(8, 8)
fn pass_downhill(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2i(id.xy) >= grid.sides) {
        return;
    }
    let index = index_of(vec2i(id.xy));
    let load = Load(loads[index].water + arrived[index].water, loads[index].rubble + arrived[index].rubble);
    loads[index] = load;
    arrived[index] = Load();
    var link = links[index];
    if link != NOWHERE && turn.number > 0u {
        atomicAdd(&arriving[2 * link], load.water);
        atomicAdd(&arriving[2 * link + 1], load.rubble);
        link = links[link];
    }
    new_links[index] = link;
}

// The sides, in metres, of the areas whose water and rubble pass near `xz`. `loads` are on the grid `on`.
fn drained(on: Grid, xz: vec2f) -> vec2f {
    let p = (xz - on.corner) / on.cell;
    var total = vec2f(0.0);
    for (var i = 0; i < 16; i++) {
        let at = vec2i(floor(p)) + vec2i(i % 4, i / 4) - 1;
        let load = loads[index_in(on, at)];
        let near = max(1.0 - 0.25 * dot(vec2f(at) - p, vec2f(at) - p), 0.0);
        total += vec2f(f32(load.water), f32(load.rubble)) * near * near;
    }
    return sqrt(total / (2.0 * SHARE)) * on.cell;
}
