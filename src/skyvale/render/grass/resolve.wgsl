// What a pixel of a blade, a stalk or a flower looks like.
#import "render/grass/plants.wgsl"
#import "render/grass/stroke.wgsl"

override ON_PLANE: bool = false;

const RUST = vec3f(0.26, 0.08, 0.04);
const DISC = vec3f(0.72, 0.42, 0.02);

struct Tissue { reflected: vec3f, through: vec3f, gloss: f32, roundness: f32 }

fn tissue_of(code: u32, touch: Touch, sward: Sward, luck: vec4f) -> Tissue {
    // A blade is pale in its sheath, and dies back from its tip.
    let withered = smooth_ramp(0.0, 0.2, touch.along - 1.0 + 1.6 * sward.dry * square(luck.z));
    let rib = 0.3 * ramp(0.12, 0.0, abs(touch.across - 0.5));
    let living = sward.green * exp2(rib + (luck.x - 0.5) * vec3f(1.0, 0.7, 0.3) + (touch.along - 0.7) * vec3f(0.5, 0.3, 0.0));
    let straw = STRAW * exp2((luck.x - 0.6) * vec3f(0.9, 1.1, 1.4));
    let dry = select(withered, 1.0, code == TISSUE_DEAD || code == TISSUE_SEED);
    var color = mix(living, straw, dry);
    color = select(color, living * vec3f(0.72, 0.82, 0.9), code == TISSUE_LEAF);
    color = select(color, mix(living, straw, 0.25), code == TISSUE_STEM);
    color = select(color, SEED_HEAD * exp2((luck.x - 0.5) * vec3f(0.2, 0.8, 0.3) + 0.6 * (luck.y - 0.5)), code == TISSUE_SEED);
    color = select(color, RUST, code == TISSUE_RUST);
    color = select(color, DISC, code == TISSUE_DISC);
    let is_petal = code >= TISSUE_YELLOW && code <= TISSUE_PINK;
    let petal = DRIFT_COLORS * vec4f(vec4u(code - TISSUE_YELLOW) == vec4u(0u, 1u, 2u, 3u));
    color = select(color, mix(petal, vec3f(0.7), select(0.0, 0.12 * luck.y * touch.across, code > TISSUE_YELLOW)), is_petal);
    color *= select(1.0, 0.55 + 0.5 * sqrt(touch.across), code >= TISSUE_YELLOW);
    let through = select(through_leaf(color, dry), 0.55 * color, code > TISSUE_STEM);
    let roundness = select(select(1.3, 0.45, code <= TISSUE_LEAF), 0.0, code >= TISSUE_YELLOW);
    return Tissue(color, through, select(0.25, 1.0 - 0.6 * dry, code <= TISSUE_STEM), roundness);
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

@compute @workgroup_size(64)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let id = solid_id(pixel.at);
    let position = pixel_position(pixel.at, solid_depth(pixel.at));
    let V = normalize(view.position - position);
    let place = place_of(id.x & 0xffffffu);
    let touch = unpack_touch(id.y);
    let up = ground_normal(position.xz);
    let cover = ground_cover(position.xz);
    let samples = pixels_per_metre(position) / meadow.sample_width;
    let sward = sward_at(position.xz, cover, 2.0 / samples, winds.now);

    // The leaf area overhead, and the light that it lets by.
    let L = lights.each[0].direction;
    let sunwards = position.xz + L.xz * (0.4 * meadow.height / (saturate(dot(up, L)) + 0.1));
    let shelter = meadow_tile(meadow_clumps, sunwards, CLUMPS_METRES, max(2.0 / samples, 0.12)).x;
    let tops = 1.1 * sward.height * exp2(CLUMP_STOPS * (vec2f(0.3 * sward.proud, 1.2 * shelter) - sward.proud));
    let above = LEAF_AREA * pow(saturate(1.0 - (position.y - ground_height(position.xz)) / tops), vec2f(1.8));
    let sun = exp(-sun_path(sward, up, V) * above.y);
    let sky = exp(-0.75 * above.x);
    let fleck = mix(sun, smooth_ramp(0.1, -0.1, dapple(position) - mix(0.08, 0.92, sun) - 0.25 * (square(square(sun)) - square(square(1.0 - sun)))), ramp(0.3, 1.0, stands.breadth * samples));

    let tissue = tissue_of(id.x >> 24u, touch, sward, dice(place, 8u));
    let face = octahedron_to_direction(2.0 * touch.normal - 1.0);
    let side = 2.0 * touch.across - 1.0;
    let fold = select(side, clamp(5.0 * side, -0.6, 0.6) + 0.2 * side, !place.is_stalk); // A blade is creased.
    let normal = normalize(face + tissue.roundness * fold * normalize(cross(face, up) + 1e-6));
    let own = shaded(tissue_glow(tissue, normal, V), sward, up, fleck, sky);
    let blossom = merged_blossom(position);
    let leaves = leaves_glow(sward, up, V, blossom);
    // Tufts are fewer than the blades that they stand for, and show more of their shaded feet.
    let layer = shaded(Glow(1.14 * leaves.sun, 1.1 * leaves.sky), sward, up, sun, sky);
    let around = mix_glow(sward_glow(leaves, sward, up, V), layer, select(0.0, 0.9, !place.is_stalk) * sqrt(ramp(2.0, 16.0, meadow.height * samples)));
    let detail = select(min(pow(stands.breadth * samples, 0.75), 1.0), 1.0 - 0.8 * square(blossom), place.is_stalk) * pow(touch.coverage + 1e-3, 1.0 - BLENDED_COVERAGE);
    var surface = glowing_surface(mix_glow(around, own, detail), normalize(mix(up, normal, detail) + 1e-6), LABEL_GRASS);
    if FLOW {
        surface.motion = plant_point(place, winds.now, touch.along) - plant_point(place, winds.before, touch.along);
    }
    if ON_PLANE && id.x >> 24u == TISSUE_SOIL {
        surface = meadow_surface(position, up, cover);
    }
    store_surface(pixel, surface);
}
