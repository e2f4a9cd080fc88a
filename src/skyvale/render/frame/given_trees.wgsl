// The scene's `Trees` as they are stored, from `World.given_trees`. One of no height is not there.

struct TreeCount { trees: u32, first: u32 } // A run of those in the buffers.
struct GivenTree { foot: vec3f, height: f32, species: u32 }

var<uniform> given_count: TreeCount;
var<storage> tree_feet: array<f32>;
var<storage> tree_heights: array<f32>;
var<storage> tree_species: array<u32>; // A byte each.

// Past the end, the last.
fn given_index(number: u32) -> u32 {
    return given_count.first + min(number, given_count.trees - 1u);
}

fn given_tree(number: u32) -> GivenTree {
    let index = given_index(number);
    let foot = vec3f(tree_feet[3u * index], tree_feet[3u * index + 1u], tree_feet[3u * index + 2u]);
    return GivenTree(foot, tree_heights[index], (tree_species[index / 4u] >> (index % 4u * 8u)) & 255u);
}
