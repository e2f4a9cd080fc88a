// The ground truth of a view that shows only sky.
#import "render/frame/surface.wgsl"
#import "render/sensors/aovs/write.wgsl"

@hook fn first_depth(pixel: vec2u) -> f32 {
    return FAR;
}

@hook fn first_surface(pixel: vec2u) -> Surface {
    return Surface();
}

@hook fn first_id(pixel: vec2u) -> vec2u {
    return vec2u(0u);
}

@hook fn first_label(pixel: vec2u) -> u32 {
    return LABEL_SKY;
}
