// Stacks: one dispatch runs a kernel for many views, each with its own layer of the resources that
// are stacked. See gpu/stacking.py.

const MOST_LAYERS_STACKED = 128u;

var<private> stack_layer: u32; // Which one this thread works on; 0 outside a stack.

// `each` has a layer's first workgroup among all, and its own counts along x and y.
struct StackedGroups { groups: vec3u, total: u32, each: array<vec4u, MOST_LAYERS_STACKED> }
struct StackedCounts { first: u32, stride: u32, layers: u32 } // In words.

var<uniform> stacked_counts: StackedCounts;
var<storage> counts_of_layers: array<u32>;
var<storage> stacked_groups: StackedGroups;
var<storage, read_write> stacked_groups_out: StackedGroups;
var<workgroup> groups_of_layers: array<u32, MOST_LAYERS_STACKED>;

// Lays the workgroups of each layer's indirect dispatch end to end, for one dispatch of them all.
@compute @workgroup_size(128)
fn join_dispatches(@builtin(local_invocation_index) layer: u32) {
    let at = stacked_counts.first + stacked_counts.stride * min(layer, stacked_counts.layers - 1u);
    let own = vec3u(counts_of_layers[at], counts_of_layers[at + 1u], counts_of_layers[at + 2u]);
    groups_of_layers[layer] = select(0u, own.x * own.y * own.z, layer < stacked_counts.layers);
    workgroupBarrier();
    var first = 0u;
    for (var before = 0u; before < min(layer, stacked_counts.layers); before++) {
        first += groups_of_layers[before];
    }
    stacked_groups_out.each[layer] = vec4u(first, own.xy, own.z);
    if layer == stacked_counts.layers - 1u {
        let total = first + groups_of_layers[layer];
        let rows = total / 65536u + 1u;
        stacked_groups_out.groups = vec3u((total + rows - 1u) / rows, rows, 1u);
        stacked_groups_out.total = total;
    }
}

// A workgroup as its own layer's dispatch would have had it.
struct LayerGroup { id: vec3u, groups: vec3u, layer: u32, exists: bool }

// Layers follow each other along z, where each has `deep` workgroups.
fn group_in_stack(id: vec3u, groups: vec3u, deep: u32) -> LayerGroup {
    // Not by way of a float: NVIDIA's compiler then rounds, and samples the next layer of a texture.
    let layer = id.z / deep;
    return LayerGroup(vec3u(id.xy, id.z - layer * deep), vec3u(groups.xy, deep), layer, true);
}

fn group_in_joined(id: vec3u, groups: vec3u) -> LayerGroup {
    let number = id.y * groups.x + id.x;
    var layer = 0u;
    for (var step = MOST_LAYERS_STACKED / 2u; step > 0u; step /= 2u) {
        layer += select(0u, step, stacked_groups.each[layer + step].x <= number);
    }
    let own = stacked_groups.each[layer];
    let exists = number < stacked_groups.total;
    let row = (number - own.x) / max(own.y, 1u);
    let place = vec3u(number - own.x - row * own.y, row, 0u);
    return LayerGroup(select(vec3u(0u), place, exists), own.yzw, select(0u, layer, exists), exists);
}
