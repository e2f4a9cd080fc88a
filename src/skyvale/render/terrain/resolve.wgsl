// What the ground looks like at a pixel. The atlas says what lies where; tiles at several sizes
// give the grain, and push the borders about. Their mips average away what a pixel cannot show.
#import "render/frame/far_trees.wgsl"
#import "render/frame/lights.wgsl"
#import "render/frame/meadow.wgsl"
#import "render/frame/shade.wgsl"
#import "render/frame/surface.wgsl"
#import "render/terrain/lookup.wgsl"
#import "render/terrain/rock.wgsl"
#import "render/terrain/sand.wgsl"
#import "render/terrain/stipple.wgsl"
#import "render/terrain/turf.wgsl"

override STONE_SHADOW_STEPS: u32 = 0u;
@varied override ROCKY_COATS: bool = false;  // Whether any has the grain of rock.
override CRAG_SHADOW_STEPS: u32 = 8u;

var stone_tile: texture_2d<f32>;
var litter_tile: texture_2d<f32>;

const RILL_SAMPLES = 41.0;  // Of the maps, across their tile.
const LARGEST_RUBBLE = 54.0;  // Metres across the tile of stones.
const RUBBLE_STEP = 3.0;
const RUBBLE_A_METRE = 0.22;  // Of distance. Its largest stones are then as large as the smallest solids.

// Stones that are too small or too far to be solids. Those that a tile paints near the camera would
// be flat and blurred, so the tile shrinks with the distance, and one size fades into the next.
fn stone_grain(spot: Spot, range: f32, coarse: f32) -> Grain {
    let zoom = clamp(log2(LARGEST_RUBBLE / (RUBBLE_A_METRE * range)) / log2(RUBBLE_STEP), 0.0, 3.0);
    let metres = LARGEST_RUBBLE * pow(RUBBLE_STEP, -floor(zoom));
    let is_odd = u32(zoom) % 2u == 1u;
    let blur = 0.8 * sqrt(spot.blur * mix(spot.pixel, spot.blur, 0.5));  // Stones stand up from the ground.
    let p = select(spot.position.xz, spot.position.zx, is_odd);
    let large = tile_at(stone_tile, p, metres, blur);
    let small = tile_at(stone_tile, p.yx, metres / RUBBLE_STEP, blur).yxzw;
    let kept = smooth_ramp(1.0, 0.3, fract(zoom) - 0.3 * clamp(coarse, -1.0, 1.0) * min(fract(zoom), 1.0 - fract(zoom)));
    var stones = mix(small, large, kept) * inverseSqrt(square(kept) + square(1.0 - kept));
    stones = select(stones, stones.yxzw, is_odd);
    stones *= mix(1.0, clamp(0.75 + 0.45 * coarse, 0.3, 1.15), ramp(15.0, 90.0, range));  // Fine scree looks smooth.
    if CLOSE_DETAIL {
        let heaps = tile_at(stone_tile, spot.position.xz, 370.0, spot.blur);
        stones += heaps * saturate(0.35 + 0.6 * coarse) * 0.7 * smoothstep(0.2, 1.2, spot.pixel);
    }
    return Grain(-3.5 * vec3f(stones.x, 0.0, stones.y), stones.z, stones.w);
}

