// Lists the stones of the listed tiles by their size in the view.
#import "render/terrain/stones/tiles.wgsl"

override SMALL_PIXELS: f32 = 96.0;
override BAND_PIXELS: f32 = 1536.0;

// The first pixel's x and y, and the last one's, of all that may show a stone.
fn stone_pixels(stone: Stone) -> vec4f {
    let middle = project(stone.middle).xyw;
    let sides = mat3x3f(
        project_offset(stone.axes[0] * stone.half.x).xyw,
        project_offset(stone.axes[1] * stone.half.y).xyw,
        project_offset(stone.axes[2] * stone.half.z).xyw,
    );
    var low = vec2f(FAR);
    var high = vec2f(-FAR);
    var span = vec4f(); // The least and the most offset from the view's axis.
    var is_cut = false;
    for (var i = 0u; i < 8u; i++) {
        let corner = middle + sides * (2.0 * vec3f((vec3u(i) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) - 1.0);
        let is_ahead = corner.z > 1e-3;
        low = select(low, min(low, corner.xy / corner.z), is_ahead);
        high = select(high, max(high, corner.xy / corner.z), is_ahead);
        let aside = corner.xy - view.centre * corner.z;
        span = vec4f(min(span.xy, aside), max(span.zw, aside));
        is_cut |= !is_ahead;
    }
    // A box that passes the camera runs off the picture, on each side of the axis that it reaches.
    low = select(low, vec2f(-FAR), vec2(is_cut) & (span.xy < vec2f(0.0)));
    high = select(high, vec2f(FAR), vec2(is_cut) & (span.zw > vec2f(0.0)));
    return vec4f(clamp(ceil(low - 0.5), vec2f(0.0), view.size), clamp(floor(high - 0.5), vec2f(-1.0), view.size - 1.0));
}

@default fn is_behind_terrain(stone: Stone, box: vec4f) -> bool {
    return false;
}

fn stone_shows(stone: Stone, box: vec4f) -> bool {
    let is_seen = is_large_enough(2.0 * stone.half.x, stone.middle) && sphere_in_view(stone.middle, length(stone.half));
    return stone.half.x > 1e-4 && all(box.zw >= box.xy) && is_seen && !is_behind_terrain(stone, box) && !touches_mesh(stone);
}

fn list_stone(slot: u32, box: vec4f) {
    let sides = box.zw - box.xy + 1.0;
    let pixels = sides.x * sides.y;
    if pixels <= SMALL_PIXELS {
        let place = atomicAdd(&stone_lists[SMALL_STONES].length, 1u);
        small_stones[place] = slot;
        if place % (64u * STONE_GROUPS) == 0u {
            atomicMax(&stone_lists[SMALL_STONES].rows, place / (64u * STONE_GROUPS) + 1u);
        }
    } else {
        let bands = u32(min(ceil(pixels / BAND_PIXELS), sides.y));
        let first = min(atomicAdd(&stone_lists[LARGE_STONES].length, bands), arrayLength(&large_stones));
        let end = min(first + bands, arrayLength(&large_stones));
        atomicMax(&stone_lists[LARGE_STONES].rows, (end + STONE_GROUPS - 1u) / STONE_GROUPS);
        for (var place = first; place < end; place++) {
            large_stones[place] = vec2u(slot, (place - first) | (bands << 16u));
        }
    }
}

@uneven @compute @workgroup_size(64)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let count = tile_lengths[TO_CULL].w;
    let slot = 64u * listed_stone_tiles[min(stone_group(group), count - 1u)][TO_CULL] + lane;
    let stone = load_stone(slot);
    let box = stone_pixels(stone);
    if stone_group(group) < count && stone_shows(stone, box) {
        list_stone(slot, box);
    }
}
