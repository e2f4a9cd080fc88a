#import "render/frame/surface.wgsl"

// A surface as the rain leaves it.
@default fn wetted(surface: Surface, position: vec3f) -> Surface {
    return surface;
}
