// Haze: air that thins exponentially with height, lit by the sky and the first light.
#import "render/common/shade.wgsl"
#import "render/common/view.wgsl"

struct Haze {
    extinction: vec3f, // Per metre, at the base.
    thinning: f32, // Per metre of height.
    base: f32,
}
var<uniform> haze: Haze;

// The share of the haze in front of a pixel that the first light reaches.
@default fn sunlit_air(pixel: vec2u, depth: f32) -> f32 {
    return 1.0;
}

fn haze_density(height: f32) -> f32 {
    return exp(min((haze.base - height) * haze.thinning, 8.0));
}

// Metres of base air that are worth the path from the view to a point.
fn haze_path(position: vec3f) -> f32 {
    let start = view.eye; // The lake's view is under the ground, where the air would be denser.
    let climb = (position.y - start.y) * haze.thinning;
    let level = haze_density(0.5 * (start.y + position.y));
    let mean = select((haze_density(start.y) - haze_density(position.y)) / climb, level, abs(climb) < 0.02);
    return mean * distance(view.position, position);
}

fn through_haze(color: vec3f, position: vec3f, pixel: vec2u) -> vec3f {
    let clear = exp(-haze.extinction * haze_path(position));
    let glow = sky_haze_color(normalize(position - view.position));
    // In shadow the air has only the sky's light, which is dimmer and bluer.
    let shaded = min(glow, 0.6 * sky_irradiance(vec3f(0.0, 1.0, 0.0)));
    return color * clear + mix(shaded, glow, sunlit_air(pixel, view_depth(position))) * (1.0 - clear);
}
