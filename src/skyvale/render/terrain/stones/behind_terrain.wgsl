// Culling in a view that already holds the depth of the terrain.
#import "render/frame/pixels.wgsl"
#import "render/terrain/stones/cull.wgsl"

// Ground that hides a point hides all below it, so the top of a small stone decides.
@hook fn is_behind_terrain(stone: Stone, box: vec4f) -> bool {
    let last = view.size - 1.0;
    let top = select(box.y, box.w, view.up.y < 0.0);
    let ends = vec2f(solid_depth(vec2u(clamp(vec2f(box.x, top), vec2f(0.0), last))), solid_depth(vec2u(clamp(vec2f(box.z, top), vec2f(0.0), last))));
    return abs(view.right.y) < 0.1 && abs(view.up.y) > 0.5 && max(ends.x, ends.y) < view_depth(stone.middle) - 4.0 * length(stone.half);
}
