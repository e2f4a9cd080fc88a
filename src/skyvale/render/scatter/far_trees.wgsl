// Trees that are made by tile stand round the camera, and in a belt round the planted square, so
// that its edge never shows. They thin out into the forest that is painted on the ground.
#import "render/frame/far_trees.wgsl"
#import "render/frame/ids.wgsl"
#import "render/frame/view.wgsl"

const FAR_WHOLE = 2600.0; // Metres from the camera, on the map, within which all stand,
const FAR_REACH = 4400.0; // and beyond which none does.
const FAR_BELT = 850.0; // Metres from the square, over which they thin out.

struct FarTrees {
    square: vec4f, // Its least and greatest xz.
    first: u32, // Among the trees.
    row: u32, // Trees that share an entry of `far_ids`.
}

var<uniform> far_trees: FarTrees;
var<storage> far_ids: array<u32>; // That of each row's first tree.

@hook fn drawn_tree_share(xz: vec2f) -> f32 {
    let outside = distance(xz, clamp(xz, far_trees.square.xy, far_trees.square.zw));
    return max(ramp(FAR_BELT, 0.0, outside), ramp(FAR_REACH, FAR_WHOLE, distance(xz, view.eye.xz)));
}

@hook fn is_far_tree(index: u32) -> bool {
    return index >= far_trees.first && index < UNDERGROWTH_BIT;
}

@hook fn far_tree_id(index: u32) -> u32 {
    return far_ids[index % UNDERGROWTH_BIT / far_trees.row] + index % far_trees.row;
}
