// In a scene with ground, lights set.
#import "render/frame/ground.wgsl"
#import "render/frame/horizon.wgsl"
#import "render/frame/lights.wgsl"
#import "render/frame/shade.wgsl"

@hook fn not_set_at(index: u32, position: vec3f) -> f32 {
    return over_horizon(lights.each[index].direction.y, height_in_relief(position));
}

@hook fn not_set(index: u32) -> f32 {
    return over_horizon(lights.each[index].direction.y, 0.0);
}
