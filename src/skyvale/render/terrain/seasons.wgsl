// The ground through the year: fallen leaves, woods that are too far to draw, and snow.
#import "render/terrain/resolve.wgsl"
#import "render/terrain/snow_ground.wgsl"

const BARE_WOODS = vec3f(0.05, 0.04, 0.032); // The albedo of twigs, from afar.
const LEAF_METRES = 0.1; // From one fallen leaf to the next, in each of two layers.
const TRODDEN_SNOW = vec3f(0.8, 0.8, 0.82); // A factor on the albedo.

// How much of a pixel a layer of leaves covers, and a random number for that leaf.
fn fallen_leaf(p: vec2f, share: f32, seed: u32) -> vec2f {
    let chance = unpack4x8unorm(hash_cell(vec2i(floor(p)), seed));
    let turn = vec2f(cos(TAU * chance.x), sin(TAU * chance.x));
    let smaller = 1.0 + fract(11.0 * chance.x);
    let own = smaller * (fract(p) - 0.5 - 0.4 * (smaller - 0.7) * (chance.zy - 0.5)) * mat2x2f(turn, vec2f(-turn.y, turn.x));
    return vec2f(f32(abs(own.y) < 0.27 - 1.5 * own.x * own.x && chance.w < share), fract(7.0 * chance.y));
}

@hook fn with_fallen_leaves(under: Surface, spot: Spot, canopy: f32, mottles: Mottles) -> Surface {
    let woods = season.woods;
    let year = own_year(year_at(spot.position.y), vec2f(), woods);
    // They rot, and the spring overgrows them.
    let fallen = max(smooth_ramp(0.25, 0.8, year.y), smooth_ramp(0.9, 0.0, year.x)) * woods.sheds;
    let share = saturate(fallen * sqrt(season.deciduous) * smooth_ramp(0.02, 0.5, canopy) * (1.1 + 2.5 * mottles.fine.y));
    if share == 0.0 {
        return under;
    }
    let p = spot.position.xz / LEAF_METRES;
    let lower = fallen_leaf(p, 1.5 * share, 50u);
    let upper = fallen_leaf(mat2x2f(0.8, 0.6, -0.6, 0.8) * p, 1.5 * share, 51u);
    let sharp = ramp(0.7, 0.25, spot.blur / LEAF_METRES);
    let luck = mix(0.5 + mottles.fine.x, select(lower.y, upper.y, upper.x > 0.0), sharp);
    let age = max(smooth_ramp(0.45, 1.0, year.y + 0.5 * (fract(5.0 * luck) - 0.5) * (1.0 - year.y)), smooth_ramp(1.0, 0.9, year.x));
    let color = mix(mix(woods.autumn_color, woods.second_color, luck), 0.8 * woods.dead_color, 0.4 + 0.6 * age);
    var leaves = under;
    leaves.albedo = color * exp2(1.2 * sharp * (fract(13.0 * luck) - 0.6));
    leaves.scatter = vec3f();
    let cover = mix(0.7 * share, max(max(0.8 * lower.x, upper.x), 0.6 * square(share)), sharp);
    return overlay(under, leaves, cover * (1.0 - crowns_painted(spot.position)));
}

// How far the ground stands in for crowns. Where trees are drawn, it shows between them.
fn crowns_painted(position: vec3f) -> f32 {
    return smoothstep(250.0, 1200.0, distance(position, view.eye)) * (1.0 - 0.55 * drawn_tree_share(position.xz));
}

// `crowns` is a tap of the tile that gives their relief.
@hook fn far_woods_color(spot: Spot, crowns: vec4f) -> vec3f {
    let stands = tile_at(mottle_tile, spot.position.xz, 900.0, spot.blur);
    let own = own_year(year_at(spot.position.y), vec2f(0.5 * crowns.w + 0.6 * stands.y), season.woods);
    let leaf = palette.far_forest * season.woods.summer_luminance / luminance(palette.far_forest);
    let turned = leaf_color(leaf, own, 0.5 + 3.0 * stands.z, season.woods) / max(leaf, vec3f(1e-4));
    let deciduous = mix(palette.far_forest * turned, BARE_WOODS, leaves_lost(own, season.woods));
    let mixed = 4.0 * season.deciduous * (1.0 - season.deciduous);
    return mix(palette.far_forest, deciduous, saturate(season.deciduous + mixed * (2.5 * stands.x + crowns.w)));
}

