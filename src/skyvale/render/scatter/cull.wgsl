// Culling: blocks of neighbouring trees first, then their trees, into chunks of parts and impostors.
#import "gpu/library/stack.wgsl"
#import "render/scatter/lists.wgsl"
#import "render/scatter/thinning.wgsl"

struct List { across: u32, rows: atomic<u32>, layers: u32, length: atomic<u32> }
struct Length { blocks: vec4u }
struct Floors { blocks: u32, count: u32 } // Each view of a stack has its own undergrowth, in the first blocks.

var<storage, read_write> blocks: array<Block>;
var<storage, read> order: array<u32>;
var<storage, read_write> block_list: List;
var<storage, read_write> next_block_list: vec4u; // Views take turns with two, and empty the other.
var<storage, read_write> emptied_work: Lengths;
var<uniform> floors: Floors;
var<uniform> block_length: Length;
var<storage, read_write> seen_blocks: array<u32>;
var<storage, read_write> work_lists: array<List, 2>;
var<storage, read_write> chunks: array<vec2u>; // A tree; its first part and, from bit 24, their count.
var<storage, read_write> impostors: array<u32>;
var sways_out: texture_storage_2d<rgba16float, write>;

const FACET_PIXELS = 5.0;
const SOLID_LEVELS = 6.0;

// When trees are planted, and for the first blocks when undergrowth is sown.
@compute @workgroup_size(64)
fn bound_blocks(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= arrayLength(&blocks) {
        return;
    }
    var block = blocks[thread.x];
    var low = vec3f(1e15);
    var high = vec3f(-1e15);
    var largest = 0.0;
    for (var index = 0u; index < block.count; index++) {
        let tree = load_tree(order[thread.x * CHUNK + index]);
        low = min(low, middle(tree));
        high = max(high, middle(tree));
        largest = max(largest, tree.height * bounding_radius(tree.model));
        block.reach = max(block.reach, tree.height / tree.rank);
    }
    block.centre = 0.5 * (low + high);
    block.radius = distance(high, block.centre) + largest;
    blocks[thread.x] = block;
}

@compute @workgroup_size(64)
fn cull_blocks(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x == 0u {
        let empty = vec4u(GROUPS_ACROSS, 0u, 1u, 0u);
        block_list.across = GROUPS_ACROSS;
        block_list.layers = 1u;
        next_block_list = vec4u();
        emptied_work = Lengths(empty, empty);
    }
    let index = thread.x + floors.blocks * select(floors.count - 1u, stack_layer, thread.x < floors.blocks);
    if index >= arrayLength(&blocks) {
        return;
    }
    let block = blocks[index];
    let is_near = distance(block.centre, view.eye) - block.radius < AT_HAND.y;
    let shows = is_near || block.reach * detail_at(block.centre, block.radius) > detail.thinning_pixels;
    // With room for widened impostors, so that no tree is lost for the block that it is in.
    let widening = 2.0 * detail.thinning_pixels / detail_at(block.centre, -block.radius);
    if shows && block.count > 0u && block.reach > 2.0 * NOTHING && sphere_in_view(block.centre, block.radius + widening) {
        let slot = atomicAdd(&block_list.length, 1u);
        seen_blocks[slot] = index;
        atomicMax(&block_list.rows, slot / GROUPS_ACROSS + 1u);
    }
}

// The first and the count of the pieces of wood, or of the facets, that are drawn.
fn wood_range(model: u32, pixels: f32, wood_pixels: f32) -> vec2u {
    let first = models.each[model].first_wood;
    let step = clamp(log2(wood_pixels) - 2.0, 0.0, 14.99);
    let k = vec2u(u32(step), u32(step) + 1u);
    let counts = &models.each[model].wood_counts;
    let pieces = mix((*counts)[k.x >> 2u][k.x & 3u], (*counts)[k.y >> 2u][k.y & 3u], fract(step));
    let level = clamp(log2(pixels * models.each[model].radius / FACET_PIXELS) + 0.5, 1.0, SOLID_LEVELS - 1.0);
    let facets = 12u << (2u * u32(level));
    let coarser = facets / 3u - 4u; // The sum of the levels before it.
    return select(vec2u(first, u32(pieces)), vec2u(first + coarser, facets), has_flag(model, MODEL_LEVELS));
}

fn list_chunks(index: u32, wood: vec2u, sprays: vec2u) {
    let of_wood = (wood.y + CHUNK - 1u) / CHUNK;
    let count = of_wood + (sprays.y + CHUNK - 1u) / CHUNK;
    let first = min(atomicAdd(&work_lists[0].length, count), arrayLength(&chunks));
    let end = min(first + count, arrayLength(&chunks));
    atomicMax(&work_lists[0].rows, (end + GROUPS_ACROSS - 1u) / GROUPS_ACROSS);
    for (var chunk = 0u; first + chunk < end; chunk++) {
        let range = select(sprays, wood, chunk < of_wood);
        let done = CHUNK * select(chunk - of_wood, chunk, chunk < of_wood);
        chunks[first + chunk] = vec2u(index, (range.x + done) | (min(range.y - done, CHUNK) << 24u));
    }
}

@default fn is_hidden(tree: Tree, pixels: f32, width: f32) -> bool {
    return false;
}

@compute @workgroup_size(64)
fn cull_trees(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = group_number(group);
    let block = seen_blocks[min(slot, block_length.blocks.w - 1u)];
    let count = blocks[block].count;
    let index = order[block * CHUNK + min(lane, count - 1u)];
    let tree = load_tree(index);
    let pixels = height_in_pixels(tree);
    let width = impostor_width(tree, pixels) * presence_of(tree, index);
    let radius = tree.height * bounding_radius(tree.model) * max(0.5 * width, 1.0);
    let spare = slot >= block_length.blocks.w || lane >= count;
    if spare || width <= 0.0 || !sphere_in_view(middle(tree), radius) {
        return;
    }
    if is_hidden(tree, pixels, width) {
        return;
    }
    let sway = sway_of(tree, winds.now);
    textureStore(sways_out, tree_texel(index), vec4f(sway.bend, sway.stir, 0.0));
    let share = impostor_share(tree, pixels);
    if share > 0.0 {
        let place = min(atomicAdd(&work_lists[1].length, 1u), arrayLength(&impostors) - 1u);
        impostors[place] = index;
        if place % (CHUNK * GROUPS_ACROSS) == 0u {
            atomicMax(&work_lists[1].rows, place / (CHUNK * GROUPS_ACROSS) + 1u);
        }
    }
    let for_stems = THINNEST_PIXELS * stem_slenderness(tree);
    if share < 1.0 || for_stems > 0.0 {
        let model = &models.each[tree.model];
        let sprays = u32(f32((*model).sprays) * min(1.1 * spray_share(tree, pixels), 1.0));
        let wood = wood_range(tree.model, pixels, max(pixels * detail.wood * f32(share < 1.0), for_stems));
        list_chunks(index, wood, vec2u((*model).first_spray, sprays * u32(share < 1.0)));
    }
}
