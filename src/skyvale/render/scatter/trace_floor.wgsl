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

fn reach_of(range: vec2u) -> f32 {
    var radius = 0.0;
    for (var model = range.x; model < range.y; model++) {
        radius = max(radius, models.each[model].radius);
    }
    return 0.1 + 1.2 * radius;
}

@hook fn may_meet(cell: vec2i) -> bool {
    let seat = floor_seat(cell, walked_layer.index);
    let height = sown_at(seat.xz, walked_layer.index, 0.0, seat.chance).height;
    if seat.luck >= sowing.density || !passes_over(seat.xz, height * walked_layer.reach) {
        return false;
    }
    let middle = vec3f(seat.xz.x, ground_height(seat.xz) + 0.5 * height, seat.xz.y);
    if !passes_within(middle, height * length(vec2f(0.6, walked_layer.reach))) {
        return false;
    }
    let wet = sown_at(seat.xz, walked_layer.index, 1.0, seat.chance);
    let dry = sown_at(seat.xz, walked_layer.index, 0.0, seat.chance);
    return seat.luck < sowing.density * saturate(max(wet.odds, dry.odds));
}

@uneven @compute @workgroup_size(32)
fn trace_floor(@builtin(global_invocation_id) thread: vec3u) {
    begin_trace(thread.xy);
    var nearest = TreeRecord();
    for (var layer = 0u; layer < u32(FLOOR_LAYERS); layer++) {
        var size = vec3f(0.0);
        for (var index = 0u; index < arrayLength(&undergrowth); index++) {
            let row = undergrowth[index];
            let reach = reach_of(row.models);
            size = max(size, vec3f(1.2 * row.heights.y, reach * row.heights.y, reach) * f32(row.tier == layer));
        }
        walked_layer = WalkedLayer(layer, size.z);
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