// Past the thick of the blades, tussocks and stands of herbs keep their sharp outlines and shadows.
// It gives a factor on the turf's colour, and the share of the sun.
fn tussocks_at(spot: Spot, cover: GroundCover, fine: vec4f) -> vec4f {
    let xz = spot.position.xz;
    let sharp = 0.8 * sqrt(spot.pixel * spot.blur);
    let clumps = meadow_tile(meadow_clumps, xz, CLUMPS_METRES, sharp);
    let hummocks = meadow_tile(meadow_hummocks, xz.yx + 0.5 * clumps.yx, HUMMOCKS_METRES, sharp).xywz;
    let shows = smooth_ramp(15.0, 50.0, distance(spot.position, view.eye));
    let rough = saturate(0.55 + 3.0 * fine.z + cover.wetness);
    let tussock = rough * smoothstep(0.12, 0.24, clumps.x);
    let herbs = smoothstep(-0.2, 0.0, hummocks.y + 0.5 * clumps.x);
    let trail = smoothstep(0.2, 0.33, -hummocks.x);
    let stops = tussock * mix(vec3f(-0.7, -0.55, -0.4), vec3f(0.85, 0.45, 0.7), smoothstep(-0.05, 0.1, clumps.y + cover.dryness - 0.33))
        + herbs * vec3f(-0.45, -0.3, -0.1) + trail * vec3f(0.5, 0.15, 0.35);
    let light = lights.each[0].direction;
    let lee = -dot(rough * clumps.zw + (0.6 + 0.6 * herbs) * hummocks.zw, light.xz) / (dot(light, spot.normal) + 1.2) * 1.7;
    return vec4f(exp2(shows * (stops + 0.1)), 1.0 - 0.65 * shows * smoothstep(0.1, 0.3, lee));
}

// The next three are for summer; seasons.wgsl has the real ones.
@default fn far_woods_color(spot: Spot, crowns: vec4f) -> vec3f {
    return palette.far_forest;
}

@default fn with_fallen_leaves(under: Surface, spot: Spot, canopy: f32, mottles: Mottles) -> Surface {
    return under;
}

// The relief that snow lies on: `upright` is the y of the rock's normal, and `rib` is that of the rills.
struct RoughGround { lean: vec3f, upright: f32, rib: f32, stones: Grain }

struct Lying { surface: Surface, share: f32 }

@default fn lying_snow(spot: Spot, site: Site, mottles: Mottles, rough: RoughGround) -> Lying {
    return Lying();
}

// Near by, a forest has a floor of litter and moss. Far off, the ground stands in for its crowns.
fn woodland(spot: Spot, mossiness: f32, tone: f32) -> Surface {
    let afar = smoothstep(250.0, 1200.0, distance(spot.position, view.eye));
    let litter = tile_at(litter_tile, spot.position.xz, 1.7, spot.blur);
    let crowns = tile_at(stone_tile, spot.position.xz, 310.0, spot.blur);
    var tufts = vec4f();
    if CLOSE_DETAIL {
        tufts = tile_at(mottle_tile, spot.position.zx, 3.3, 0.6 * spot.blur);
    }
    let moss = smoothstep(-0.08, 0.1, mossiness + 0.8 * tufts.z - 0.5 * max(litter.z, 0.0));
    let relief = mix(litter * (1.0 - 0.3 * moss) + vec4f(0.6, 0.6, 0.9, 1.0) * tufts, crowns, afar);
    let grain = Grain(-4.0 * vec3f(relief.x, 0.0, relief.y), relief.z, relief.w + tone);
    var surface = grained(spot, grain, mix(mix(palette.litter, palette.moss, moss), far_woods_color(spot, crowns), afar), LABEL_GROUND);
    surface.specular = 0.0;
    return surface;
}

// `depth` is about 0.1 midstream. Water breaks white where `rough` is high, and most on a slope.
fn stream_surface(bed: vec3f, normal: vec3f, depth: f32, stones: Grain, rough: f32) -> Surface {
    let body = mix(bed * vec3f(0.75, 0.7, 0.45), palette.stream, 1.0 - exp(-14.0 * max(depth, 0.0)));
    let riffle = smoothstep(-0.15, 0.22, rough + 2.0 * (1.0 - normal.y));
    let foam = riffle * smoothstep(0.45, 0.95, 0.62 * riffle + 2.0 * stones.tone - 1.2 * stones.proud);
    let level = mix(normal, vec3f(0.0, 1.0, 0.0), 0.8) + (0.06 + 0.22 * riffle) * stones.lean;
    var stream = plain_surface(mix(body, palette.foam, foam), level, mix(0.12, 0.8, foam), LABEL_WATER);
    stream.specular = 0.5;
    return stream;
}

fn turf_tint(site: Site, fray: f32, blur: f32, range: f32) -> vec3f {
    var tint = vec3f(1.0);
    for (var index = 0u; index < TINTS; index++) {
        let layer = layers.each[index];
        tint = mix(tint, layer.color, shows_at(layer, range) * layer_share(layer, site, fray, blur));
    }
    return tint;
}

