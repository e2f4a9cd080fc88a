// Two layers of air that thin exponentially with height: haze, and a shallow mist.
#import "render/frame/view.wgsl"

struct Haze {
    extinction: vec3f, // Of the haze, per metre at the base.
    mist_extinction: f32,
    thinning: vec2f, // Of the haze and of the mist, per metre of height.
    base: f32,
}
var<uniform> haze: Haze;

// Each layer's density, as a share of that at the base. Mist gets no thicker below it.
fn air_density(height: f32) -> vec2f {
    return exp(min((haze.base - height) * haze.thinning, vec2f(8.0, 0.0)));
}

// For each layer, the metres of base air that are worth a path of `length` between two heights.
fn air_path(start: f32, end: f32, length: f32) -> vec2f {
    let low = vec2f(min(start, end), max(min(start, end), haze.base));
    let high = vec2f(max(start, end), max(max(start, end), haze.base));
    let climb = (high - low) * haze.thinning;
    let thinned = select((1.0 - exp(-climb)) / climb, 1.0 - 0.5 * climb, climb < vec2f(0.01));
    return length * air_density(min(start, end)) * thinned;
}
