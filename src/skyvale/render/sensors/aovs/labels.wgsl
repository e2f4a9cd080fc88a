#import "render/frame/surface.wgsl"

var labels_out: texture_storage_2d<r32uint, write>;

@hook fn store_label(pixel: vec2u, label: u32) {
    textureStore(labels_out, pixel, vec4u(label));
}
