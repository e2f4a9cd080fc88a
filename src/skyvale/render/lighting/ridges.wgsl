// The mountains' shadows, for the lights that have no map of them.
#import "render/frame/ground.wgsl"
#import "render/frame/lights.wgsl"
#import "render/frame/shade.wgsl"

// For each light, x is the share of it that mountains can block, and y the steps of its march.
struct Ridges { each: array<vec4f, MOST_LIGHTS> }
var<uniform> ridges: Ridges;

@hook fn past_ridges(index: u32, position: vec3f) -> f32 {
    let own = ridges.each[index];
    return mix(1.0, marched_terrain_shadow(position, lights.each[index].direction, u32(own.y)), own.x);
}
