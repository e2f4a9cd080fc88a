// What each cell of a tile holds.
#import "render/terrain/coats.wgsl"
#import "render/terrain/stones/tiles.wgsl"

var new_stone_places: texture_storage_2d<rgba32float, write>;
var new_stone_traits: texture_storage_2d<rgba32uint, write>;

const FALL_METRES = vec3f(9.0, 22.0, 48.0); // Up the slope, where a cliff is looked for.
const CLUMP_LENGTHS = 4.0; // Across a family, in the lengths of its largest stones.
const HIGHEST_OVERHANG = 3.0; // Metres from a ledge's lip down to the face.
const BARE_ROCK = vec2f(0.4, 0.7); // Over this share of rock in the map, stones come to lie on rock.
const SNOW_DEPTH = 2.0; // Metres, where it lies deepest.

fn minerals_at(xz: vec2f) -> vec4f {
    return textureSampleLevel(ground_minerals, ground_sampler, cover_uv(cover_place(xz).at), 0.0);
}

// That of the heights. The map's has gullies in it, which no stone could lie in.
fn solid_normal(xz: vec2f) -> vec3f {
    let place = atlas_place(xz);
    let ahead = vec2f(atlas_height(place.at + vec2f(1.0, 0.0)), atlas_height(place.at + vec2f(0.0, 1.0)));
    let behind = vec2f(atlas_height(place.at - vec2f(1.0, 0.0)), atlas_height(place.at - vec2f(0.0, 1.0)));
    let fall = 0.5 * (behind - ahead) * place.samples_a_metre;
    return normalize(vec3f(fall.x, 1.0, fall.y));
}

// The shares of soil, scree and rock, and how near a cliff stands above.
fn footing_at(xz: vec2f, minerals: vec4f, normal: vec3f) -> vec4f {
    let rock = smoothstep(BARE_ROCK.x, BARE_ROCK.y, minerals.x);
    let scree = smoothstep(0.3, 0.65, minerals.y);
    let uphill = -normal.xz / (length(normal.xz) + 0.02);
    var cliff = 0.0;
    for (var i = 0; i < 3; i++) {
        cliff = max(cliff, smoothstep(0.6, 1.0, minerals_at(xz + FALL_METRES[i] * uphill).x) * (1.0 - 0.3 * f32(i)));
    }
    return vec4f(vec3f(1.0 - scree, scree, 0.0) * (1.0 - rock), cliff * (1.0 - rock)) + vec4f(0.0, 0.0, rock, 0.0);
}

// About 1 on average.
fn clumps_of(family: u32, xz: vec2f) -> f32 {
    let metres = min(CLUMP_LENGTHS * families.each[family].sizes.y, 40.0);
    let pattern = patch_pattern(xz, 1.0 / metres, families.each[family].seed);
    let clumping = families.each[family].clumping;
    return exp(1.6 * clumping * min(pattern, 2.0) - 1.1 * clumping * clumping);
}

fn then_turned(first: vec4f, second: vec4f) -> vec4f {
    return vec4f(second.w * first.xyz + first.w * second.xyz + cross(second.xyz, first.xyz), second.w * first.w - dot(second.xyz, first.xyz));
}

// The quaternion that turns by `heading` about y, and then takes y to `up`.
fn turn_of(heading: f32, up: vec3f) -> vec4f {
    return then_turned(vec4f(0.0, sin(0.5 * heading), 0.0, cos(0.5 * heading)), normalize(vec4f(up.z, 0.0, -up.x, 1.0 + up.y)));
}

struct Lie { middle: vec3f, turn: vec4f, thickness: f32, is_held: bool }

fn tilted(up: vec3f, tumble: f32, chance: vec2f) -> vec3f {
    let tilt = 2.0 * tumble * (chance - 0.5);
    return normalize(up + vec3f(tilt.x, 0.0, tilt.y));
}

fn loose_lie(family: u32, foot: vec3f, normal: vec3f, length: f32, thickness: f32, chance: vec4f) -> Lie {
    let up = tilted(normal, families.each[family].tumble, chance.xy);
    let sunk = families.each[family].sunk + 0.3 * (chance.w - 0.5);
    return Lie(foot + normal * (0.5 - sunk) * thickness * length, turn_of(TAU * chance.z, up), thickness, true);
}

