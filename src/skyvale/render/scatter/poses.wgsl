// How listed trees lie in the world, for the host.
#import "render/scatter/tree.wgsl"

struct TreePose { x: vec3f, model: u32, y: vec3f, height: f32, z: vec3f, foot: vec3f }

var<storage> posed_trees: array<u32>;
var<storage, read_write> tree_poses: array<TreePose>;

@compute @workgroup_size(64)
fn write_poses(@builtin(global_invocation_id) thread: vec3u) {
    let slot = min(thread.x, arrayLength(&tree_poses) - 1u);
    let tree = load_tree(posed_trees[slot]);
    tree_poses[slot] = TreePose(
        to_world(tree, vec3f(1.0, 0.0, 0.0)), tree.model,
        to_world(tree, vec3f(0.0, 1.0, 0.0)), tree.height,
        to_world(tree, vec3f(0.0, 0.0, 1.0)), tree.foot,
    );
}