// The share of a pixel in which woods and hedges that are only painted stand over the snow.
fn standing_over_snow(spot: Spot, site: Site, fray: f32, proud: f32) -> f32 {
    let range = distance(spot.position, view.eye);
    let density = mix(0.72, 0.93, ramp(0.3, 1.0, woods_shade(spot.position.y))) - 0.1 * snow_load(spot.position.y);
    var standing = density * crowns_painted(spot.position) * smoothstep(0.3, 0.7, site.canopy + proud);
    for (var index = 0u; index < TINTS; index++) {
        let layer = layers.each[index];
        let is_tall = ramp(0.5, 0.3, luminance(layer.color)) * f32(layer.beyond > 0.0);
        standing = max(standing, 0.75 * is_tall * shows_at(layer, range) * layer_share(layer, site, fray, spot.blur));
    }
    return standing;
}

@hook fn lying_snow(spot: Spot, site: Site, mottles: Mottles, rough: RoughGround) -> Lying {
    let xz = spot.position.xz;
    let place = cover_place(xz);
    let mip = map_mip(place, spot.pixel);
    var ground = snow_ground_from(
        xz,
        textureSampleLevel(ground_relief, detail_sampler, cover_uv(place.at), mip),
        textureSampleLevel(ground_sands, detail_sampler, cover_uv(place.at), mip),
        tile_at(mottle_tile, xz, PATCH_METRES, spot.blur).x,
    );
    ground.shelter -= 0.25 * rough.rib - 0.6 * mottles.fine.x * ramp(20.0, 60.0, distance(spot.position, view.eye));
    let foot = vec3f(xz.x, ground.height, xz.y);
    let settled = settled_depth(SnowGround(ground.height, ground.shelter, max(ground.holds, 0.35), 0.0)) * unroofed(foot) * sqrt(clear_of_water(foot));
    if settled == 0.0 {
        return Lying();
    }
    let drifts = drift_height(settled, ground.canopy);
    let depth = max(settled + drifts * drift_shape(xz) * ramp(4.0, 1.0, spot.blur), 0.0);

    // Thin snow lies between the tussocks and the stones, and on a cliff only on its ledges.
    let clumps = meadow_tile(meadow_clumps, xz, CLUMPS_METRES, 0.6 * spot.blur).x + 0.5 * rough.stones.proud;
    let bumps = clumps + 0.5 * meadow_tile(meadow_clumps, xz.yx, 2.3, 0.6 * spot.blur).x;
    let hidden = hidden_by_snow(depth * exp2(-3.0 * clumps));
    let soft = 0.08 + 0.42 * ramp(0.03, 0.4, spot.blur);
    let on_turf = smooth_ramp(-soft, soft, (0.5 + soft) * (2.0 * hidden - 1.0) - 4.0 * hidden * (1.0 - hidden) * 1.5 * bumps);
    let steepest = mix(0.74, 0.44 + 0.12 * season.thaw, ramp(0.0, 0.45, depth));
    let edge = 0.025 + 0.012 * min(spot.pixel, 6.0);
    let on_rock = smooth_ramp(-edge, edge, rough.upright - steepest - 0.03 * rough.rib + 0.12 * mottles.fine.y);
    let share = on_turf * on_rock * (1.0 - standing_over_snow(spot, site, fray_of(mottles.fine), rough.stones.proud));

    // Snow smooths the ground's small relief, and the wind lays long waves on it.
    let waves = tile_at(mottle_tile, downwind_and_across(xz) * vec2f(0.6, 1.0), 170.0, max(spot.blur, 1.2));
    let hummocks = meadow_tile(meadow_hummocks, xz.yx, HUMMOCKS_METRES, max(spot.blur, 0.5)).zw;
    let small = 0.7 * waves.xy + hummocks.yx * mix(0.6, 0.3, ramp(0.1, 0.5, depth));
    let normal = normalize(spot.normal + 0.55 * rough.lean + vec3f(small.x, 0.0, small.y));
    var snow = snow_surface(spot.position, normal, drifts, spot.pixel, spot.blur);
    // Old snow has melted down to its dirt at the edges, and needles litter it under the trees.
    let dirt = season.thaw * smooth_ramp(0.12, 0.0, depth * (1.0 + 3.0 * mottles.fine.z)) + 0.25 * season.thaw * site.canopy;
    snow.albedo *= mix(vec3f(1.0), palette.old_snow, 0.6 * saturate(dirt)) * mix(TRODDEN_SNOW, vec3f(1.0), path_wear(xz).turf);
    return Lying(snow, share);
}
