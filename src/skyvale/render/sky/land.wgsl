// What a sky may ask about land that stands among its clouds.
#import "render/frame/ground.wgsl"
#import "render/sky/inputs.wgsl"

@hook fn host_land_height(xz: vec2f) -> f32 {
    return ground_height(xz);
}

@hook fn host_land_shadow(position: vec3f) -> f32 {
    return terrain_shadow(position);
}
