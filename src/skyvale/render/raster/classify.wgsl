// Turns the rasteriser's buffers into the depth map and the lists of pixels.
#import "gpu/library/noise.wgsl"
#import "render/frame/lists.wgsl"
#import "render/frame/water.wgsl"

override LISTS_IMPOSTORS: bool = false;

struct Counter { groups: array<u32, 3>, length: atomic<u32> }

var<storage, read_write> counters: array<Counter, LISTS>;
var<storage, read_write> blocks_out: array<u32>;
var depth_out: texture_storage_2d<r32float, write>;

// False if an earlier sample of the pixel has shaded the surface with this name.
@default fn is_new_surface(pixel: vec2u, name: u32) -> bool {
    return true;
}

// The place of one more block in a list.
@default fn take_slot(list: u32) -> u32 {
    return atomicAdd(&counters[list].length, 1u);
}

// A thread a block. The lists come in about the order of the groups, and a CPU fetches along rows.
@compute @workgroup_size(32, 2)
fn classify_rows(@builtin(global_invocation_id) block: vec3u) {
    list_block(block.xy, classify(block.xy));
}

// Which of the block's pixels are in each list: a byte a list.
fn classify(block: vec2u) -> vec3u {
    var masks = vec3u(0u);
    for (var place = 0u; place < 8u; place++) {
        let pixel = block * BLOCK + place_in_block(place);
        look_along(pixel);
        if all(vec2f(pixel) < view.size) {
            let id = id_at(pixel_index(pixel));
            let kind = id.x >> ID_BITS;
            let solid = select(solid_depth(pixel), FAR, kind == KIND_SKY);
            let water = covering_of(pixel, solid);
            textureStore(depth_out, pixel, vec4f(min(solid, water.depth)));

            let bed = kind != KIND_SKY && water.shows_bed;
            let is_impostor = LISTS_IMPOSTORS && kind == KIND_TREE && (id.y & IMPOSTOR) != 0u;
            let own = 1u << select(kind, LIST_IMPOSTOR, is_impostor);
            let in_air = own | select(1u << LIST_DRY, 0u, kind == KIND_SKY);
            let in_water = (1u << select(LIST_WATER, LIST_SEA, water.is_sea)) | select(0u, own | (1u << LIST_BED), bed);
            let name = select(hash(id.x + hash(id.y)), 1u, water.depth < solid);
            let lists = select(0u, select(in_air, in_water, water.is_wet), is_new_surface(pixel, name));
            // The product spreads four bits over the lowest bits of four bytes.
            let fours = (vec3u(lists) >> vec3u(0u, 4u, 8u)) & vec3u(15u);
            masks |= ((fours * 0x00204081u) & vec3u(0x01010101u)) << vec3u(place);
        }
    }
    return masks;
}

fn list_block(block: vec2u, pixels: vec3u) {
    var masks = pixels;
    while any(masks != vec3u(0u)) {
        let first = select(select(2u, 1u, masks.y != 0u), 0u, masks.x != 0u);
        let word = select(select(masks.z, masks.y, first == 1u), masks.x, first == 0u);
        let shift = firstTrailingBit(word) & 24u;
        let list = (shift >> 3u) + 4u * first;
        blocks_out[list_start(list) + take_slot(list)] = block.x | (block.y << 12u) | ((word >> shift) << 24u);
        masks = select(masks, vec3u(word & ~(255u << shift)), vec3u(0u, 1u, 2u) == vec3u(first));
    }
}

@compute @workgroup_size(11)
fn count_groups(@builtin(local_invocation_index) list: u32) {
    let groups = (atomicLoad(&counters[list].length) + 7u) / 8u;
    counters[list].groups = groups_in_rows(groups, GROUPS_A_ROW);
}
