// The time of year at a place: how far the leaves and the grass are, and how deep the snow lies.
#import "gpu/library/relief_noise.wgsl"
#import "render/frame/lights.wgsl"
#import "render/frame/season.wgsl"
#import "render/frame/shelter.wgsl"

const DRIFT_SHARE = 0.85; // Of the depth, by which drifts rise and fall,
const TALLEST_DRIFT = 0.36; // up to so many metres.
const HIGHEST_ROOF = 15.0; // Metres.
const EAVE_METRES = 0.6; // Over which snow rises beside a roof.
const EAVE_TAPS = 5u;

// A `Phenology`, with the luminance of the summer leaf. All zeros is an evergreen.
struct Leafage {
    autumn_color: vec3f,
    sheds: f32,
    second_color: vec3f,
    leafing: f32,
    dead_color: vec3f,
    turning: f32,
    young_color: vec3f,
    drought: f32,
    blossom_color: vec3f,
    summer_luminance: f32,
}

// The scene's `Season`. Rates are for a metre.
struct Season {
    spring: f32,
    autumn: f32,
    spring_lag: f32,
    autumn_lead: f32,
    height: f32,
    dryness: f32,
    snow_depth: f32,
    snow_level: f32,
    snow_belt: f32, // Metres from there up to where it has its whole depth.
    thaw: f32,
    ice: f32,
    ice_level: f32,
    sunny_side: f32, // 1 where the noon sun stands towards +Z, and -1 in the far south.
    wind: vec2f, // Unit, downwind.
    windiness: f32, // 0 in a calm, and 1 in a wind that carves snow.
    deciduous: f32, // The share of the woods' trees.
    snow_color: vec3f,
    woods: Leafage, // The mean of those trees.
}

var<uniform> season: Season;

// How far spring and autumn are at a height, each from 0 to 1.
fn year_at(height: f32) -> vec2f {
    return saturate(vec2f(season.spring, season.autumn) + (height - season.height) * vec2f(-season.spring_lag, season.autumn_lead));
}

// A plant's own spring and autumn. It is up to a quarter `late` in each, and begins and ends with all.
fn own_year(year: vec2f, late: vec2f, leafage: Leafage) -> vec2f {
    let parched = vec2f(year.x, max(year.y, leafage.drought * season.dryness));
    let lateness = clamp(late + 0.13 * vec2f(leafage.leafing, leafage.turning), vec2f(-0.25), vec2f(0.25));
    return parched - 4.0 * lateness * parched * (1.0 - parched);
}

// The share of the summer's leaves that are not on the plant.
fn leaves_lost(own: vec2f, leafage: Leafage) -> f32 {
    return leafage.sheds * max(smooth_ramp(0.52, 0.12, own.x), smooth_ramp(0.45, 0.97, own.y));
}

// The albedo of a leaf that is `summer` in summer. `mixture` chooses between the autumn colours.
fn leaf_color(summer: vec3f, own: vec2f, mixture: f32, leafage: Leafage) -> vec3f {
    let value = pow(luminance(summer) / max(leafage.summer_luminance, 1e-4) + 1e-6, 0.8);
    let turned = mix(leafage.autumn_color, leafage.second_color, saturate(mixture + own.y - 0.5));
    var color = mix(summer, value * leafage.young_color, smooth_ramp(1.0, 0.55, own.x));
    color = mix(color, value * turned, smooth_ramp(0.08, 0.5, own.y));
    // What has stayed on through the winter is dead until new leaves overgrow it.
    let dead = max(smooth_ramp(0.62, 0.98, own.y), mix(smooth_ramp(0.6, 0.2, own.x), smooth_ramp(0.2, 0.1, own.x), leafage.sheds));
    return select(summer, mix(color, value * leafage.dead_color, dead), leafage.summer_luminance > 0.0);
}

@hook fn woods_shade(height: f32) -> f32 {
    return 1.0 - 0.7 * season.deciduous * leaves_lost(own_year(year_at(height), vec2f(), season.woods), season.woods);
}

