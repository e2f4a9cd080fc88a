// Rays against the undergrowth that a camera at their origin would show.
#import "render/frame/cell_walk.wgsl"
#import "render/scatter/met.wgsl"
#import "render/scatter/sow.wgsl"
#import "render/scatter/trace.wgsl"

var met_places_out: texture_storage_2d<rgba32float, write>;
var met_traits_out: texture_storage_2d<rgba32uint, write>;

// Rays leave each other the outlines of the plants that they have grown. An entry is the bits of a
// radius and a top, and then its key mixed with them, so one that is half written is no one's.
var<storage, read_write> floor_outlines: array<vec4u>;

var<private> walked_layer: u32;

// For a height of 1, in any wind.
fn spread_of(model: u32) -> f32 {
    return 0.1 + 1.2 * models.each[model].radius;
}

// Neighbours lie together.
fn outline_slot(cell: vec2i) -> u32 {
    let within = vec2u(cell) & vec2u(7u);
    return (64u * hash_cell(cell >> vec2u(3u), walked_layer) + 8u * within.y + within.x) & (arrayLength(&floor_outlines) - 1u);
}

fn outline_entry(cell: vec2i, bits: vec2u) -> vec4u {
    return vec4u(bits, bitcast<vec2u>(cell) ^ vec2u(hash(walked_layer + 1u)) ^ bits);
}

fn outline_of(tree: Tree) -> vec2f {
    let radius = tree.height * spread_of(tree.model) * f32(tree.height > NOTHING);
    return vec2f(radius + tree.height * length(tree.axes[1].xz), tree.foot.y + 1.2 * tree.height + radius * length(tree.axes[1].xz));
}

@hook fn may_meet(cell: vec2i) -> bool {
    let entry = floor_outlines[outline_slot(cell)];
    let outline = bitcast<vec2f>(entry.xy);
    let xz = floor_seat(cell, walked_layer).xz;
    let is_near = passes_over(xz, outline.x) && lowest_near(xz, outline.x) < outline.y;
    return is_near || any(entry != outline_entry(cell, entry.xy));
}

// False at the end. Otherwise `plant` is the next whose box the ray meets.
fn next_plant(walk: ptr<function, CellWalk>, plant: ptr<function, TreeRecord>) -> bool {
    var found = false;
    while !found && next_cell(walk) {
        let cell = (*walk).cell;
        let whole = sown_plant(cell, walked_layer);
        floor_outlines[outline_slot(cell)] = outline_entry(cell, bitcast<vec2u>(outline_of(tree_of(whole))));
        *plant = sunk_at_rim(whole, walked_layer, view.position.xz);
        let tree = tree_of(*plant);
        let inside = walk_in(tree, sway_of(tree, winds.now));
        found = tree.height > NOTHING && meets_node(inside, nodes[inside.first + inside.node], met.distance);
    }
    return found;
}

@uneven @compute @workgroup_size(32)
fn trace_floor(@builtin(global_invocation_id) thread: vec3u) {
    begin_trace(thread.xy);
    var nearest = TreeRecord();
    for (var layer = 0u; layer < u32(FLOOR_LAYERS); layer++) {
        var size = vec2f(0.0);
        for (var index = 0u; index < arrayLength(&undergrowth); index++) {
            let row = undergrowth[index];
            for (var model = row.models.x; model < row.models.y && row.tier == layer; model++) {
                size = max(size, row.heights.y * vec2f(1.2, spread_of(model)));
            }
        }
        walked_layer = layer;
        var walk = cell_walk(CELL_METRES[layer], size.x, size.y, select(-FAR, floor_reach(layer), size.x > 0.0));
        var plant: TreeRecord;
        while next_plant(&walk, &plant) {
            let before = met.distance;
            meet_tree(tree_of(plant), UNDERGROWTH_BIT | ray_index(thread.xy));
            if met.distance < before {
                nearest = plant;
            }
        }
    }
    if met.id.x != 0u {
        textureStore(met_places_out, tree_texel(ray_index(thread.xy)), nearest.place);
        textureStore(met_traits_out, tree_texel(ray_index(thread.xy)), nearest.traits);
    }
    end_trace(thread.xy);
}
