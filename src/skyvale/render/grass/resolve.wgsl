// What a pixel of a blade, a stalk or a flower looks like.
#import "render/grass/plants.wgsl"
#import "render/grass/stroke.wgsl"

override ON_PLANE: bool = false;

const STALK_AREA = 0.55; // As LEAF_AREA, of a meadow that has all gone to seed.

struct Tissue { reflected: vec3f, through: vec3f, gloss: f32, roundness: f32 }

// Blades, leaves and stems. `broad` is 0 if a blade is too narrow for its markings to show.
fn green_tissue(code: u32, touch: Touch, sward: Sward, luck: vec4f, broad: f32) -> Tissue {
    // A blade has veins and a pale rib, and dies back from its tip.
    let streaks = broad * (value_noise(vec2f(15.0 * touch.across, 5.0 * touch.along) + 200.0 * luck.xy, 12u) - 0.5);
    let rib = 0.35 * broad * ramp(0.12, 0.0, abs(touch.across - 0.5)) + 0.55 * streaks;
    let withered = smooth_ramp(0.0, 0.2, touch.along - 1.0 + (0.1 + 1.6 * sward.dry) * square(luck.z));
    let hue = (luck.x - 0.5) * vec3f(1.0, 0.7, 0.3) + (touch.along - 0.8) * vec3f(0.35, 0.25, 0.0) + (luck.w - 0.4) * vec3f(0.0, 0.1, 0.9);
    let living = sward.green * exp2(hue + rib - select(vec3f(0.0), vec3f(-0.1, -0.15, 0.0), code == TISSUE_LEAF));
    let straw = sward.straw * exp2((luck.x - 0.6) * vec3f(0.9, 1.1, 1.4) + 0.6 * streaks);
    let dry = select(select(withered * f32(code == TISSUE_BLADE), 0.2, code == TISSUE_STEM), 1.0, code == TISSUE_DEAD);
    let color = mix(living, straw, dry);
    return Tissue(color, select(1.0, 0.8, code == TISSUE_LEAF) * through_leaf(color, dry), 0.8 - 0.5 * dry, select(0.45, 1.3, code == TISSUE_STEM));
}

// Petals, florets and seeds.
fn head_tissue(code: u32, touch: Touch, luck: vec4f) -> Tissue {
    let kind = code & (TISSUE_PETAL - 1u);
    let is_petal = code >= TISSUE_PETAL;
    var color = (meadow.drift_colors * vec4f(vec4u(kind - TISSUE_DRIFT) == vec4u(0u, 1u, 2u, 3u))).rgb;
    // White petals keep their colour. Pure yellow ones are glossy, and fade less than blue and red.
    let is_white = min(min(color.r, color.g), color.b) > 0.6;
    let is_yellow = color.b < 0.05 * color.g;
    let fading = (luck.y - 0.4) * select(vec3f(0.2, 0.9, 0.4), vec3f(0.0, 0.25, 0.2), is_yellow);
    color = select(color, meadow.seed_head * exp2(0.7 * luck.x - 0.35), kind == TISSUE_SEED);
    color = select(color, meadow.rust, kind == TISSUE_RUST);
    color = select(color, meadow.pollen, kind == TISSUE_POLLEN);
    color *= exp2(select(fading, vec3f(0.0), is_white));
    // Each part is shaded at its foot by the others, and a petal is veined.
    let out = select(touch.across, touch.along, is_petal);
    let veins = select(0.0, 0.16 * (1.15 - out) * cos(26.0 * touch.across), is_petal);
    color *= (0.45 + 0.6 * sqrt(out)) * exp2(veins * (1.3 - color));
    // Seeds are set with fine hairs, which glow against the light.
    return Tissue(color, select(0.45, 0.95, kind >= TISSUE_SEED) * color, select(0.2, 0.6, is_petal && is_yellow), select(0.0, -0.6, is_petal));
}

