// Lights a surface in the kernel that finds it, when nothing else reads it. It is still rounded as
// if it had been stored, so the picture is the same.
#import "render/lighting/light.wgsl"

@hook fn store_surface_words(pixel: Pixel, words: vec4u) {
    light_pixel(pixel, unpack_surface(words));
}
