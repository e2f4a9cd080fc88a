// How much light reaches a point, from the lights and from all round.
#import "gpu/library/math.wgsl"
#import "render/frame/ground.wgsl"
#import "render/frame/lights.wgsl"
#import "render/frame/skylight.wgsl"
#import "render/frame/weather.wgsl"

// The light that comes from the land, which hides the lower sky.
struct LandLight {
    has_land: bool,
    underfoot: vec3f,
    around: vec3f, // The mean of the slopes that the ground there sees.
    towards: vec2f, // Their bright side, in xz. Its length is 1 if all their light is from there.
    normal: vec3f, // The ground's.
}

// `sun` is the first light's colour, and `sky` what level ground returns of the sky if it is white.
@default fn land_light_at(position: vec3f, sun: vec3f, sky: vec3f) -> LandLight {
    return LandLight();
}

// The share of the first light that passes trees and meshes. `normal` may be zero.
@default fn cascade_shadow(position: vec3f, normal: vec3f) -> f32 {
    return 1.0;
}

// 1 where `cascade_shadow` answers, falling to 0 where its maps end.
@default fn cascade_share(position: vec3f) -> f32 {
    return 0.0;
}

@default fn cascade_shadow_in_air(position: vec3f) -> f32 {
    return 1.0;
}

// The share of a light that has not set, for a place that may stand high enough to see further.
@default fn not_set_at(index: u32, position: vec3f) -> f32 {
    return 1.0;
}

// The same on the lowest land.
@default fn not_set(index: u32) -> f32 {
    return 1.0;
}

// The share of a light that passes the mountains, unless `terrain_shadow` answers for it.
@default fn past_ridges(index: u32, position: vec3f) -> f32 {
    return 1.0;
}

fn past_ground(index: u32, position: vec3f) -> f32 {
    return not_set_at(index, position) * past_ridges(index, position) * past_weather(index, position);
}

fn light_color(index: u32) -> vec3f {
    return lights.each[index].color * light_transmittance(index);
}

// The share of the first light that its shadow maps let through.
fn sunlight_at(position: vec3f, normal: vec3f) -> f32 {
    return cascade_shadow(position, normal) * terrain_shadow(position) * cloud_shadow_at(position);
}

// With land, the sky's own lower half is hidden, and lit land shows in its place.
struct Surroundings { openness: f32, sky_above: vec3f, land: vec3f, has_land: bool, position: vec3f, lit: LandLight }

fn surroundings(position: vec3f) -> Surroundings {
    see_sky_from(position);
    let up = vec3f(0.0, 1.0, 0.0);
    let above = sky_in_weather(sky_irradiance(up), position, up, 1.0);
    let lit = land_light_at(position, light_color(0u) * past_weather(0u, position) * not_set_at(0u, position), above);
    return Surroundings(terrain_openness(position), above, 0.5 * (lit.underfoot + lit.around), lit.has_land, position, lit);
}

// The shares of a surface's view that the ground underfoot fills, and the slopes round about. Those
// are taken as a ring that leaves `openness` of the ground's own view.
fn land_shares(around: Surroundings, normal: vec3f) -> vec2f {
    let cosine = dot(normal, around.lit.normal);
    // The map of openness counts a low horizon about twice, as that is where a sky is brightest.
    let hidden = saturate(1.0 - around.openness) * (1.0 - 0.5 * around.openness);
    let of_upright = sqrt(hidden) * (0.55 - 0.05 * hidden); // 2 / π at first, less for an uneven ring.
    let ring = hidden * square(saturate(cosine)) + of_upright * (1.0 - cosine * cosine);
    // A slope has land under the horizontal, too.
    let land = min(max(0.5 - 0.5 * normal.y, 0.5 - 0.5 * cosine) + ring, 1.0);
    return vec2f(0.5 - 0.5 * cosine, land - (0.5 - 0.5 * cosine));
}

// Skylight with `share` of its hue taken from overhead. Mountains hide the low sky, which holds
// the glow of a low sun, so shade in a valley is bluer than on a plain.
fn from_overhead(light: vec3f, share: f32) -> vec3f {
    let overhead = sky_haze_color(vec3f(0.0, 1.0, 0.0)) + 0.02 * light;
    return mix(light, overhead * (luminance(light) / max(luminance(overhead), 1e-12)), share);
}

// What a white matte surface returns.
fn diffuse_light(around: Surroundings, normal: vec3f) -> vec3f {
    let whole_sky = sky_irradiance(normal);
    let downwards = 0.5 - 0.5 * normal.y;
    let upper_sky = max(whole_sky - downwards * sky_irradiance(vec3f(0.0, -1.0, 0.0)), vec3f(0.0));
    let sky = sky_in_weather(select(whole_sky, upper_sky, around.has_land), around.position, normal, 1.0);
    let shares = land_shares(around, normal);
    let facing = max(1.0 + dot(normal.xz - around.lit.normal.xz, around.lit.towards), 0.0);
    let land = shares.x * around.lit.underfoot + shares.y * facing * around.lit.around;
    let open = saturate((1.0 - shares.x - shares.y) / max(1.0 - downwards, 1e-3));
    return select(sky, open * sky + land, around.has_land);
}

fn mean_light(around: Surroundings) -> vec3f {
    return mix(around.land, around.sky_above, 0.5 * around.openness);
}

fn glossy_light(around: Surroundings, direction: vec3f, roughness: f32) -> vec3f {
    // A horizon that leaves `openness` of the cosine-weighted sky stands at this sine.
    let horizon = sqrt(saturate(1.0 - around.openness));
    let blur = 0.03 + square(roughness);
    let sky = select(1.0, smooth_ramp(horizon - blur, horizon + blur, direction.y), around.has_land);
    let land = mix(around.lit.around, around.lit.underfoot, smooth_ramp(blur, -blur, dot(direction, around.lit.normal)));
    return mix(land, sky_in_weather(sky_radiance(direction, roughness), around.position, direction, roughness), sky);
}
