// Culling in a lamp's shadow map.
#import "render/frame/lamps.wgsl"
#import "render/scatter/cull.wgsl"

@hook fn is_hidden(tree: Tree, pixels: f32, width: f32) -> bool {
    return distance(middle(tree), view.position) - tree.height * bounding_radius(tree.model) > lamp_view.reach;
}
