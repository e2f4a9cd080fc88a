// A meadow as a whole: what grows where, and how a sward answers light.
//
// The ground and the blades are both shaded from here. A blade too thin to see takes on the mean
// of the sward at its depth, and one too short to see takes on the ground's, so they end in no edge.
#import "render/frame/ground.wgsl"
#import "render/frame/lights.wgsl"
#import "render/frame/season.wgsl"
#import "render/frame/surface.wgsl"
#import "render/frame/wind.wgsl"

struct Meadow {
    green: vec3f,
    height: f32,
    offset: vec2f, // Of the tiles, in their widths.
    dryness: f32,
    flowers: f32,
    seed_heads: f32,
    crowded: f32, // Metres from the camera within which every blade is drawn; 0 without grass.
    closure: f32, // The blades' share of `LEAF_AREA`; the ground stands in for the rest.
    sample_width: f32, // In pixels: under 1 when a pixel has several samples.
    grain_width: f32, // The same for the ground's grain, which costs no more when it is finer.
    seed: u32,
    drift_colors: mat4x4f, // These are the albedos of the biome's `Meadow`.
    straw: vec3f,
    thatch: vec3f,
    seed_head: vec3f,
    rust: vec3f,
    pollen: vec3f,
}

var<uniform> meadow: Meadow;
var meadow_clumps: texture_2d<f32>; // Height, tone, and lean along x and z.
var meadow_hummocks: texture_2d<f32>; // Likewise, with the share of tall herbs in place of tone.
var meadow_patches: texture_2d<f32>; // Four unrelated noises.
var linear_repeat: sampler;

const CLUMPS_METRES = 21.0; // Across their tile.
const HUMMOCKS_METRES = 97.0;
const CLUMP_STOPS = 1.9; // From the shortest gap to the tallest tussock.
const LEAF_AREA = 3.6; // Square metres of leaf over one of ground.

struct Sward {
    height: f32, // The mean length of its blades here.
    proud: f32, // -0.5 in a gap, and 0.5 on a tussock.
    lean: vec2f, // Away from the middle of a clump, up to about 1.
    green: vec3f,
    straw: vec3f,
    dry: f32, // The share of dead blades.
    herbs: f32, // 1 in a stand of broad leaves.
    seeding: f32, // These two are shares of the places where a stalk may stand.
    drifts: vec4f,
    gust: f32,
}

// What a white light of unit strength returns, from the sun's direction and from the whole sky.
struct Glow { sun: vec3f, sky: vec3f }

fn mix_glow(a: Glow, b: Glow, share: f32) -> Glow {
    return Glow(mix(a.sun, b.sun, share), mix(a.sky, b.sky, share));
}

// From -0.5 to 0.5, with a standard deviation of 1/6.
fn meadow_tile(tile: texture_2d<f32>, xz: vec2f, metres: f32, blur: f32) -> vec4f {
    let mip = log2(max(blur * f32(textureDimensions(tile).x) / metres, 1.0));
    return textureSampleLevel(tile, linear_repeat, xz / metres + meadow.offset, brilinear(mip)) - 0.5;
}

// The gust, with the cat's paws that run over grass at the speed of the air.
// Each gives way to its mean from afar, where fronts would line up as stripes.
fn sward_gust(wind: Wind, xz: vec2f, blur: f32) -> f32 {
    let paws = wrapped_noise((to_wind_axes(wind, xz) - wind.drift) * vec2f(0.25, 0.17), 1023, 7u);
    let front = mix(gust(wind, xz), 0.45 * min(wind.speed, 1.0), sqrt(ramp(0.014, 0.06, blur / wind.wavelength)));
    return front * (1.0 + 0.8 * (paws - 0.5) * ramp(2.0, 0.5, blur));
}

// How far the wind lays a blade over: 1 is a gust in a fresh breeze.
fn wind_press(wind: Wind, strength: f32) -> f32 {
    return 2.0 * wind.speed / (wind.speed + 6.0) * (0.15 + 0.85 * strength);
}

// These three are for summer; render/season/sward.wgsl has the real ones.
@default fn in_season(summer: Sward, xz: vec2f, cover: GroundCover) -> Sward {
    return summer;
}

// The share of the plants that snow leaves standing.
@default fn unburied(xz: vec2f, sward: Sward, is_stalk: bool) -> f32 {
    return 1.0;
}

// The ground of a scene that has grass and no terrain.
@default fn snowed_plane(under: Surface, position: vec3f) -> Surface {
    return under;
}

