// For a view whose meshes have stored their finishes.
#import "render/frame/finish.wgsl"

@hook fn load_finish(pixel: vec2u) -> Finish {
    return unpack_finish(textureLoad(finishes, pixel, 0));
}
