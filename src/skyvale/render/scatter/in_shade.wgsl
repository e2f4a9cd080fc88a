// Culling in a shadow cascade, over a terrain.
#import "render/frame/ground.wgsl"
#import "render/scatter/cull.wgsl"

const SHADE_DOUBT = 6.0; // Metres by which the mountains' shadow map may differ along a ray.

// All that lies behind a tree in the shadow of a mountain is in that shadow too.
@hook fn is_hidden(tree: Tree, pixels: f32, width: f32) -> bool {
    let radius = tree.height * models.each[tree.model].radius * max(width, 1.0);
    let top = tree.foot + vec3f(0.0, tree.height + radius + SHADE_DOUBT, 0.0);
    return terrain_shadow(top - radius * view.right) + terrain_shadow(top + radius * view.right) == 0.0;
}
