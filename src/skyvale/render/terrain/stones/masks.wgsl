// A cache of which cells of a tile hold a stone, for views and rays that keep no windows.
#import "render/terrain/stones/sow.wgsl"

// A tile's entry may be taken by another at any time. It has a bit for each cell, and then two words
// of its key that are mixed with those bits, so an entry that is half written is no one's (Hyatt and
// Mann 2002).
var<storage, read_write> stone_masks: array<vec4u>;
var<workgroup> sown_mask: array<atomic<u32>, 2>;

struct TileMask { cells: vec2u, is_known: bool } // All cells, if it is not.

fn mask_slot(at: vec2i, tier: u32) -> u32 {
    return hash_cell(at, tier) & (arrayLength(&stone_masks) - 1u);
}

fn mask_entry(at: vec2i, tier: u32, cells: vec2u) -> vec4u {
    return vec4u(cells, bitcast<vec2u>(at) ^ vec2u(hash(tier + 1u)) ^ cells);
}

fn tile_mask(at: vec2i, tier: u32) -> TileMask {
    let entry = stone_masks[mask_slot(at, tier)];
    let is_known = all(entry == mask_entry(at, tier, entry.xy));
    return TileMask(select(vec2u(0xffffffffu), entry.xy, is_known), is_known);
}

// A whole workgroup of 64 calls it.
fn survey_tile(at: vec2i, tier: u32, lane: u32) -> vec2u {
    if lane < 2u {
        atomicStore(&sown_mask[lane], 0u);
    }
    workgroupBarrier();
    if sown_stone(cell_in_tile(at, lane), tier).place.w > 0.0 {
        atomicOr(&sown_mask[lane / 32u], 1u << (lane % 32u));
    }
    workgroupBarrier();
    let cells = vec2u(atomicLoad(&sown_mask[0]), atomicLoad(&sown_mask[1]));
    if lane == 0u {
        stone_masks[mask_slot(at, tier)] = mask_entry(at, tier, cells);
    }
    return cells;
}

fn first_cell(cells: vec2u) -> u32 {
    return select(firstTrailingBit(cells.x), 32u + firstTrailingBit(cells.y), cells.x == 0u);
}

fn later_cells(cells: vec2u) -> vec2u {
    return select(vec2u(cells.x & (cells.x - 1u), cells.y), vec2u(0u, cells.y & (cells.y - 1u)), cells.x == 0u);
}
