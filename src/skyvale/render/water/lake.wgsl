// Where the lake is.
#import "render/frame/view.wgsl"
#import "render/frame/water.wgsl"

struct Lake {
    color: vec3f,
    level: f32,
    absorption: vec3f,
    radius: f32,
    centre: vec2f,
    ripples: f32,
    clear_depth: f32, // Metres of water under which the bed no longer shows.
}
var<uniform> lake: Lake;

@hook fn water_depth(ray: vec3f) -> f32 {
    let depth = (lake.level - view.position.y) / min(ray.y, -1e-9);
    let within = distance(view.position.xz + depth * ray.xz, lake.centre) < lake.radius;
    return select(FAR, depth, ray.y < 0.0 && depth > view.near && within);
}

// Metres of water over the solid that a ray meets.
fn water_over(ray: vec3f, water: f32, solid: f32) -> f32 {
    return (water - solid) * ray.y;
}

@hook fn bed_shows(ray: vec3f, water: f32, solid: f32) -> bool {
    return water_over(ray, water, solid) < lake.clear_depth;
}