// The ground as snow finds it.
struct SnowGround {
    height: f32,
    shelter: f32, // About -1 on a sunny or windswept ridge, and 1 in a hollow.
    holds: f32, // The share of the snow that stays: less on cliffs and under crowns.
    canopy: f32,
}

// Detail finer than `blur` metres is left out.
@default fn snow_ground(xz: vec2f, blur: f32) -> SnowGround {
    return SnowGround(0.0, gradient_noise(xz / 9.0, 40u) * ramp(9.0, 3.0, blur), 1.0, 0.0);
}

// The share of `snow_depth` at a height. As it thaws, shelter counts for more and more.
fn snow_share(height: f32, shelter: f32) -> f32 {
    let of_height = min((height - season.snow_level) / season.snow_belt, 1.0 + 0.5 * season.thaw);
    return clamp(of_height + (0.2 + season.thaw) * shelter, 0.0, 1.15);
}

// Metres, before the wind has drifted it.
fn settled_depth(ground: SnowGround) -> f32 {
    return season.snow_depth * snow_share(ground.height, ground.shelter) * ground.holds;
}

// The share of the ground's small bumps that a depth hides. Old snow has crisp edges.
fn hidden_by_snow(depth: f32) -> f32 {
    return ramp(0.0, mix(0.09, 0.03, season.thaw), depth);
}

@hook fn snow_cover(xz: vec2f) -> f32 {
    return hidden_by_snow(settled_depth(snow_ground(xz, 30.0)));
}

@hook fn snow_albedo() -> vec3f {
    return season.snow_color;
}

// 0 on ground that a roof keeps bare, and rising to 1 beside it. Snow falls through crowns, and blows
// in under what is high.
fn unroofed(ground: vec3f) -> f32 {
    var open = 1.0 - saturate(4.0 * past_roofs(ground + vec3f(0.0, HIGHEST_ROOF, 0.0)));
    for (var tap = 0u; tap < EAVE_TAPS; tap++) {
        let aside = EAVE_METRES * disc_point(tap, EAVE_TAPS, 0.0);
        open += saturate(4.0 * past_roofs(ground + vec3f(aside.x, 0.3, aside.y))) / f32(EAVE_TAPS);
    }
    return smooth_ramp(0.3, 1.0, open);
}

fn downwind_and_across(xz: vec2f) -> vec2f {
    return xz * mat2x2f(season.wind, vec2f(-season.wind.y, season.wind.x));
}

// Drifts, from about -1 to 1. Each is pushed downwind by its own height, so its lee is the steeper side.
fn drift_shape(xz: vec2f) -> f32 {
    let p = downwind_and_across(xz);
    let swell = gradient_noise(p * vec2f(0.1, 0.14), 41u);
    let waves = gradient_noise((p - vec2f(2.6, 0.7) * swell) * vec2f(0.27, 0.38), 42u);
    // Where it lies thin, it swells over each stone and tussock.
    let pillows = smooth_ramp(0.0, 0.9, gradient_noise(xz * 0.85, 43u) - 0.4 * swell - 0.1);
    return 0.7 * swell + 0.42 * waves + 0.36 * pillows;
}

// Metres by which `drift_shape` raises and lowers snow of a settled depth.
fn drift_height(depth: f32, canopy: f32) -> f32 {
    return min(DRIFT_SHARE * depth, TALLEST_DRIFT) * mix(0.45, 1.0, season.windiness * (1.0 - canopy)) * (1.0 - 0.6 * season.thaw);
}

// Metres of snow on the ground.
fn snow_depth_at(xz: vec2f) -> f32 {
    let ground = snow_ground(xz, 0.0);
    let settled = settled_depth(ground) * unroofed(vec3f(xz.x, ground.height, xz.y));
    return max(settled + drift_height(settled, ground.canopy) * drift_shape(xz), 0.0);
}

// From 0 to 1: how laden boughs, stones and roofs are at a height. A thaw clears them first.
fn snow_load(height: f32) -> f32 {
    return sqrt(ramp(0.0, 0.3, season.snow_depth * snow_share(height, 0.0))) * smooth_ramp(0.7, 0.0, season.thaw);
}

