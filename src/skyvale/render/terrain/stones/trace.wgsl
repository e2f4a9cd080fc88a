// Rays against the stones that a camera at their origin would show. A ray's stone takes its slot.
#import "render/frame/cell_walk.wgsl"
#import "render/terrain/stones/draw.wgsl"
#import "render/terrain/stones/sow.wgsl"

const LEDGE_REACH = 2.2; // In lengths: how far from its place in its cell a bedded stone may reach.

// The tier that is walked. Its stones reach `radius` lengths from their foot.
struct WalkedTier { index: u32, radius: f32, bedded_on: vec4f }

var<private> walked: WalkedTier;

@hook fn may_meet(cell: vec2i) -> bool {
    let seat = seat_of(cell, walked.index);
    let minerals = minerals_at(seat.xz);
    let may_be_bedded = dot(walked.bedded_on, vec4f(1.0, 1.0, f32(minerals.x > BARE_ROCK.x), 1.0)) > 0.0;
    let radius = select(walked.radius, LEDGE_REACH, may_be_bedded) * seat.length;
    return passes_within(vec3f(seat.xz.x, ground_height(seat.xz), seat.xz.y), radius);
}

@uneven @compute @workgroup_size(32)
fn trace_stones(@builtin(global_invocation_id) thread: vec3u) {
    begin_trace(thread.xy);
    let slot = ray_index(thread.xy);
    var nearest = SownStone();
    for (var tier = 0u; tier < STONE_TIERS; tier++) {
        var thickest = 0.0;
        var bedded_on = vec4f(0.0);
        for (var index = families.tiers[tier].x; index < families.tiers[tier].y; index++) {
            let own = &families.each[families.shares[index].family];
            thickest = max(thickest, (*own).thickness.y * (1.0 - (*own).is_bedded));
            bedded_on += (*own).footing * (*own).is_bedded;
        }
        walked = WalkedTier(tier, length(vec2f(0.6, thickest)), bedded_on);
        let longest = 2.0 * SHORTEST_STONE * cell_metres(tier);
        let widest = select(walked.radius, LEDGE_REACH, any(bedded_on > vec4f(0.0)));
        let has_stones = families.tiers[tier].y > families.tiers[tier].x;
        var walk = cell_walk(cell_metres(tier), walked.radius * longest, widest * longest, select(-FAR, tier_reach(tier), has_stones));
        while next_cell(&walk) {
            let sown = sown_stone(walk.cell, tier);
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
