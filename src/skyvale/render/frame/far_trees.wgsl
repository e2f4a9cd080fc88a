// What other features may ask about the trees that are made by tile, beyond `scene.trees`. These
// answers are for a scene without them; render/scatter/far_trees.wgsl has the real ones.

// The share of the trees at a place that are drawn. The ground stands in for the rest.
@default fn drawn_tree_share(xz: vec2f) -> f32 {
    return 1.0;
}

// These two take the instance of a tree's id.
@default fn is_far_tree(index: u32) -> bool {
    return false;
}

@default fn far_tree_id(index: u32) -> u32 {
    return 0u;
}