fn tissue_glow(tissue: Tissue, N: vec3f, V: vec3f) -> Glow {
    let L = lights.each[0].direction;
    let NoL = dot(N, L);
    let NoV = saturate(dot(N, V));
    let H = normalize(V + L + 1e-6);
    let fresnel = 0.04 + 0.96 * pow(1.0 - saturate(dot(V, H)), 5.0);
    let alpha = 0.24;
    let distribution = square(alpha / (1.0 - square(saturate(dot(N, H))) * (1.0 - alpha * alpha)));
    let gloss = fresnel * distribution * saturate(NoL) * 0.5 / (mix(2.0 * saturate(NoL) * NoV, saturate(NoL) + NoV, alpha) + 0.05);
    let forwards = square(square(saturate(-dot(V, L))));
    let sun = tissue.reflected * saturate(NoL) + tissue.through * (saturate(-NoL) + 0.4 * forwards) + tissue.gloss * gloss;
    let up = 0.5 + 0.5 * N.y;
    let mirrored = smooth_ramp(-0.1, 0.4, reflect(-V, N).y) * (0.02 + 0.1 * square(square(1.0 - NoV)));
    return Glow(sun, mix(tissue.through, tissue.reflected, up) + tissue.gloss * mirrored);
}

// Streaks of shade, as the blades above throw them: 0 to 1, and the same all along a sunbeam.
fn dapple(position: vec3f) -> f32 {
    let L = lights.each[0].direction;
    let side = normalize(vec3f(L.z, 0.0, -L.x) + 1e-6);
    let p = vec2f(dot(position, side), dot(position, cross(side, L))) / stands.breadth;
    return value_noise(vec2f(0.3 * p.x + 0.1 * p.y, 0.13 * p.y), 11u);
}

fn plant_point(place: Place, wind: Wind, along: f32) -> vec3f {
    let plant = plant_at(place, wind);
    let stalk = stalk_curve(plant, wind, herbs[max(herb_of(plant), 0)]);
    return select(curve_point(blade_of(plant, wind).curve, along), curve_point(stalk, along), place.is_stalk);
}

// A point in the sward, with the samples that a metre spans there.
struct Within { position: vec3f, up: vec3f, V: vec3f, sward: Sward, samples: f32, blur: f32 }

// The shares of the sun and of the sky that pass the leaves overhead. The sun comes over the next clump.
fn light_within(at: Within) -> vec2f {
    let L = lights.each[0].direction;
    let sunwards = at.position.xz + L.xz * (0.4 * meadow.height / (saturate(dot(at.up, L)) + 0.1));
    let shelter = meadow_tile(meadow_clumps, sunwards, CLUMPS_METRES, max(at.blur, 0.12)).x;
    let clumps = vec2f(1.2 * shelter, 0.3 * at.sward.proud) - at.sward.proud;
    // Thin blades show more of their depths than tufts do.
    let tops = mix(1.1, 1.3, ramp(30.0, 160.0, at.samples)) * at.sward.height * exp2(CLUMP_STOPS * clumps);
    let depth = saturate(1.0 - (at.position.y - ground_height(at.position.xz)) / tops);
    let area = STALK_AREA * at.sward.seeding + LEAF_AREA * mix(0.35, 1.0, meadow.closure) * pow(depth, vec2f(1.5));
    return exp(-area * vec2f(sun_path(at.sward, at.up, at.V), 0.62));
}

// Close by, the sun's share falls in flecks, with the same mean.
fn flecked(at: Within, sun: f32) -> f32 {
    let threshold = mix(0.08, 0.92, sun) + 0.25 * (square(square(sun)) - square(square(1.0 - sun)));
    let fleck = smooth_ramp(0.1, -0.1, dapple(at.position) - threshold);
    return mix(sun, fleck, ramp(0.3, 1.0, stands.breadth * at.samples));
}

