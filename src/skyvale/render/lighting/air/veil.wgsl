// Fog, and the rain and snow that are too far off to be told apart: one white layer, even up to its
// top and thinning above that. Lightning lights it, and all that it lights.
#import "render/frame/weather.wgsl"
#import "render/frame/wind.wgsl"
#import "render/lighting/air/haze.wgsl"

struct Veil {
    flash_place: vec3f, // Where a bolt leaves its cloud.
    flash: f32,
    extinction: f32, // Per metre.
    top: f32,
    thinning: f32, // Per metre above the top.
    thickness: f32, // The optical depth from the ground upwards.
    sheets: f32, // The share by which the extinction comes and goes.
    ending: f32, // Per metre. It ends after about so far, where the sky's curtains of rain begin.
    whiteout: f32, // 1 over snow, which lights the layer from below.
    open_sky: f32, // The share of the sun that reaches the layer.
}
var<uniform> weather_veil: Veil;

const BEAM_LOSS = 0.45; // Droplets turn the rest of what they scatter by only a few degrees.
const DIFFUSE_LOSS = 0.11; // ¾ (1 − g) of the two-stream model, for droplets' g of 0.85.
const FLASH_COLOR = vec3f(0.9, 0.93, 1.25);
const FLASH_REACH = 2500.0; // Metres at which a flash has half its light.
const BILLOWS_REACH = 6000.0; // Metres. Farther off they would be finer than a pixel.
const SHEET_TAPS = 3u;

// The metres of full density that are worth all the layer above a height over its top.
fn veil_over(height: f32) -> f32 {
    return max(-height, 0.0) + exp(-max(height, 0.0) * weather_veil.thinning) / weather_veil.thinning;
}

fn veil_depth_over(position: vec3f) -> f32 {
    return weather_veil.extinction * veil_over(position.y - weather_veil.top);
}

@hook fn veil_extinction(height: f32) -> f32 {
    return weather_veil.extinction * exp(-max(height - weather_veil.top, 0.0) * weather_veil.thinning);
}

@hook fn past_weather(index: u32, position: vec3f) -> f32 {
    return exp(-BEAM_LOSS * veil_depth_over(position) / max(lights.each[index].direction.y, 0.05));
}

// The daylight that has diffused down to a point, as a level white surface would return it.
fn veil_daylight(position: vec3f, sun_share: f32) -> vec3f {
    let sun = light_color(0u) * saturate(lights.each[0].direction.y) * not_set(0u) * weather_veil.open_sky;
    return (sky_irradiance(vec3f(0.0, 1.0, 0.0)) + sun_share * sun) / (1.0 + DIFFUSE_LOSS * veil_depth_over(position));
}

// A flash lights its cloud, so it comes from a wide patch of sky. `spread` is about 0.01 to 1.
fn flash_from(position: vec3f, direction: vec3f, spread: f32) -> vec3f {
    let offset = weather_veil.flash_place - position;
    let aside = 1.0 - dot(direction, normalize(offset));
    let lobe = 0.15 + inverseSqrt(spread) / square(1.0 + aside / spread);
    return FLASH_COLOR * (weather_veil.flash * lobe / (1.0 + dot(offset, offset) / square(FLASH_REACH)));
}

// A thin layer has the colour of haze. A thick one is brightest overhead, as an overcast sky is.
// With `wide` at 1 it is the mean round `direction`, over which the sine's square is half as much.
fn veil_glow(daylight: vec3f, direction: vec3f, wide: f32) -> vec3f {
    let overhead = square(max(direction.y, 0.0)) * (1.0 - 0.5 * wide);
    let thick = daylight * mix(0.6 + 0.55 * overhead, 1.0, 0.6 * weather_veil.whiteout);
    return mix(thick, sky_haze_color(direction), exp(-(1.5 + 3.0 * weather_veil.whiteout) * weather_veil.thickness));
}

// The share of the first light by which the droplets glow round it, where `beam` of it is left.
fn veil_sunlit(beam: f32) -> f32 {
    return beam * weather_veil.open_sky * (1.0 - exp(-1.5 * weather_veil.thickness));
}

// What a white surface returns of `droplets_glow`: the lobe's first three Legendre terms.
fn droplets_light(normal: vec3f) -> vec3f {
    let cosine = dot(normal, lights.each[0].direction);
    let lobe = 0.7 + 1.4 * cosine + 0.92 * square(cosine);
    return 0.25 * (0.6 * lobe + 0.4) * light_color(0u);
}

