// Keeps a fragment pass off the pixels that geometry covers.

#import "render/frame/pixels.wgsl"
#import "render/sky/passes.wgsl"

@hook fn is_needed(texel: vec2u) -> bool {
    return textureLoad(depth_map, min(texel, vec2u(view.size) - 1u), 0).r >= FAR;
}