// Clumps about 0.5, the same from all sides. `p` counts them.
fn clumps_at(p: vec3f) -> f32 {
    let layer = floor(p.y);
    let noise = vec2f(value_noise(p.xz + 0.37 * layer, bitcast<u32>(i32(layer))), value_noise(p.xz + 0.37 * (layer + 1.0), bitcast<u32>(i32(layer) + 1)));
    return mix(noise.x, noise.y, smooth_ramp(0.0, 1.0, p.y - layer));
}

// A thing with snow over a `share` of its pixel. It keeps its own label.
fn capped(under: Surface, share: f32) -> Surface {
    var surface = under;
    surface.albedo = mix(under.albedo, season.snow_color, share);
    surface.normal = normalize(under.normal + vec3f(0.0, 0.8 * share, 0.0) + 1e-6);
    surface.roughness = mix(under.roughness, 0.75, share);
    surface.specular = mix(under.specular, 0.3, share);
    surface.metallic *= 1.0 - share;
    surface.transmission *= 1.0 - share;
    surface.emission *= 1.0 - share;
    surface.occlusion = mix(under.occlusion, sqrt(under.occlusion), share); // Light spreads inside it.
    return surface;
}

// Sastrugi, from about -1 to 1: sharp ridges along the wind, with steps across it.
fn sastrugi(p: vec2f) -> f32 {
    let bent = p + vec2f(0.5, 0.22) * gradient_noise(p * vec2f(0.8, 1.5), 44u);
    return 1.0 - 2.0 * sqrt(square(gradient_noise(bent * vec2f(0.9, 2.4), 45u)) + 0.006);
}

// A crystal that flashes the sun into this pixel, of `pixel` metres. Each keeps its place on the snow.
fn snow_glint(position: vec3f, pixel: f32) -> f32 {
    let cell = exp2(ceil(log2(max(pixel, 0.002))));
    let chance = unpack4x8unorm(hash_cell(vec2i(floor(position.xz / vec2f(cell))), 46u));
    let facet = fract(chance.x + 2.0 * dot(normalize(view.eye - position), vec3f(1.0, 2.0, 1.3)));
    return 3.0 * square(chance.z) * f32(chance.y < 0.03) * ramp(0.15, 0.0, abs(facet - 0.5)) * ramp(0.05, 0.015, pixel);
}

// Snow on ground of a `normal`. `drifts` is their `drift_height`. A pixel is `pixel` metres across
// the line of sight, and `blur` on the ground.
fn snow_surface(position: vec3f, normal: vec3f, drifts: f32, pixel: f32, blur: f32) -> Surface {
    let xz = position.xz;
    let step = vec2f(0.04, 0.0);
    let here = drift_shape(xz);
    var slope = drifts * ramp(4.0, 1.0, blur) * (vec2f(drift_shape(xz + step), drift_shape(xz + step.yx)) - here) / step.x;
    // The wind carves the backs of the drifts, and leaves the snow between them soft.
    let p = downwind_and_across(xz);
    let carved = 0.07 * drifts * season.windiness * (1.0 - season.thaw) * smooth_ramp(-0.35, 0.5, here) * ramp(0.5, 0.1, blur);
    let ridges = (vec2f(sastrugi(p + 0.4 * step), sastrugi(p + 0.4 * step.yx)) - sastrugi(p)) / (0.4 * step.x);
    slope += carved * (mat2x2f(season.wind, vec2f(-season.wind.y, season.wind.x)) * ridges);
    let crumbs = vec2f(value_noise(xz * 31.0, 47u), value_noise(xz * 31.0, 48u)) - 0.5;
    slope += 0.16 * crumbs * ramp(0.05, 0.01, blur);

    var surface = plain_surface(season.snow_color, normalize(normal - normal.y * vec3f(slope.x, 0.0, slope.y)), 0.7, LABEL_SNOW);
    surface.specular = 0.35;
    // Light comes out of snow some way from where it went in, which softens the edge of the shade.
    let facing = dot(surface.normal, lights.each[0].direction);
    surface.scatter = season.snow_color * (0.03 * square(ramp(0.15, 0.0, abs(facing))) + snow_glint(position, pixel) * (1.0 - season.thaw));
    return surface;
}
