// Rays against the planted trees, through a grid whose cells list the crowns over them.
#import "render/scatter/trace.wgsl"

const SWAY_ROOM = 0.09; // In heights: more than any wind moves a part.

struct TreeGrid {
    origin: vec2f,
    cells: vec2i,
    cell: f32, // Metres.
    lowest: f32,
    highest: f32,
    first_block: u32,
    blocks: u32,
}

// `top` is the height of its highest crown over `lowest`.
struct GridCell { first: u32, count: u32, top: f32 }
struct NewGridCell { first: u32, count: atomic<u32>, top: atomic<u32> }
struct Crown { centre: vec2f, radius: f32, tree: u32 }

var<uniform> tree_grid: TreeGrid;
var<storage> blocks: array<Block>;
var<storage> order: array<u32>;
var<storage> grid_cells: array<GridCell>;
var<storage> grid_crowns: array<Crown>;
var<storage, read_write> new_grid_cells: array<NewGridCell>;
var<storage, read_write> new_grid_crowns: array<Crown>;
var<storage, read_write> crowns_listed: atomic<u32>;

override LISTS_CROWNS: bool = false; // Or they are only counted.

fn cell_under(xz: vec2f) -> vec2i {
    return clamp(vec2i(floor((xz - tree_grid.origin) / tree_grid.cell)), vec2i(0), tree_grid.cells - 1);
}

// A workgroup a block.
@compute @workgroup_size(64)
fn enter_crowns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let number = group.y * 1024u + group.x;
    let block = tree_grid.first_block + min(number, tree_grid.blocks - 1u);
    if number >= tree_grid.blocks || lane >= blocks[block].count {
        return;
    }
    let index = order[block * CHUNK + lane];
    let tree = load_tree(index);
    let root = nodes[model_nodes[tree.model] + 1u];
    let centre = tree.foot + to_world(tree, 0.5 * (root.low + root.high));
    let half = 0.5 * (root.high - root.low) * vec3f(tree.girth, 1.0, tree.girth) * tree.height;
    let room = (SWAY_ROOM * max(models.each[tree.model].give, 1.0) + 0.7 * unpack2x16float(root.slack).y) * tree.height;
    let lean = length(tree.axes[1].xz);
    let radius = length(half.xz) + lean * half.y + room;
    let top = centre.y + half.y + lean * length(half.xz) + room - tree_grid.lowest;
    let first = cell_under(centre.xz - radius - 0.01);
    let last = cell_under(centre.xz + radius + 0.01);
    for (var z = first.y; z <= last.y; z++) {
        for (var x = first.x; x <= last.x; x++) {
            let cell = &new_grid_cells[z * tree_grid.cells.x + x];
            let place = atomicAdd(&(*cell).count, 1u);
            if LISTS_CROWNS {
                new_grid_crowns[(*cell).first + place] = Crown(centre.xz, radius, index);
                atomicMax(&(*cell).top, bitcast<u32>(max(top, 0.0)));
            }
        }
    }
}

// Between the counting and the listing.
@compute @workgroup_size(8, 8)
fn make_room(@builtin(global_invocation_id) thread: vec3u) {
    if all(vec2i(thread.xy) < tree_grid.cells) {
        let cell = &new_grid_cells[thread.y * u32(tree_grid.cells.x) + thread.x];
        (*cell).first = atomicAdd(&crowns_listed, atomicExchange(&(*cell).count, 0u));
    }
}

// The distance at which the ray comes over a crown, or FAR.
fn crown_entry(crown: Crown) -> f32 {
    let offset = crown.centre - view.position.xz;
    let speed = max(length(view.forward.xz), 1e-12);
    let along = dot(offset, view.forward.xz) / speed;
    let chord = square(crown.radius) - square(distance(offset, view.forward.xz * (along / speed)));
    let half = sqrt(max(chord, 0.0));
    return select(FAR, (along - half) / speed, chord > 0.0 && along + half > 0.0);
}

// A crown is tried in the cell where the ray comes over it, and so only once.
@uneven @compute @workgroup_size(32)
fn trace_stand(@builtin(global_invocation_id) thread: vec3u) {
    begin_trace(thread.xy);
    let inverse = 1.0 / select(view.forward, vec3f(1e-12), abs(view.forward) < vec3f(1e-12));
    let far_corner = tree_grid.origin + vec2f(tree_grid.cells) * tree_grid.cell;
    let a = (vec3f(tree_grid.origin.x, tree_grid.lowest, tree_grid.origin.y) - view.position) * inverse;
    let b = (vec3f(far_corner.x, tree_grid.highest, far_corner.y) - view.position) * inverse;
    let end = min(min(max(a.x, b.x), max(a.y, b.y)), max(a.z, b.z));
    let stride = select(vec2i(-1), vec2i(1), inverse.xz > vec2f(0.0));

    var exit = max(max(min(a.x, b.x), min(a.y, b.y)), max(min(a.z, b.z), 0.0));
    var cell = cell_under(view.position.xz + exit * view.forward.xz);
    var tried = vec2f(-FAR); // Crowns that the ray comes over between these distances are this cell's.
    var listed = vec2u(0u);
    var goes_on = true;
    loop {
        var tree = LINK_MASK;
        while goes_on && tree == LINK_MASK {
            while goes_on && listed.x == listed.y {
                let entry = exit;
                goes_on = entry < min(end, met.distance) && all(cell >= vec2i(0)) && all(cell < tree_grid.cells);
                let own = grid_cells[select(0, cell.y * tree_grid.cells.x + cell.x, goes_on)];
                let exits = (tree_grid.origin + vec2f(cell + max(stride, vec2i(0))) * tree_grid.cell - view.position.xz) * inverse.xz;
                exit = min(min(exits.x, exits.y), 0.5 * FAR);
                cell += select(vec2i(0, stride.y), vec2i(stride.x, 0), exits.x < exits.y);
                let is_over = view.position.y + min(entry * view.forward.y, exit * view.forward.y) > tree_grid.lowest + own.top;
                tried = select(vec2f(tried.y, exit), vec2f(-FAR), is_over);
                listed = own.first + vec2u(0u, select(own.count, 0u, is_over));
            }
            let crown = grid_crowns[select(0u, listed.x, goes_on)];
            let entry = max(crown_entry(crown), -0.5 * FAR);
            tree = select(LINK_MASK, crown.tree, goes_on && entry > tried.x && entry <= min(tried.y, met.distance));
            listed.x++;
        }
        if tree == LINK_MASK {
            break;
        }
        meet_tree(load_tree(tree), tree);
    }
    end_trace(thread.xy);
}