// `blur` is the size in metres of the finest detail wanted.
fn sward_at(xz: vec2f, cover: GroundCover, blur: f32, wind: Wind) -> Sward {
    let fields = meadow_tile(meadow_patches, mat2x2f(0.8, 0.6, -0.6, 0.8) * xz, 1370.0, blur);
    let patches = meadow_tile(meadow_patches, xz, 131.0, blur) + 0.45 * fields.yzwx;
    let swells = meadow_tile(meadow_hummocks, xz, 770.0, blur);
    let hummocks = meadow_tile(meadow_hummocks, xz.yx, HUMMOCKS_METRES, blur).xywz;
    // From afar, clumps hide each other, and would only streak ground that is drawn flat.
    let clumps = meadow_tile(meadow_clumps, xz, CLUMPS_METRES, blur) * mix(1.0, 0.5, ramp(0.08, 0.3, blur));
    let lush = 0.7 * patches.x + 0.5 * swells.x + 0.5 * cover.wetness - 0.45 * (cover.dryness - 0.3);
    let herbs = saturate((hummocks.y + 0.5) * (1.0 + 2.0 * lush) + 0.75 * (swells.y + 0.5) + 0.4 * cover.wetness * (0.5 + clumps.x));
    let parched = 0.8 * patches.y + 0.8 * fields.x - 0.7 * lush + 0.9 * (cover.dryness - 0.33) + 0.9 * clumps.y - 0.3 * hummocks.x;
    let odds = meadow.dryness * exp2(3.6 * parched - 0.3 - 1.5 * herbs);
    let vigour = smooth_ramp(0.0, 0.9, cover.meadow) * (1.0 - 0.5 * cover.canopy);

    var sward: Sward;
    sward.proud = clumps.x;
    let stops = 0.6 * lush + 1.9 * hummocks.x + CLUMP_STOPS * clumps.x - 0.1;
    sward.height = meadow.height * min(exp2(stops), 1.75) * (0.3 + 0.7 * vigour);
    sward.lean = 3.0 * clumps.zw + 1.2 * hummocks.zw + 0.8 * ramp(0.1, 1.0, blur) * swells.zw;
    // Rank grass is darker and bluer, and young or cropped grass yellower.
    let young = 1.3 * clumps.y - 0.9 * clumps.x - 0.55 * hummocks.x - 0.55 * lush + 0.5 * fields.w - 0.3 * herbs;
    sward.green = meadow.green * exp2((young - 0.45 * max(young, 0.0)) * vec3f(1.2, 0.95, 0.6) + 0.25 * patches.y - 0.5 * fields.z + 0.06);
    sward.straw = meadow.straw;
    sward.dry = odds / (odds + 1.0 - meadow.dryness);
    sward.herbs = herbs;
    let open = vigour * (1.0 - 0.6 * herbs);
    sward.seeding = meadow.seed_heads * open * saturate(0.2 + 1.5 * (patches.y + patches.x) + clumps.x + 0.6 * hummocks.x);
    // Flowers grow in drifts, and within those in bunches.
    let drifts = vec4f(patches.z + 0.07, 0.03 - patches.z, patches.w - 0.06, -patches.w - 0.03);
    let bunched = mix(0.1 + 1.6 * smooth_ramp(-0.04, 0.16, clumps.y + 0.3 * clumps.x), 0.72, ramp(0.05, 0.3, blur));
    sward.drifts = meadow.flowers * open * (0.015 + bunched * vec4f(1.5, 0.85, 0.55, 0.7) * smoothstep(vec4f(0.02), vec4f(0.2), drifts));
    sward.gust = wind_press(wind, sward_gust(wind, xz, blur));
    return in_season(sward, xz, cover);
}

// A leaf lets through about as much as it reflects, but hardly any blue; straw lets less through.
fn through_leaf(albedo: vec3f, dry: f32) -> vec3f {
    return albedo * mix(vec3f(0.96, 0.98, 0.25), vec3f(0.68, 0.6, 0.45), dry);
}

// Unshadowed leaves that face every way, weighted by how much of each shows (Ross 1981).
// `blossom` is the share of the flowers and seed heads that are not drawn for themselves.
fn leaves_glow(sward: Sward, normal: vec3f, V: vec3f, blossom: f32) -> Glow {
    let c = dot(V, lights.each[0].direction);
    let grazing = square(square(1.0 - saturate(dot(normal, V)))); // Then the tallest hide the rest.
    let heads = (0.15 + 0.8 * blossom) * sward.seeding * (0.3 + 0.9 * grazing);
    let petals = blossom * vec4f(0.07, 0.07, 0.08, 0.065) * sward.drifts * (0.4 + 1.6 * grazing);
    let leaves = mix(mix(sward.green, sward.straw, sward.dry), meadow.seed_head, heads);
    let reflected = leaves * (1.0 - dot(petals, vec4f(1.0))) + (meadow.drift_colors * petals).rgb;
    let through = through_leaf(reflected, max(sward.dry, heads));
    let even = 0.212 + 0.121 * c * c;
    let forwards = square(square(saturate(-c)));
    // Blades that a gust has laid over show their glossy backs.
    let sheen = (0.006 + 0.022 * forwards) * (0.7 + 3.2 * square(sward.gust));
    let sun = reflected * (even + 0.333 * c) + through * (even - 0.333 * c + 0.4 * forwards);
    let laid = 0.84 + 0.42 * sward.gust;
    return Glow(sun * laid + sheen, 0.5 * (reflected + through) * laid + 0.02 * square(sward.gust) + 0.004);
}

