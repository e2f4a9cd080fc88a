// The truth of a view that shows only sky.
#import "render/frame/surface.wgsl"

fn first_depth(pixel: vec2u) -> f32 {
    return FAR;
}

fn first_surface(pixel: vec2u) -> Surface {
    return Surface();
}

fn first_id(pixel: vec2u) -> vec2u {
    return vec2u(0u);
}

fn first_label(pixel: vec2u) -> u32 {
    return LABEL_SKY;
}
