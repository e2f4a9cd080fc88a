// Rays against the undergrowth that a camera at their origin would show.
#import "render/frame/cell_walk.wgsl"
#import "render/scatter/met.wgsl"
#import "render/scatter/sow.wgsl"
#import "render/scatter/trace.wgsl"

var met_places_out: texture_storage_2d<rgba32float, write>;
var met_traits_out: texture_storage_2d<rgba32uint, write>;

var<private> walked_layer: u32;

@hook fn may_meet(cell: vec2i) -> bool {
    let seat = floor_seat(cell, walked_layer);
    let sown = sown_at(seat.xz, walked_layer, 1.0, seat.chance);
    let dry = sown_at(seat.xz, walked_layer, 0.0, seat.chance);
    let may_grow = seat.luck < sowing.density * saturate(max(sown.odds, dry.odds));
    let foot = vec3f(seat.xz.x, ground_height(seat.xz), seat.xz.y);
    return may_grow && passes_within(foot, sown.height * reach_of(sown.models));
}

@uneven @compute @workgroup_size(32)
fn trace_floor(@builtin(global_invocation_id) thread: vec3u) {
    begin_trace(thread.xy);
    var nearest = TreeRecord();
    for (var layer = 0u; layer < u32(FLOOR_LAYERS); layer++) {
        var size = vec2f(0.0);
        for (var index = 0u; index < arrayLength(&undergrowth); index++) {
            let row = undergrowth[index];
            size = max(size, row.heights.y * vec2f(1.2, reach_of(row.models)) * f32(row.tier == layer));
        }
        walked_layer = layer;
        var walk = cell_walk(CELL_METRES[layer], size.x, size.y, select(-FAR, floor_reach(layer), size.x > 0.0));
        while next_cell(&walk) {
            let plant = sown_plant(walk.cell, layer, view.position.xz);
            let before = met.distance;
            if plant.place.w > NOTHING {
                meet_tree(tree_of(plant), UNDERGROWTH_BIT | ray_index(thread.xy));
            }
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
