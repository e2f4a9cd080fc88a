#import "render/weather/streaks.wgsl"

@hook fn hiding_depth(pixel: vec2u) -> f32 {
    return textureLoad(depth_map, pixel, 0).x;
}