// A surface under the layers that have one of their own. `given` has the grains of rills, stones and rock,
// and `stony` is the share of it that is one of those.
fn coated(under: Surface, spot: Spot, site: Site, given: array<Grain, 4>, stony: f32, bedrock: vec3f, bulge: f32, fine: vec4f, broad: vec4f) -> Surface {
    var grains = given;
    // A smooth coat is grit, trodden into dimples.
    let grit = tile_at(mottle_tile, site.xz, 2.3, 0.6 * spot.blur) + 0.5 * tile_at(mottle_tile, site.xz.yx, 11.0, spot.blur);
    let pebbles = 0.12 + 0.5 * smoothstep(0.04, 0.14, given[1].proud + 0.35 * grit.w + 0.2 * fine.x);
    let litter = tile_at(litter_tile, site.xz, 1.7, spot.blur);
    grains[0] = joined(Grain(0.4 * vec3f(grit.x, 0.0, grit.y), 0.0, 0.08 * grit.w), scaled(given[1], pebbles));
    grains[2] = Grain(-4.0 * vec3f(litter.x, 0.0, litter.y), litter.z, litter.w);
    let sand = rippled(spot, grit, broad);
    let sorted = sorted_sand(spot, bulge, broad);
    var surface = under;
    for (var index = TINTS; index < TINTS + COATS; index++) {
        let layer = layers.each[index];
        var grain = given[0];
        if RIPPLES {
            grain = joined(grain, scaled(sand, layer.ripples));
        }
        for (var kind = 0u; kind < 4u; kind++) {
            grain = joined(grain, scaled(grains[kind], layer.grains[kind]));
        }
        var coat = grained(spot, grain, mix(layer.color, bedrock, layer.bedrock) * exp2(layer.mottling * (3.0 * broad.y + 1.5 * fine.z)), layer.label);
        coat.roughness = layer.roughness;
        if RIPPLES {
            coat.albedo *= mix(vec3f(1.0), sorted, saturate(layer.ripples));
            coat.sunlight *= mix(1.0, sand_sunlight(spot), saturate(layer.ripples));
        }
        // A coat thins out into its own hollows, and does not fade.
        let share = layer_share(layer, site, fray_of(fine), spot.blur);
        let broken = smooth_ramp(0.35, 0.65, share + 4.0 * share * (1.0 - share) * (grit.z - 0.5 * grain.proud));
        let shows = shows_at(layer, distance(spot.position, view.eye)) * (1.0 - layer.is_soil * stony);
        surface = overlay(surface, coat, shows * mix(broken, share, max(saturate(0.1 * spot.blur), blurred(layer, spot.blur))));
    }
    return surface;
}

// With the paths on it: see paths.wgsl.
@default fn trodden(under: Surface, spot: Spot, cover: GroundCover, pixel_metres: f32) -> Surface {
    return under;
}

// The maps' normals are smooth, and round off a cliff. Near by, rock has the faces of the heights themselves.
fn face_normal(spot: Spot) -> vec3f {
    let place = atlas_place(spot.position.xz);
    let corners = cell_corners(vec2i(place.at));
    let twist = corners.x - corners.y - corners.z + corners.w;
    let slope = (corners.yz - corners.x + twist * fract(place.at).yx) * place.samples_a_metre;
    let own = normalize(vec3f(-slope.x, 1.0, -slope.y));
    return normalize(mix(spot.normal, own, 0.75 * ramp(0.5, 0.1, spot.blur * place.samples_a_metre.x)));
}

// Shadows of crags, which are too small for the shadow map.
fn crag_shadow(position: vec3f) -> f32 {
    let towards = lights.each[0].direction;
    let place = atlas_place(position.xz);
    var reach = 1.2 / place.samples_a_metre.x;
    var clearance = 1.0;
    for (var i = 0u; i < CRAG_SHADOW_STEPS; i++) {
        // The steps end within the margin that the atlas has round each level.
        let height = atlas_height(place.at + clamp(towards.xz * reach * place.samples_a_metre, vec2f(-15.0), vec2f(14.0)));
        clearance = min(clearance, towards.y + (position.y - height) / reach);
        reach *= pow(12.0, 1.0 / max(f32(CRAG_SHADOW_STEPS) - 1.0, 1.0));
    }
    return smoothstep(-0.06, 0.02, clearance);
}

