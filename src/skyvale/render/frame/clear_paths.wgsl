// Gives no height to the trees that stand on a path, so that nothing plants or draws them.
#import "render/frame/given_trees.wgsl"
#import "world/paths/index.wgsl"

var<storage> rooms: array<f32>; // What each species needs round its foot, for a height of 1.
var<storage, read_write> cleared_heights: array<f32>;

@compute @workgroup_size(64)
fn clear_paths(@builtin(global_invocation_id) thread: vec3u) {
    let index = thread.y * 65536u + thread.x;
    let tree = given_tree(index);
    if index < given_count.trees {
        cleared_heights[index] = select(tree.height, 0.0, is_in_the_way(tree.foot.xz, rooms[tree.species] * tree.height));
    }
}
