// The last passes: sharpening and dither for every pixel, and FXAA for those on edges.
//
// A GPU smooths an edge pixel where it meets it. A software driver would pay for that branch at
// every pixel, so there they are listed, and smoothed by a kernel of their own.

#import "render/post/fxaa.wgsl"

// Rows take turns at the lists, so that threads do not all queue at one counter.
const LISTS = 16u;
const COUNTER_SPACING = 32u;  // One cache line, in words.
const EDGES_PER_GROUP = 64u;

struct EdgeCounts {
    groups: array<atomic<u32>, 4>,  // The arguments of `smooth_edges`.
    lengths: array<atomic<u32>, LISTS * COUNTER_SPACING>,
}

struct CountedEdges {
    groups: vec4u,
    lengths: array<u32, LISTS * COUNTER_SPACING>,
}

var<storage, read_write> edge_counts: EdgeCounts;
var<storage, read> counted_edges: CountedEdges;
var<storage, read_write> edge_pixels: array<u32>;
var<storage, read_write> picture_bits: array<atomic<u32>>;
var smoothed_out: texture_storage_2d<rgba16float, write>;

override SMOOTH_IN_PLACE: bool = false;
override LIST_EDGES: bool = false;

// What sharpening adds. It comes from the picture before anti-aliasing: a smoothed centre among
// raw neighbours would be sharpened back into its stair. It fades out on edges, where it would ring.
fn sharpening(around: Cross) -> vec4f {
    let amount = output.sharpen * (1.0 - smoothstep(0.03, 0.12, contrast(around)));
    return amount * (around.centre - mean_side(around));
}

fn list_start(list: u32) -> u32 {
    return list * (arrayLength(&edge_pixels) / LISTS);
}

@compute @workgroup_size(16)
fn empty_lists(@builtin(local_invocation_index) list: u32) {
    atomicStore(&edge_counts.lengths[list * COUNTER_SPACING], 0u);
    if list < 3u {
        atomicStore(&edge_counts.groups[list], vec3u(0u, LISTS, 1u)[list]);
    }
}

// Bit k of `edges` stands for pixel k of the quad.
fn list_edges(quad: Quad, edges: u32) {
    let list = u32(quad.start.y) % LISTS;
    let count = countOneBits(edges);
    let first = atomicAdd(&edge_counts.lengths[list * COUNTER_SPACING], count);
    let groups = (vec2u(first, first + count) + EDGES_PER_GROUP - 1u) / EDGES_PER_GROUP;
    if groups.y > groups.x {
        atomicMax(&edge_counts.groups[0], groups.y);
    }
    var place = list_start(list) + first;
    for (var left = edges; left != 0u; left &= left - 1u) {
        let pixel = vec2u(pixel_in(quad, i32(firstTrailingBit(left))));
        edge_pixels[place] = pixel.x | (pixel.y << 16u);
        place++;
    }
}

// Listed pixels are left at zero, for `smooth_edges`.
fn finish_quad(quad: Quad) {
    var codes = vec4u();
    var edges = 0u;
    for (var k = 0; k < 4; k++) {
        let pixel = unclamped_pixel_in(quad, k);
        let around = cross_at(pixel);
        let later = LIST_EDGES & is_edge(around) & (pixel.y < output.size.y);
        var color = around.centre;
        if SMOOTH_IN_PLACE && is_edge(around) {
            color = antialiased(pixel, around);
        }
        let code = pixel_code(straight(color + sharpening(around)), pixel);
        codes = vec4u(codes.yzw, select(code, 0u, later));
        edges |= u32(later) << u32(k);
    }
    store_quad(quad, codes);
    if LIST_EDGES && quad.exists && edges != 0u {
        list_edges(quad, edges);
    }
}

@compute @workgroup_size(64, 2)
fn sharpen_to_bytes(@builtin(global_invocation_id) id: vec3u) {
    finish_quad(quad_of(id.xy));
}

// The same in narrow groups, which suit a GPU's texture cache.
@compute @workgroup_size(2, 32)
fn smooth_to_bytes(@builtin(global_invocation_id) id: vec3u) {
    finish_quad(quad_of(id.xy));
}

@compute @workgroup_size(64)
fn smooth_edges(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= counted_edges.lengths[id.y * COUNTER_SPACING] {
        return;
    }
    let listed = edge_pixels[list_start(id.y) + id.x];
    let pixel = vec2i(vec2u(listed & 0xffffu, listed >> 16u));
    let around = cross_at(pixel);
    let code = pixel_code(straight(antialiased(pixel, around) + sharpening(around)), pixel);
    let byte = u32(pixel.y * output.size.x + pixel.x) * select(3u, 4u, TRANSPARENT);
    let shift = 8u * (byte % 4u);
    atomicOr(&picture_bits[byte / 4u], code << shift);
    if !TRANSPARENT && shift > 8u {
        atomicOr(&picture_bits[byte / 4u + 1u], code >> (32u - shift));
    }
}

// FXAA alone, for a picture that is still to be enlarged.
@compute @workgroup_size(8, 8)
fn smooth_all(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(min(id.xy, textureDimensions(display) - 1u));
    let around = cross_at(pixel);
    let color = select(around.centre, antialiased(pixel, around), is_edge(around));
    textureStore(smoothed_out, pixel, display_texel(color));
}
