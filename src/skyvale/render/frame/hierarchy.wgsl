// Hierarchies of boxes: see hierarchies.py. Each is a complete binary tree that lies as a heap, so a
// walk needs no stack. Its root is node 1, and the children of node n are 2n and 2n + 1.

const LEAF = 3u; // In place of an axis.
const LINK_MASK = 0x3fffffffu; // As a link, no item.

// `link` has the axis that parts its children in the top two bits, over the place of the first
// child among all nodes, or a leaf's item. `slack` is two halves: the greatest of its leaves'.
struct Node { low: vec3f, link: u32, high: vec3f, slack: u32 }
struct Bounds { low: vec3f, high: vec3f, slack: vec2f }
struct Fitting { first: u32, count: u32 } // In `fitting_order`.

var<storage> nodes: array<Node>;
var<storage, read_write> nodes_out: array<Node>;
var<storage> fitting_order: array<u32>;
var<uniform> fitting: Fitting;

fn no_bounds() -> Bounds {
    return Bounds(vec3f(1e18), vec3f(-1e18), vec2f(0.0));
}

fn bounds_of(node: Node) -> Bounds {
    return Bounds(node.low, node.high, unpack2x16float(node.slack));
}

@default fn item_bounds(item: u32) -> Bounds {
    return no_bounds();
}

fn fitted_node(thread: vec3u) -> u32 {
    return fitting_order[fitting.first + min(thread.y * 65536u + thread.x, fitting.count - 1u)];
}

fn fit(node: u32, bounds: Bounds) {
    nodes_out[node] = Node(bounds.low, nodes_out[node].link, bounds.high, pack2x16float(bounds.slack));
}

@compute @workgroup_size(64)
fn fit_leaves(@builtin(global_invocation_id) thread: vec3u) {
    let node = fitted_node(thread);
    let item = nodes_out[node].link & LINK_MASK;
    var bounds = no_bounds();
    if item != LINK_MASK {
        bounds = item_bounds(item);
    }
    fit(node, bounds);
}

@compute @workgroup_size(64)
fn fit_branches(@builtin(global_invocation_id) thread: vec3u) {
    let node = fitted_node(thread);
    let child = nodes_out[node].link & LINK_MASK;
    let a = bounds_of(nodes_out[child]);
    let b = bounds_of(nodes_out[child + 1u]);
    fit(node, Bounds(min(a.low, b.low), max(a.high, b.high), max(a.slack, b.slack)));
}

// A node's box as it is now, if its items move.
@default fn moved_bounds(bounds: Bounds) -> Bounds {
    return bounds;
}

// `pending` has a bit for each node on the way to `node` whose sibling is still to be visited.
struct Walk { first: u32, node: u32, pending: u32, origin: vec3f, inverse: vec3f }

// `first` is where the hierarchy lies among all nodes. The ray is in the space of its boxes.
fn walk_from(first: u32, origin: vec3f, direction: vec3f) -> Walk {
    return Walk(first, 1u, 0u, origin, 1.0 / select(direction, vec3f(1e-15), abs(direction) < vec3f(1e-15)));
}

fn meets_node(walk: Walk, node: Node, farthest: f32) -> bool {
    let backwards = walk.inverse < vec3f(0.0);
    let box = moved_bounds(bounds_of(node));
    let enters = (select(box.low, box.high, backwards) - walk.origin) * walk.inverse;
    let leaves = (select(box.high, box.low, backwards) - walk.origin) * walk.inverse;
    // A flat box is entered where it is left, whatever both are rounded to (Ize 2013).
    return max(max(enters.x, enters.y), max(enters.z, 0.0)) <= 1.000001 * min(min(leaves.x, leaves.y), min(leaves.z, farthest));
}

// The next item whose box the ray meets within `farthest`, about the nearest first; or LINK_MASK.
fn next_item(walk: ptr<function, Walk>, farthest: f32) -> u32 {
    let sides = dot(vec3u((*walk).inverse < vec3f(0.0)), vec3u(1u, 2u, 4u));
    var item = LINK_MASK;
    while item == LINK_MASK && (*walk).node != 0u {
        let node = nodes[(*walk).first + (*walk).node];
        let meets = meets_node(*walk, node, farthest);
        let axis = node.link >> 30u;
        let descends = meets && axis != LEAF;
        let up = firstTrailingBit((*walk).pending | 0x80000000u);
        let sibling = select(((*walk).node >> up) ^ 1u, 0u, (*walk).pending == 0u);
        item = select(LINK_MASK, node.link & LINK_MASK, meets && axis == LEAF);
        (*walk).node = select(sibling, 2u * (*walk).node + ((sides >> axis) & 1u), descends);
        (*walk).pending = select(((*walk).pending >> up) ^ 1u, 2u * (*walk).pending + 1u, descends);
    }
    return item;
}