// What a plant that is too thin to see gives way to: the mean of the leaves at its depth or, if it
// is too short as well, of the whole sward. The factors are fitted so that the means agree.
fn glow_around(at: Within, place: Place, along: f32, light: vec2f, blossom: f32) -> Glow {
    let leaves = leaves_glow(at.sward, at.up, at.V, blossom);
    let sun_height = saturate(dot(at.up, lights.each[0].direction));
    let layer = shaded(leaves, at.sward, at.up, light.x * (0.9 + 0.14 * sun_height), light.y);
    var seen = at.sward;
    seen.proud -= 0.06 * ramp(8.0, 15.0, at.samples); // Tussocks hide the gaps behind them.
    let tall = select(0.9, 0.0, place.is_stalk) * pow(ramp(2.0, 22.0, meadow.height * at.samples), 0.7);
    let glow = mix_glow(sward_glow(leaves, seen, at.up, at.V), layer, tall);
    // A far blade stands for a tuft, which is green or bleached, and dark at its foot.
    let luck = dice(place, 9u) - 0.5;
    let tuft = luck.x * vec3f(0.85, 0.7, 0.8) + 0.4 * luck.y + 0.9 * (along - 0.63);
    let grain = max(1.0 + tuft * ramp(0.8, 0.3, tall) * f32(!place.is_stalk), vec3f(0.2));
    return Glow(glow.sun * grain, glow.sky * grain);
}

// Its normal turns across its breadth. A blade is creased, which would only make a narrow one sparkle.
fn touch_normal(touch: Touch, tissue: Tissue, is_stalk: bool, broad: f32) -> vec3f {
    let face = octahedron_to_direction(2.0 * touch.normal - 1.0);
    let side = 2.0 * touch.across - 1.0;
    let fold = select(clamp(5.0 * side, -0.6, 0.6) + 0.2 * side, side, is_stalk) * broad;
    return normalize(face + tissue.roundness * fold * normalize(vec3f(-face.z, 1e-6, face.x)));
}

@compute @workgroup_size(64)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let id = solid_id(pixel.at);
    let place = place_of(id.x & 0xffffffu);
    let code = id.x >> 24u;
    let touch = unpack_touch(id.y);
    let position = pixel_position(pixel.at, solid_depth(pixel.at));
    let cover = ground_cover(position.xz);
    let samples = pixels_per_metre(position) / meadow.sample_width;
    let blur = mix(2.0, 5.0, ramp(40.0, 10.0, samples)) / samples; // Far off, neighbours lie far apart.
    var sward = sward_at(position.xz, cover, blur, winds.now);
    sward.height = min(sward.height * path_wear(position.xz).spared, mesh_room(position.xz).metres + LEAST_ROOM);
    let at = Within(position, ground_normal(position.xz), normalize(view.position - position), sward, samples, blur);

    let broad = ramp(0.7, 4.0, stands.breadth * samples);
    var tissue = green_tissue(code, touch, sward, dice(place, 8u), broad);
    if code > TISSUE_STEM {
        tissue = head_tissue(code, touch, dice(place, 8u));
    }
    let normal = touch_normal(touch, tissue, place.is_stalk, broad);
    let light = light_within(at);
    let own = shaded(tissue_glow(tissue, normal, at.V), sward, at.up, flecked(at, light.x), light.y);

    let blossom = merged_blossom(position);
    let of_blade = min(pow(stands.breadth * samples, 0.75), 1.0);
    let of_stalk = 1.0 - square(blossom) * select(0.8, 1.0, code == TISSUE_SEED);
    // With several samples nothing is blended, and a stalk would stand out over its whole stroke.
    let unblended = select(1.0 - BLENDED_COVERAGE, 0.85, place.is_stalk && meadow.sample_width < 1.0);
    let distinct = select(of_blade, of_stalk, place.is_stalk) * pow(touch.coverage + 1e-3, unblended);
    let glow = mix_glow(glow_around(at, place, touch.along, light, blossom), own, distinct);
    var surface = glowing_surface(glow, normalize(mix(at.up, normal, distinct) + 1e-6), LABEL_GRASS);
    surface.occlusion = 1.0 - 0.8 * cover.canopy * woods_shade(position.y);
    if FLOW {
        let along = select(touch.along, 1.0, code >= TISSUE_PETAL);
        surface.motion = plant_point(place, winds.now, along) - plant_point(place, winds.before, along);
    }
    if ON_PLANE && code == TISSUE_SOIL {
        surface = snowed_plane(meadow_surface(position, at.up, cover), position);
    }
    store_surface(pixel, surface);
}
