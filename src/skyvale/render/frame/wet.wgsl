#import "render/frame/surface.wgsl"

// A surface as the rain leaves it.
@default fn rain_wetted(surface: Surface, position: vec3f, pixel: vec2u) -> Surface {
    return surface;
}
