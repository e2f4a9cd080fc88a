// Near trees and all solids: a workgroup a chunk, a thread a part. The id's part is its index.
#import "render/scatter/cut_parts.wgsl"
#import "render/scatter/lists.wgsl"

var<storage, read> chunks: array<vec2u>;

@uneven @compute @workgroup_size(64)
fn draw_parts(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = group_number(group);
    let chunk = chunks[min(slot, lengths.chunks.w - 1u)];
    let count = chunk.y >> 24u;
    let index = (chunk.y & 0xffffffu) + min(lane, count - 1u);
    let tree = load_tree(chunk.x);
    let part = part_of(tree, index);
    let card = card_in_view(part, index, tree, load_sway(chunk.x), winds.now);

    let share = impostor_share(tree, height_in_pixels(tree));
    let wiped = share > 0.0 && part.base.y + max(max(part.along.y, 0.0), part.across.y * f32(is_skin(kind_of(part)))) < share;
    let is_stem = kind_of(part) == PART_WOOD && part.across.x * stem_slenderness(tree) > 1.0;
    let drawn = f32(slot < lengths.chunks.w && lane < count && (is_stem || !wiped));
    raster_part(
        part, card, towards_view(card.corner + 0.5 * (card.across + card.along)),
        project(card.corner), drawn * project_offset(card.across), drawn * project_offset(card.along),
        make_id(KIND_TREE, chunk.x, index),
    );
}
