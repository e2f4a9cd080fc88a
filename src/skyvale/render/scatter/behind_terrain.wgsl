// Culling in a view that already holds the depth of a terrain.
#import "render/frame/pixels.wgsl"
#import "render/scatter/cull.wgsl"
#import "render/scatter/tree.wgsl"

fn terrain_hides(point: vec3f, margin: f32) -> bool {
    let p = project(point);
    let pixel = p.xy / p.w;
    let inside = p.w > view.near && all(pixel >= vec2f(0.0)) && all(pixel < view.size);
    return inside && solid_depth(vec2u(select(vec2f(0.0), pixel, inside))) < p.w - margin;
}

// Ground that hides a point hides all below it, so the two upper corners decide.
@hook fn is_hidden(tree: Tree, pixels: f32, width: f32) -> bool {
    let radius = tree.height * models.each[tree.model].radius * max(width, 1.0);
    let top = tree.foot + vec3f(0.0, tree.height * (1.1 + 1.5 * detail.samples / pixels), 0.0);
    let aside = radius * normalize(cross(top - view.position, vec3f(0.0, 1.0, 0.0)) + 1e-6);
    return terrain_hides(top - aside, 2.0 * radius) && terrain_hides(top + aside, 2.0 * radius);
}
