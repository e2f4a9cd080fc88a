// `shaded_pixel` for a kernel that runs over one list.
#import "render/frame/lists.wgsl"

struct PixelList { index: u32 }
struct PixelCounts { lists: array<vec4u, LISTS> } // Three indirect arguments and the length.

var<uniform> pixel_list: PixelList;
var<uniform> pixel_counts: PixelCounts;
var<storage, read> pixel_blocks: array<u32>;

@hook fn shaded_pixel(thread: vec3u) -> Pixel {
    look_along(vec2u(0u)); // For the view's size.
    let slot = (thread.x >> 3u) + thread.y * GROUPS_A_ROW * 8u;
    let count = pixel_counts.lists[pixel_list.index].w;
    let entry = pixel_blocks[list_start(pixel_list.index) + min(slot, count - 1u)];
    let live = slot < count && ((entry >> (24u + (thread.x & 7u))) & 1u) != 0u;
    // A spare thread shadows the block's first live one, so that it reads only valid ids.
    let place = place_in_block(select(firstTrailingBit(entry >> 24u), thread.x, live));
    let at = (vec2u(entry, entry >> 12u) & vec2u(4095u)) * BLOCK + place;
    look_along(at);
    return Pixel(at, live);
}
