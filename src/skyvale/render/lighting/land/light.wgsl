// The light from the land, out of gather.wgsl's maps.
#import "render/frame/shade.wgsl"
#import "render/lighting/land/layout.wgsl"

// Three maps. The land round about returns the first of the sun and the second of the sky, and their
// alphas point to its bright side. The ground itself returns the third of the sky, and alpha times
// that of the sun.
var land_light: texture_2d<f32>;

const SLOPES_AWAY = 600.0; // Metres: about where the land that lights a place is under its own clouds.

@hook fn land_light_at(position: vec3f, sun: vec3f, sky: vec3f) -> LandLight {
    let uv = land_uv(position.xz) * vec2f(1.0, 1.0 / 3.0);
    let of_sun = textureSampleLevel(land_light, linear_clamp, uv, 0.0);
    let of_sky = textureSampleLevel(land_light, linear_clamp, uv + vec2f(0.0, 1.0 / 3.0), 0.0);
    let own = textureSampleLevel(land_light, linear_clamp, uv + vec2f(0.0, 2.0 / 3.0), 0.0);
    let towards = vec2f(of_sun.a, of_sky.a);
    let sunny = cloud_shadow_at(position);
    let sunny_there = 0.5 * (sunny + cloud_shadow_at(position + SLOPES_AWAY * vec3f(towards.x, 0.0, towards.y)));
    let around = max(of_sun.rgb * sun * sunny_there + of_sky.rgb * sky, clouds_below());
    return LandLight(true, own.rgb * (sky + own.a * sunny * sun), around, towards, ground_normal(position.xz));
}