// Past the cascades, the map of crowns is cast on the ground as if it hung at two heights.
fn far_tree_shadow(position: vec3f, normal: vec3f, mip: f32, drawn: f32) -> f32 {
    let towards = lights.each[0].direction;
    let run = towards.xz * normal.y / max(dot(towards, normal), 0.15);
    var light = 1.0;
    for (var height = 6.0; height < 20.0; height += 9.0) {
        let uv = cover_uv(cover_place(position.xz + height * run).at);
        light *= 1.0 - drawn * textureSampleLevel(ground_relief, detail_sampler, uv, mip).w;
    }
    return mix(light, 1.0, cascade_share(position));
}

// Shadows of stones that are too small for the cascades, from the depths that the view shows.
fn stone_shadow(position: vec3f) -> f32 {
    let start = project(position);
    let towards = project_offset(lights.each[0].direction);
    var reach = 0.0035 * start.w;
    var light = 1.0;
    for (var i = 0u; i < STONE_SHADOW_STEPS; i++) {
        let point = start + reach * towards;
        let pixel = vec2u(clamp(point.xy / point.w, vec2f(0.0), view.size - 1.0));
        let behind = point.w - solid_depth(pixel);
        let is_stone = id_at(pixel_index(pixel)).x >> ID_BITS == KIND_STONE;
        let thickness = 0.012 * start.w + reach;
        light = min(light, 1.0 - f32(is_stone) * ramp(0.0015, 0.004, behind / start.w) * ramp(2.0 * thickness, thickness, behind));
        reach *= 1.75;
    }
    return light;
}

// Under the crowns, and in the shadows that no map holds. `slope` is the ground's normal.
fn sheltered(given: Surface, position: vec3f, slope: vec3f, relief: vec4f, mip: f32) -> Surface {
    var surface = given;
    let drawn = drawn_tree_share(position.xz) * woods_shade(position.y);
    surface.occlusion *= 1.0 - 0.82 * drawn * relief.w;
    surface.sunlight *= far_tree_shadow(position, slope, mip, drawn) * crag_shadow(position) * stone_shadow(position);
    return surface;
}

const ALGAE = vec3f(0.62, 0.6, 0.3);  // A tint.
const SEAWEED = vec3f(0.045, 0.034, 0.014);

// Dark and glossy along the water's edge, where the damp creeps up in tongues and algae grow.
fn wetted(given: Surface, spot: Spot, fine: vec4f) -> Surface {
    let position = spot.position;
    let wash = sea_wash(position);
    let above = above_waters(position);
    let fresh = min(above.x, above.y) + select(FAR, 0.0, above.z > 0.3);
    let wet = max(smoothstep(-0.26, -0.12, 0.45 * fine.w + 0.3 * fine.x - min(min(above.x, above.y), above.z)), wash.x);
    var surface = given;
    surface.albedo *= mix(vec3f(1.0), ALGAE, ramp(0.15, 0.0, fresh) * saturate(0.7 + 5.0 * fine.z));
    if wash.z > 0.0 {
        // It is a tangle, which frays into single strands.
        let bent = position.xz + 0.06 * sin(position.zx * 19.0 + 7.0 * fine.xy);
        let strands = tile_at(litter_tile, bent, 2.3, 0.5 * spot.blur);
        let weed = smoothstep(0.4, 0.55, wash.z * (1.0 + 3.0 * fine.w) + 2.5 * strands.z * ramp(0.0, 0.2, wash.z));
        surface.albedo = mix(surface.albedo, SEAWEED * exp2(4.0 * strands.w + 3.0 * strands.z), weed);
        surface.normal = normalize(surface.normal - 4.0 * weed * vec3f(strands.x, 0.0, strands.y));
    }
    surface.albedo *= 1.0 - 0.5 * wet;
    surface.roughness = mix(mix(surface.roughness, 0.35, wet), 0.1, wash.y);
    surface.specular = mix(surface.specular, 0.8, wash.y);
    surface.normal = normalize(mix(surface.normal, vec3f(0.0, 1.0, 0.0), 0.85 * wash.y));
    return surface;
}

