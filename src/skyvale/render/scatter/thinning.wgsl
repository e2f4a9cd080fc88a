// How much wider or narrower than its tree an impostor is drawn.
#import "render/frame/far_trees.wgsl"
#import "render/scatter/tree.wgsl"

const NARROWING = 0.12; // The share of the way over which far trees give out that one takes to go.

// What is left of a thinned stand grows wider, so the stand stays closed; the next to go narrow.
// Seen at a grazing angle, crowns stand so many deep that fewer do.
fn impostor_width(tree: Tree, pixels: f32) -> f32 {
    let kept = pixels / detail.thinning_pixels;
    let to_view = towards_view(middle(tree));
    let grazing = ramp(0.3, 0.05, dot(tree.ground, to_view)) * length(tree.ground) * screened(tree, to_view);
    let needed = kept * mix(1.0, 0.3, grazing);
    let thinned = max(smooth_ramp(0.3, 0.7, tree.crowding) / kept, 1.0) * ramp(1.0, 1.15, needed / tree.rank);
    return mix(1.0, thinned, ramp(AT_HAND.x, AT_HAND.y, distance(tree.foot, view.eye)));
}

// Where far trees give out, each narrows to nothing in its turn.
fn presence_of(tree: Tree, index: u32) -> f32 {
    let turn = (1.0 - NARROWING) * to_unit(hash(tree.seed + 2u));
    return select(1.0, ramp(turn, turn + NARROWING, drawn_tree_share(tree.foot.xz)), is_far_tree(index));
}
