// Rays against the stones that a camera at their origin would show. A ray's stone takes its slot.
// Rays first ask for the masks of the tiles that they pass, and then try the cells that are set.
#import "render/frame/cell_walk.wgsl"
#import "render/terrain/stones/draw.wgsl"
#import "render/terrain/stones/masks.wgsl"

var<storage, read_write> wanted_tiles: array<vec4i>; // Its place and its tier.
var<storage, read_write> mask_claims: array<atomic<u32>>; // So that each is listed once.

const LEDGE_REACH = 2.2; // In lengths: how far from its place in its cell a bedded stone may reach.

// The tier that is walked. Its loose stones reach `radius` lengths from their foot, and all `widest`.
struct WalkedTier { index: u32, radius: f32, widest: f32, bedded_on: vec4f, mask: TileMask }

var<private> walked: WalkedTier;

@hook fn may_meet(cell: vec2i) -> bool {
    walked.mask = tile_mask(cell, walked.index);
    return any(walked.mask.cells != vec2u(0u));
}

// Its cells are the tier's tiles.
fn walk_tier(tier: u32) -> CellWalk {
    var thickest = 0.0;
    var bedded_on = vec4f(0.0);
    for (var index = families.tiers[tier].x; index < families.tiers[tier].y; index++) {
        let own = &families.each[families.shares[index].family];
        thickest = max(thickest, (*own).thickness.y * (1.0 - (*own).is_bedded));
        bedded_on += (*own).footing * (*own).is_bedded;
    }
    let radius = length(vec2f(0.6, thickest));
    let widest = select(radius, LEDGE_REACH, any(bedded_on > vec4f(0.0)));
    walked = WalkedTier(tier, radius, widest, bedded_on, TileMask());
    let longest = 2.0 * SHORTEST_STONE * cell_metres(tier);
    let reach = select(-FAR, tier_reach(tier), families.tiers[tier].y > families.tiers[tier].x);
    return cell_walk(f32(STONE_TILE) * cell_metres(tier), radius * longest, widest * longest, reach);
}

fn passes_seat(cell: vec2i) -> bool {
    let seat = seat_of(cell, walked.index);
    if !passes_over(seat.xz, walked.widest * seat.length) {
        return false;
    }
    let may_be_bedded = dot(walked.bedded_on, vec4f(1.0, 1.0, f32(minerals_at(seat.xz).x > BARE_ROCK.x), 1.0)) > 0.0;
    let radius = select(walked.radius, LEDGE_REACH, may_be_bedded) * seat.length;
    return passes_within(vec3f(seat.xz.x, ground_height(seat.xz), seat.xz.y), radius);
}

// False at the end. Otherwise `cell` is the next whose stone the ray may meet.
fn next_seat(walk: ptr<function, CellWalk>, cell: ptr<function, vec2i>) -> bool {
    var found = false;
    var goes_on = true;
    while goes_on && !found {
        if all(walked.mask.cells == vec2u(0u)) {
            goes_on = next_cell(walk);
        }
        *cell = cell_in_tile((*walk).cell, first_cell(walked.mask.cells));
        walked.mask.cells = later_cells(walked.mask.cells);
        found = goes_on && passes_seat(*cell);
    }
    return found;
}

@uneven @compute @workgroup_size(32)
fn want_tiles(@builtin(global_invocation_id) thread: vec3u) {
    begin_trace(thread.xy);
    for (var tier = 0u; tier < STONE_TIERS; tier++) {
        var walk = walk_tier(tier);
        while next_cell(&walk) {
            if !walked.mask.is_known && atomicExchange(&mask_claims[mask_slot(walk.cell, tier)], 1u) == 0u {
                let place = min(atomicAdd(&tile_lists[TO_SOW].length, 1u), arrayLength(&wanted_tiles) - 1u);
                wanted_tiles[place] = vec4i(walk.cell, i32(tier), 0);
                atomicMax(&tile_lists[TO_SOW].rows, place / STONE_GROUPS + 1u);
            }
        }
    }
}

@uneven @compute @workgroup_size(64)
fn survey_wanted(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let wanted = wanted_tiles[min(stone_group(group), tile_lengths[TO_SOW].w - 1u)];
    _ = survey_tile(wanted.xy, u32(wanted.z), lane);
}

@uneven @compute @workgroup_size(32)
fn trace_stones(@builtin(global_invocation_id) thread: vec3u) {
    begin_trace(thread.xy);
    let slot = ray_index(thread.xy);
    var nearest = SownStone();
    for (var tier = 0u; tier < STONE_TIERS; tier++) {
        var walk = walk_tier(tier);
        var cell: vec2i;
        while next_seat(&walk, &cell) {
            let sown = sown_stone(cell, tier);
            let stone = stone_of(sown.place, sown.traits);
            let before = met.distance;
            scan_stone(stone, slot, select(NO_PIXELS, vec4f(-0.5), stone.half.x > 1e-4 && !touches_mesh(stone)), 0u, 1u);
            if met.distance < before {
                nearest = sown;
            }
        }
    }
    if met.id.x != 0u {
        store_stone(slot, nearest);
    }
    end_trace(thread.xy);
}