// Its top is the top of a bed, so it makes one ledge with its neighbours, and it juts from the face.
fn bedded_lie(family: u32, foot: vec3f, normal: vec3f, tier: u32, length: f32, thickness: f32, chance: vec4f) -> Lie {
    let strata = bedrock_at(foot.xz);
    let dip = strata.dip;
    let rise = -normal.xz / normal.y - dip;
    let slope = min(sqrt(dot(rise, rise)), 6.0);
    let uphill = normalize(rise + 1e-6);
    let bed = cell_metres(tier) * exp2(round(log2(max(1.5 * slope, 0.5))));
    let level = foot.y - dot(dip, foot.xz);
    let to_top = (round(level / bed) * bed - level) * saturate(slope / 0.3);
    let xz = foot.xz + uphill * to_top / max(slope, 0.3);
    // It never stands far above the ground behind it, as it would at the top of a cliff.
    let behind = ground_height(xz + 0.3 * length * uphill) + (1.0 - families.each[family].sunk) * thickness * length;
    let top = min(ground_height(xz) + 0.4 * thickness * length, behind);
    let height = min(thickness * (1.0 + (1.6 - strata.bedding) * slope), TALLEST);
    let inward = length * (families.each[family].sunk - 0.6 + 0.25 * chance.w) * saturate(slope);
    let middle = vec3f(xz.x, top - 0.5 * height * length, xz.y) + vec3f(uphill.x, 0.0, uphill.y) * inward;
    let up = tilted(normalize(vec3f(-dip.x, 1.0, -dip.y)), families.each[family].tumble, chance.xy);
    // On a narrow rib, its ends would hang in the air.
    let aside = 0.35 * LEDGE_STRETCH * length * vec2f(uphill.y, -uphill.x);
    let back = middle.xz + 0.3 * length * uphill;
    let is_held = min(ground_height(back + aside), ground_height(back - aside)) > middle.y - 0.3 * height * length
        && ground_height(middle.xz - 0.3 * length * uphill) > top - height * length - HIGHEST_OVERHANG;
    // Only the hard beds stand out, and run on along the face.
    let hardness = to_unit(hash_cell(vec2i(i32(round((level + to_top) / bed)), 0), tier)) + 0.3 * (chance.x - 0.5);
    let stands_out = hardness > 0.5 * strata.bedding;
    return Lie(middle, turn_of(atan2(uphill.x, uphill.y) + 0.6 * (chance.z - 0.5), up), height, is_held && stands_out);
}

// Where a cell's stone lies and how long it is, if it has one.
struct StoneSeat { xz: vec2f, length: f32, seed: u32 }

fn seat_of(cell: vec2i, tier: u32) -> StoneSeat {
    let seed = hash_cell(cell, families.each[0].seed + tier);
    let chance = four_chances(seed);
    return StoneSeat((vec2f(cell) + chance.xy) * cell_metres(tier), SHORTEST_STONE * cell_metres(tier) * exp2(chance.z), seed);
}

// The texels that `stone_of` takes.
struct SownStone { place: vec4f, traits: vec4u }

fn sown_stone(cell: vec2i, tier: u32) -> SownStone {
    let seat = seat_of(cell, tier);
    let seed = seat.seed;
    let xz = seat.xz;
    let length = seat.length;

    let minerals = minerals_at(xz);
    let normal = solid_normal(xz);
    let site = site_under(xz);
    let footing = footing_at(xz, minerals, normal);
    let coarse = clamp(coarseness(minerals, normal), -1.5, 1.0);
    let above_snow = smooth_ramp(0.0, 0.1, 0.2 * length / SNOW_DEPTH + 0.5 - minerals.z);
    let is_clear = is_over_land(xz) && path_wear(xz).past_edge > min(0.5 * length - 0.1, 3.5);
    let open = above_snow * coats_leave(site).y * f32(is_clear);

    var luck = to_unit(hash(seed + 1u));
    var family = u32(MOST_FAMILIES);
    for (var index = families.tiers[tier].x; index < families.tiers[tier].y; index++) {
        let share = families.shares[index];
        let own = &families.each[share.family];
        let suits = suitability((*own).habitat, site, 0.0);
        let fits = f32(length >= (*own).sizes.x && length <= (*own).sizes.y);
        let sorted = exp2((*own).sorting * (share.rank + 0.5) * (coarse - 0.05));
        let odds = share.odds * fits * open * suits.x * suits.y * dot((*own).footing, footing) * sorted * clumps_of(share.family, xz);
        family = select(family, share.family, luck >= 0.0 && luck < odds);
        luck -= odds;
    }
    let is_there = family < u32(MOST_FAMILIES);
    family = select(0u, family, is_there);

    let own = &families.each[family];
    let form = four_chances(seed + 2u);
    let thickness = mix((*own).thickness.x, (*own).thickness.y, form.x);
    let foot = vec3f(xz.x, site.elevation, xz.y);
    var lie = loose_lie(family, foot, normal, length, thickness, four_chances(seed + 3u));
    if (*own).is_bedded > 0.0 {
        lie = bedded_lie(family, foot, normal, tier, length, thickness, four_chances(seed + 3u));
    }
    let name = vec2u(cell) & vec2u((1u << NAME_BITS) - 1u);
    return SownStone(vec4f(lie.middle, select(0.0, length, is_there && lie.is_held)), vec4u(
        pack2x16snorm(lie.turn.xy),
        pack2x16snorm(lie.turn.zw),
        pack4x8unorm(vec4f(sqrt(lie.thickness / TALLEST), mix(0.55, 0.95, form.y), (*own).roundness * mix(0.7, 1.1, form.z), (*own).is_bedded)),
        name.x | (name.y << NAME_BITS) | (tier << (2u * NAME_BITS)) | (family << 24u),
    ));
}

fn store_stone(slot: u32, sown: SownStone) {
    textureStore(new_stone_places, stone_texel(slot), sown.place);
    textureStore(new_stone_traits, stone_texel(slot), sown.traits);
}

fn cell_in_tile(tile: vec2i, place: u32) -> vec2i {
    return tile * i32(STONE_TILE) + vec2i(vec2u(place % STONE_TILE, place / STONE_TILE));
}

@uneven @compute @workgroup_size(64)
fn sow(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let count = tile_lengths[TO_SOW].w;
    let tile = listed_stone_tiles[min(stone_group(group), count - 1u)][TO_SOW];
    let sown = sown_stone(cell_in_tile(stone_tiles[tile].at, lane), tier_of_tile(tile));
    store_stone(64u * tile + lane, sown);
    if sown.place.w > 0.0 {
        atomicStore(&stone_tiles[tile].has_stones, 1u);
    }
}