fn map_mip(place: AtlasPlace, pixel_metres: f32) -> f32 {
    return brilinear(log2(pixel_metres * place.samples_a_metre.x) - 0.3);
}

fn ground_surface(position: vec3f, towards_eye: vec3f, pixel_metres: f32) -> Surface {
    let place = cover_place(position.xz);
    // Up close, a crooked look-up keeps the atlas's smooth blends from showing.
    var crooked = vec2f();
    if CLOSE_DETAIL {
        crooked = tile_at(mottle_tile, position.xz + position.y * vec2f(0.7, -0.4), 110.0, pixel_metres).xy;
    }
    let uv = cover_uv(place.at + 2.5 * crooked * min(4.0 * place.samples_a_metre, vec2f(1.0)));
    let mip = map_mip(place, pixel_metres);
    let relief = textureSampleLevel(ground_relief, detail_sampler, uv, mip);
    let covers = textureSampleLevel(ground_covers, detail_sampler, uv, mip);
    let minerals = textureSampleLevel(ground_minerals, detail_sampler, uv, mip);
    let sands = textureSampleLevel(ground_sands, detail_sampler, uv, mip);
    let sand = sands.x;
    var normal = relief_normal(relief);
    if RIPPLES {
        normal = normalize(mix(normal, brink_normal(cover_uv(place.at), mip, towards_eye), sand));
    }
    let spot = spot_at(position, normal, towards_eye, pixel_metres);

    let range = distance(position, view.eye);
    let mottles = mottles_at(spot);
    let broad = mottles.broad;
    let fine = mottles.fine;
    let ragged = broad + 0.6 * fine;
    let cut = rill_depth(length(normal.xz), sand) * saturate(0.6 + 3.0 * broad.w) * smooth_ramp(10.0, 80.0, range);
    let rills = rills_at(position.xz, normal.xz, RILL_SAMPLES / place.samples_a_metre.x, 0.6 * spot.blur, cut);
    let rilled = Grain(-0.32 * vec3f(rills.slope.x, 0.0, rills.slope.y), 0.05 * rills.rib, -0.1 * rills.rib);
    let face = spot_at(position, face_normal(spot), towards_eye, pixel_metres);
    let wall = smooth_ramp(0.68, 0.3, face.normal.y);  // Nothing lies on it, whatever the map says.
    let bedrock = rock_at(face, mottles, 1.0, select(LARGEST_BLOCK * saturate(8.0 * (minerals.x + wall)), FAR, ROCKY_COATS));
    let crags = bedrock.grain;
    let stones = stone_grain(spot, range, coarseness(minerals, normal) + 3.0 * fine.z);
    let soft = 0.02 + 0.012 * min(pixel_metres, 8.0);  // A border's half width.

    let site = site_at(position, normal, covers, minerals.y, sand);
    let turf = broken_turf(site, covers, fine, spot.blur, pixel_spans(spot, UPWARDS).x);
    let cover = GroundCover(turf.covers.x, covers.y, turf.covers.z, covers.w);
    var surface = meadow_surface(position, normal, cover);

    // Soil is as uneven as the rock under it, at any size, but softer. A level field has been smoothed.
    let wild = min(layers.gullies, 1.0) * smooth_ramp(20.0, 120.0, range) * saturate(0.1 + length(normal.xz) * smoothstep(-0.12, 0.15, broad.x) + 0.8 * minerals.x);
    let uneven = joined(rilled, scaled(crags, 0.35 * wild));
    let tint = turf_tint(site, fray_of(fine + 0.7 * stones.proud) + 4.0 * broad.z + 0.6 * rills.rib, spot.blur, range);
    let tufts = tussocks_at(spot, cover, fine);
    let rank = wild * smoothstep(0.03, 0.12, stones.proud + 0.5 * crags.tone - 0.06 * rills.rib + 0.2 * fine.z);
    let stops = vec3f(0.4, 0.2, 0.2) * rills.rib + 0.55 * turf.step + wild * (vec3f(1.5, 1.1, 1.1) * crags.tone + 1.2 * crags.proud) - vec3f(0.9, 0.75, 0.6) * rank;
    surface.albedo *= tint * tufts.rgb * exp2(stops);
    surface.scatter *= tint * tufts.rgb * exp2(stops);
    let hummocks = uneven.lean + 0.45 * wild * stones.lean;
    let lean = hummocks - normal * dot(hummocks, normal);
    let light = lights.each[0].direction;
    surface.normal = normalize(surface.normal + 0.7 * lean);
    surface.sunlight *= tufts.w * mix(0.15, 1.0, smooth_ramp(-0.5, -0.12, dot(lean, light) / (saturate(dot(normal, light)) + 0.15)));

    let wood = woodland(spot, fine.y + 0.3 * (cover.wetness - 0.2), 0.7 * ragged.z);
    let depth = -site.above_water;
    let overhung = cover.canopy * (1.0 + 2.5 * smoothstep(-2.0, -0.6, depth));  // A wooded bank is dark.
    surface = overlay(surface, wood, smoothstep(0.4, 0.75, overhung + 0.4 * ragged.y));

    let beach = smoothstep(-0.45, -0.25, depth + 2.2 * broad.x + 0.9 * fine.x - 0.05 - 0.9 * cover.canopy) + saturate(8.0 * depth);
    let loose = smoothstep(-soft, soft, minerals.y - 0.45 + 0.9 * ragged.w + 0.25 * stones.proud - 0.2 * rills.rib);
    let weathered = mix(rubble_color(spot, mottles, minerals, 8.0) * bedrock.bands, palette.soil, saturate(0.05 + 0.8 * broad.z));
    let rubble = mix(mix(weathered, 0.5 * spot.rock.color, saturate(beach)), palette.silt, smoothstep(0.5, 4.0, depth));
    let gravel = saturate(max(loose, beach));
    // Near by, where the blades give out, stones show through mossy earth instead of a flat green.
    let thin = smooth_ramp(0.75, 0.45, covers.x + 0.6 * fine.z) * smooth_ramp(110.0, 30.0, distance(position, view.eye));
    let earth = mix(mix(palette.moss, palette.mud, saturate(0.5 + 4.0 * fine.w)), rubble, 0.6 * smoothstep(0.08, 0.2, stones.proud + 0.3 * stones.tone));
    let scar = mix(mix(palette.mud, palette.soil * vec3f(0.95, 0.92, 0.6), saturate(0.55 + 2.5 * fine.y)), rubble, 0.6 * smoothstep(0.17, 0.27, stones.proud + 0.5 * stones.tone));
    let stony = max(max(gravel, thin), turf.bare);
    let open = mix(mix(earth, scar, turf.bare), rubble, gravel / max(stony, 1e-3));
    surface = overlay(surface, grained(spot, joined(scaled(stones, mix(1.0, 0.55, turf.bare * (1.0 - gravel))), uneven), open, LABEL_GROUND), stony);

    // Turf and snow keep to ledges, so the rock's own grain decides where they end.
    let rock = rock_surface(face, bedrock, cliff_color(spot, bedrock, mottles, minerals, cover.wetness));
    let ledge = rock.normal.y - face.normal.y;
    let bare = minerals.x + wall - 0.5 + 0.3 * broad.y + 0.3 * fine.y + 0.8 * crags.proud - 0.7 * ledge + 0.15 * rills.rib;
    let rocky = smoothstep(0.1, 0.5, minerals.x);
    surface.occlusion *= mix(1.0, rock.occlusion, rocky);
    surface.sunlight *= mix(1.0, rock.sunlight, 0.8 * rocky);
    let outcrop = smoothstep(-soft, soft, bare) * smoothstep(0.0, 0.15, minerals.x + wall);
    // Turf is dark and rank round a crag, and in its shadow.
    let brow = smoothstep(-0.22, -0.02, bare) * smoothstep(0.0, 0.15, minerals.x + wall) * (1.0 - gravel);
    surface.occlusion *= 1.0 - 0.35 * brow;
    surface.sunlight *= 1.0 - 0.45 * brow;
    surface = overlay(surface, rock, outcrop);

    if COATS > 0u {
        surface = coated(surface, spot, site, array(scaled(uneven, 1.0 - sand), stones, Grain(), crags), max(gravel, outcrop), spot.rock.color * mix(bedrock.color, vec3f(1.0), sand), sands.y - 0.5, fine, broad);
    }
    surface = with_fallen_leaves(surface, spot, cover.canopy * (1.0 - outcrop), mottles);
    let craggy = max(rocky, wall);
    let upright = mix(normal.y, 0.35 * face.normal.y + 0.65 * rock.normal.y - 0.5 * crags.proud, craggy);
    let lying = lying_snow(spot, site, mottles, RoughGround(uneven.lean + 0.5 * craggy * crags.lean, upright, rills.rib, stones));
    surface = overlay(surface, lying.surface, lying.share);
    if STIPPLES > 0u {
        let rag = tile_at(mottle_tile, position.xz, 19.0, 0.5 * pixel_metres).x + crags.tone;
        surface = stippled(surface, spot, site, towards_eye, fray_of(fine) + 4.0 * broad.z - rills.rib, 1.6 * rag, spot.rock.color * bedrock.color);
    }

    // Meltwater and sliding stones groove old snow down the fall line.
    let grooves = 2.2 * (minerals.w - 0.5) * vec3f(normal.z, 0.0, -normal.x);
    // The sun melts cups in it, whose rims are dirty.
    let cups = tile_at(stone_tile, position.xz, 23.0, max(spot.blur, 0.11));
    let dimples = 1.3 * vec3f(cups.x, 0.0, cups.y) + 0.05 * stones.lean;
    let drift = Grain(0.9 * vec3f(ragged.x, 0.0, ragged.y) + grooves + dimples + 0.2 * minerals.x * crags.lean, 0.0, 0.15 * ragged.z + 0.2 * min(cups.z, 0.0) + 0.03 * stones.tone);
    let lies = minerals.z - 0.5 + 0.25 * ragged.z + 0.3 * (minerals.w - 0.5) + minerals.x * (0.35 * ledge - 0.4 * crags.proud) - 0.06 * rills.rib - 0.25 * square(wall);
    let snow = smoothstep(-0.35 * soft, 0.35 * soft, lies) * smoothstep(0.1, 0.25, minerals.z);
    let clean = smoothstep(-0.08, 0.05, lies + 0.22 * (minerals.w - 0.5) + 0.15 * fine.y);
    surface = overlay(surface, grained(spot, drift, palette.snow * mix(palette.old_snow, vec3f(1.0), clean), LABEL_SNOW), snow * (1.0 - lying.share));

    surface = overlay(trodden(surface, spot, cover, pixel_metres), surface, lying.share);

    // Where gravel is wettest, a stream winds over it, between bars and round the larger stones.
    let water = cover.wetness - 0.9 + 0.05 * fine.x + 0.12 * broad.z - 0.06 * max(stones.proud, 0.0);
    let channel = smoothstep(0.3, 0.55, minerals.y) * f32(depth < 0.0) * (1.0 - lying.share);
    surface.albedo *= 1.0 - 0.5 * channel * smoothstep(-0.025, -0.008, water);
    let stream = stream_surface(surface.albedo, normal, water, stones, broad.w + 0.7 * fine.y);
    surface = overlay(surface, stream, channel * smoothstep(0.0, 0.1 * soft, water));

    surface = overlay(wetted(surface, spot, fine), surface, lying.share);
    surface.normal = normalize(surface.normal);
    surface.sunlight *= smoothstep(-0.2, 0.0, dot(normal, lights.each[0].direction));
    return sheltered(surface, position, normal, relief, mip);
}

@compute @workgroup_size(64)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let depth = min(solid_depth(pixel.at), 1e7);
    let position = pixel_position(pixel.at, depth);
    store_surface(pixel, ground_surface(position, normalize(view.position - position), meadow.grain_width * depth / view.focal));
}