@hook fn sky_in_weather(light: vec3f, position: vec3f, direction: vec3f, blur: f32) -> vec3f {
    let wide = square(blur);
    let beam = past_weather(0u, position);
    // A surface that does not face up sees less of the layer.
    let seen = 0.7 + 0.15 * (direction.y + max(direction.y, 0.0));
    let diffused = veil_glow(veil_daylight(position, 1.0 - beam), direction, wide) * mix(1.0, seen, wide);
    let glow = diffused + veil_sunlit(beam) * not_set(0u) * mix(droplets_glow(direction), droplets_light(direction), wide);
    let clear = exp(-veil_depth_over(position) / mix(max(direction.y, 1e-3), 0.6, wide));
    if weather_veil.flash == 0.0 {
        return mix(glow, light, clear);
    }
    return mix(glow, light, clear) + flash_from(position, direction, mix(0.1, 1.0, wide));
}

// From 0 to 1. It drifts with the air, and has `cells` in a period of that.
fn veil_noise(xz: vec2f, cells: i32, seed: u32) -> f32 {
    let drifted = to_wind_axes(winds.now, xz) - winds.now.drift;
    return wrapped_noise(drifted * (f32(cells) / WIND_DRIFT_PERIOD), cells - 1, seed);
}

// From 0 to 1: how far the top billows up where the way to a point passes it, or comes nearest.
fn veil_billows(position: vec3f) -> f32 {
    let offset = position - view.eye;
    let to_top = (weather_veil.top - view.eye.y) / select(offset.y, 1e-6, abs(offset.y) < 1e-6);
    let aside = offset.xz * select(1.0, min(to_top, 1.0), to_top > 0.0);
    let spot = view.eye.xz + aside;
    let billows = 0.65 * veil_noise(spot, 8, 21u) + 0.35 * veil_noise(spot, 32, 22u);
    return mix(0.5, billows, ramp(BILLOWS_REACH, 0.0, length(aside)));
}

// Rain comes in sheets, which lean with the wind. Each tap stands for a stretch of the `path`.
fn veil_sheets(position: vec3f, reach: f32, path: f32) -> f32 {
    var more = 0.0;
    var start = 0.0;
    var end = 90.0;
    for (var tap = 0u; tap < SHEET_TAPS && start < path && weather_veil.sheets > 0.0; tap++) {
        let at = mix(view.eye, position, min(0.7 * end / reach, 1.0));
        let leaning = at.xz + winds.now.direction * (0.06 * winds.now.speed * (at.y - view.eye.y));
        more += (2.0 * veil_noise(leaning, 256 >> tap, 23u + tap) - 1.0) * (min(path, end) - start);
        start = end;
        end *= 2.5;
    }
    return weather_veil.sheets * more;
}

// The metres of full density that are worth the way from the eye to a point.
fn veil_path(position: vec3f, reach: f32, billows: f32) -> f32 {
    let climb = position.y - view.eye.y;
    let is_level = abs(climb) < 0.5;
    let ends = vec2f(view.eye.y, position.y) - weather_veil.top - 1.5 * billows / weather_veil.thinning;
    let even = exp(-max(ends.x, 0.0) * weather_veil.thinning);
    let whole = reach * select((veil_over(ends.x) - veil_over(ends.y)) / select(climb, 1.0, is_level), even, is_level);
    let path = whole * inverseSqrt(1.0 + square(whole * weather_veil.ending));
    return path + veil_sheets(position, reach, path);
}

@hook fn through_weather(color: vec3f, position: vec3f) -> vec3f {
    let reach = length(line_of_sight(position));
    let direction = line_of_sight(position) / reach;
    let beam = past_weather(0u, view.eye);
    let lit = veil_sunlit(beam) * sunlit_air(position).y;
    let billows = veil_billows(position);
    // From above, the billows are lighter than the troughs between them.
    let relief = 1.0 + 0.7 * (billows - 0.5) * ramp(0.0, 1.0, (view.eye.y - weather_veil.top) * weather_veil.thinning);
    let glow = veil_glow(veil_daylight(view.eye, 1.0 - beam), direction, 0.0) + lit * droplets_glow(direction);
    let clear = exp(-weather_veil.extinction * veil_path(position, reach, billows));
    if weather_veil.flash == 0.0 {
        return mix(relief * glow, color, clear);
    }
    // A flash lights the clouds, in the sky or in front of the land, and leaves them their shapes.
    let clouds = select(through_clouds(vec3f(0.0), position), color, reach > 0.9 * SKY_REACH);
    let shape = min(square(luminance(clouds) / max(luminance(sky_haze_color(direction)), 1e-9)), 3.0);
    let cloud = flash_from(view.eye, direction, 0.025) * shape;
    return mix(relief * glow + flash_from(view.eye, direction, 0.06), color + cloud, clear);
}