// Leaf area that the sun's light crosses, for each unit straight down. Seen from the sun, every
// leaf in sight is lit (the hot spot), and the sunny side of a clump is more open.
fn sun_path(sward: Sward, normal: vec3f, V: vec3f) -> f32 {
    let L = lights.each[0].direction;
    let hot_spot = 1.0 - 0.6 * square(square(saturate(dot(V, L))));
    return hot_spot * 0.85 / (saturate(dot(normal, L)) + 0.3) * exp2(-1.6 * dot(sward.lean, L.xz));
}

// Light that has met other leaves first, and taken on their colour.
fn shaded(glow: Glow, sward: Sward, normal: vec3f, sun: f32, sky: f32) -> Glow {
    let bounce = 1.7 * mix(sward.green, sward.straw, sward.dry) * vec3f(0.9, 1.0, 0.6) * pow(sky, 0.7);
    let arriving = saturate(dot(normal, lights.each[0].direction)) + 0.08;
    return Glow(glow.sun * sun + glow.sky * bounce * arriving, glow.sky * (sky + 0.6 * bounce));
}

// The mean of all that shows of the sward. A low view sees only its sunlit top.
fn sward_glow(leaves: Glow, sward: Sward, normal: vec3f, V: vec3f) -> Glow {
    let depth = mix(0.9, 1.5, saturate(dot(normal, V))) * exp2(0.55 * sward.herbs - 3.2 * sward.proud);
    let sun = 1.0 / (1.0 + 1.1 * pow(sun_path(sward, normal, V) * depth, 0.82)); // Tall tips catch a low sun.
    return shaded(leaves, sward, normal, sun, 1.0 / (1.0 + 0.7 * depth));
}

fn glowing_surface(glow: Glow, normal: vec3f, label: u32) -> Surface {
    // The lighting gives a surface less sky as it turns down, which `glow` has counted already.
    var surface = plain_surface(saturate(glow.sky / (0.7 + 0.3 * normal.y)), normal, 1.0, label);
    surface.specular = 0.0;
    surface.shading = select(SHADING_PLAIN, SHADING_SWARD, label == LABEL_GRASS);
    surface.scatter = glow.sun - surface.albedo * saturate(dot(normal, lights.each[0].direction));
    return surface;
}

// The share of the flowers that are too small to be told apart.
fn merged_blossom(position: vec3f) -> f32 {
    return smooth_ramp(130.0, 5.0, pixels_per_metre(position) / meadow.sample_width);
}

// The size of the detail that a pixel can show on ground that slants away from it.
fn ground_blur(position: vec3f, normal: vec3f, V: vec3f) -> f32 {
    return inverseSqrt(max(abs(dot(normal, V)), 0.04)) / pixels_per_metre(position);
}

// The ground: thatch in deep shade where the blades are all drawn, and the sward where none are.
fn meadow_surface(position: vec3f, normal: vec3f, cover: GroundCover) -> Surface {
    let V = normalize(view.position - position);
    let blur = ground_blur(position, normal, V);
    let sward = sward_at(position.xz, cover, blur, winds.now);
    // Close by, the grain is that of blades. Far off it is that of tussocks, which stand up from
    // the ground, and so are not foreshortened as it is.
    let is_far = blur > 0.1;
    let sharp = select(blur, 1.3 / pixels_per_metre(position), is_far);
    let grain = meadow_tile(meadow_clumps, position.zx, select(2.3, 7.0, is_far), sharp) * select(1.0, 0.9 * ramp(0.1, 0.2, blur), is_far);
    let range = distance(position, view.eye);
    let under = sqrt(meadow.closure) * saturate(1.15 * meadow.crowded / range - 0.15) * smooth_ramp(0.3, 0.9, cover.meadow - cover.canopy);
    let thatch = meadow.thatch * exp2(3.0 * grain.y);
    let floor = Glow(0.1 * thatch * saturate(dot(normal, lights.each[0].direction)), 0.3 * thatch);
    var glow = sward_glow(leaves_glow(sward, normal, V, merged_blossom(position)), sward, normal, V);
    let speckle = 1.0 + 1.6 * grain.y + 1.2 * grain.x;
    glow = mix_glow(Glow(glow.sun * speckle, glow.sky * speckle), floor, under);
    return glowing_surface(glow, normal, select(LABEL_GROUND, LABEL_GRASS, meadow.crowded > 0.0 && under < 0.5));
}
