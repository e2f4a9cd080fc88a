// What features may ask about the time of year. These answers are for summer; render/season/ has
// the real ones. The snow that a terrain keeps all year is not counted.
#import "render/frame/surface.wgsl"

// The share of the ground round a place that lies under snow, from three taps of the terrain's maps.
@default fn snow_cover(xz: vec2f) -> f32 {
    return 0.0;
}

// The albedo of that snow.
@default fn snow_albedo() -> vec3f {
    return vec3f(0.0);
}

// The share of their summer shade that the woods at a height still cast.
@default fn woods_shade(height: f32) -> f32 {
    return 1.0;
}

// A pixel of a mesh or a stone, with the snow that lies on it.
@default fn snowed(surface: Surface, position: vec3f, pixel: vec2u) -> Surface {
    return surface;
}
