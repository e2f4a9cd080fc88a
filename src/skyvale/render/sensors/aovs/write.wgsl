// Ground truth, from the one sample at each pixel's centre.
#import "render/frame/far_trees.wgsl"
#import "render/frame/surface.wgsl"

var<uniform> earlier_view: View;
var stored_labels: texture_2d<u32>;
var motions: texture_2d<f32>;
var<storage, read_write> aov_floats: array<f32>;
var<storage, read_write> aov_words: array<u32>;

// only_sky.wgsl replaces these four for a view that shows only sky.
@default fn first_depth(pixel: vec2u) -> f32 {
    return textureLoad(depth_map, pixel, 0).x;
}

@default fn first_surface(pixel: vec2u) -> Surface {
    return load_surface(pixel);
}

@default fn first_id(pixel: vec2u) -> vec2u {
    return id_at(pixel_index(pixel));
}

@default fn first_label(pixel: vec2u) -> u32 {
    return select(LABEL_SKY, textureLoad(stored_labels, pixel, 0).x, first_depth(pixel) < FAR);
}

fn is_pixel(id: vec3u) -> bool {
    return all(vec2f(id.xy) < view.size);
}

@compute @workgroup_size(8, 8)
fn write_depth(@builtin(global_invocation_id) id: vec3u) {
    if is_pixel(id) {
        let depth = first_depth(id.xy);
        aov_words[pixel_index(id.xy)] = select(0x7f800000u, bitcast<u32>(depth), depth < FAR);
    }
}

@compute @workgroup_size(8, 8)
fn write_distance(@builtin(global_invocation_id) id: vec3u) {
    if is_pixel(id) {
        let depth = first_depth(id.xy);
        let metres = depth * length(pixel_ray(vec2f(id.xy) + 0.5));
        aov_words[pixel_index(id.xy)] = select(0x7f800000u, bitcast<u32>(metres), depth < FAR);
    }
}

@compute @workgroup_size(8, 8)
fn write_normal(@builtin(global_invocation_id) id: vec3u) {
    if is_pixel(id) {
        let normal = select(vec3f(0.0), first_surface(id.xy).normal, first_depth(id.xy) < FAR);
        for (var axis = 0u; axis < 3u; axis++) {
            aov_floats[3u * pixel_index(id.xy) + axis] = normal[axis];
        }
    }
}

// A thread packs four pixels, which run on across rows.
@compute @workgroup_size(8, 8)
fn write_labels(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2u(view.size);
    let word = id.y * size.x + id.x;
    var labels = 0u;
    for (var byte = 0u; byte < 4u; byte++) {
        let index = min(4u * word + byte, size.x * size.y - 1u);
        labels |= first_label(vec2u(index % size.x, index / size.x)) << (8u * byte);
    }
    if id.x < size.x && word < arrayLength(&aov_words) {
        aov_words[word] = labels;
    }
}

// Things that can be counted: meshes from 1, stones from 2^23, and trees, shrubs and boulders from 2^24.
@compute @workgroup_size(8, 8)
fn write_instances(@builtin(global_invocation_id) id: vec3u) {
    if is_pixel(id) {
        let word = first_id(id.xy).x;
        let kind = word >> ID_BITS;
        let planted = kind == KIND_TREE && (word & UNDERGROWTH_BIT) == 0u;
        let counted = (kind == KIND_MESH || kind == KIND_STONE || planted) && first_label(id.xy) != LABEL_WATER;
        let index = word & ID_MASK;
        let of_tree = select(index + (1u << 24u), far_tree_id(index), is_far_tree(index));
        let indexed = select(mesh_object(select(0u, index, kind == KIND_MESH)), of_tree, kind == KIND_TREE);
        let instance = select(indexed, (first_id(id.xy).y & ID_MASK) + (1u << 23u), kind == KIND_STONE);
        aov_words[pixel_index(id.xy)] = select(0u, instance, counted);
    }
}

fn first_motion(pixel: vec2u) -> vec3f {
    let moves = first_depth(pixel) < FAR && first_label(pixel) != LABEL_WATER;
    return select(vec3f(0.0), textureLoad(motions, pixel, 0).xyz, moves);
}

@compute @workgroup_size(8, 8)
fn write_motion(@builtin(global_invocation_id) id: vec3u) {
    if is_pixel(id) {
        let motion = first_motion(id.xy);
        for (var axis = 0u; axis < 3u; axis++) {
            aov_floats[3u * pixel_index(id.xy) + axis] = motion[axis];
        }
    }
}

@compute @workgroup_size(8, 8)
fn write_flow(@builtin(global_invocation_id) id: vec3u) {
    if is_pixel(id) {
        let depth = first_depth(id.xy);
        let here = vec2f(id.xy) + 0.5;
        let offset = (view.position - earlier_view.position - first_motion(id.xy)) / depth + pixel_ray(here);
        let there = pixel_in(earlier_view, offset, 1e-6);
        aov_floats[2u * pixel_index(id.xy)] = here.x - there.x;
        aov_floats[2u * pixel_index(id.xy) + 1u] = here.y - there.y;
    }
}
