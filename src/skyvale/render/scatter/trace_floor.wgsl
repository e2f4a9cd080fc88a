// Rays against the undergrowth that a camera at their origin would show.
#import "render/frame/cell_walk.wgsl"
#import "render/scatter/met.wgsl"
#import "render/scatter/sow.wgsl"
#import "render/scatter/trace.wgsl"

var met_places_out: texture_storage_2d<rgba32float, write>;
var met_traits_out: texture_storage_2d<rgba32uint, write>;

// The layer that is walked, and how far its plants reach sideways, for a height of 1.
struct WalkedLayer { index: u32, reach: f32 }

var<private> walked_layer: WalkedLayer;

// The reach of any of some models, and 1 if any lies along the ground.
fn spread_of(range: vec2u) -> vec2f {
    var spread = vec2f(0.0);
    for (var model = range.x; model < range.y; model++) {
        spread = max(spread, vec2f(0.1 + 1.2 * models.each[model].radius, f32(has_flag(model, MODEL_LIES))));
    }
    return spread;
}

@hook fn may_meet(cell: vec2i) -> bool {
    let seat = floor_seat(cell, walked_layer.index);
    let plant = sown_at(seat.xz, walked_layer.index, 0.0, seat.chance);
    if !passes_over(seat.xz, plant.height * walked_layer.reach) {
        return false;
    }
    let spread = spread_of(plant.models);
    let normal = ground_normal(seat.xz);
    let radius = plant.height * spread.x;
    let lean = max(1.5 * MOST_LEAN, spread.y * length(normal.xz) / normal.y);
    let top = ground_height(seat.xz) + 1.2 * plant.height + lean * radius;
    if !passes_over(seat.xz, radius) || lowest_near(seat.xz, radius) > top {
        return false;
    }
    let wet = sown_at(seat.xz, walked_layer.index, 1.0, seat.chance);
    let dry = sown_at(seat.xz, walked_layer.index, 0.0, seat.chance);
    return seat.luck < sowing.density * saturate(max(wet.odds, dry.odds));
}

// False at the end. Otherwise `plant` is the next whose box the ray meets.
fn next_plant(walk: ptr<function, CellWalk>, plant: ptr<function, TreeRecord>) -> bool {
    var found = false;
    var goes_on = true;
    while goes_on && !found {
        goes_on = next_cell(walk);
        *plant = sown_plant((*walk).cell, walked_layer.index, view.position.xz);
        if goes_on && (*plant).place.w > NOTHING {
            let tree = tree_of(*plant);
            let inside = walk_in(tree, sway_of(tree, winds.now));
            found = meets_node(inside, nodes[inside.first + inside.node], met.distance);
        }
    }
    return found;
}

@uneven @compute @workgroup_size(32)
fn trace_floor(@builtin(global_invocation_id) thread: vec3u) {
    begin_trace(thread.xy);
    var nearest = TreeRecord();
    for (var layer = 0u; layer < u32(FLOOR_LAYERS); layer++) {
        var size = vec3f(0.0);
        for (var index = 0u; index < arrayLength(&undergrowth); index++) {
            let row = undergrowth[index];
            let reach = spread_of(row.models).x;
            size = max(size, vec3f(1.2 * row.heights.y, reach * row.heights.y, reach) * f32(row.tier == layer));
        }
        walked_layer = WalkedLayer(layer, size.z);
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
