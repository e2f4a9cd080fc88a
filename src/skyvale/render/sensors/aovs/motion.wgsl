#import "render/frame/surface.wgsl"

@hook fn store_motion(pixel: vec2u, motion: vec3f) {
    textureStore(motion_out, pixel, vec4f(motion, 0.0));
}
