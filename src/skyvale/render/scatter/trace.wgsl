// A ray against one plant, with all its parts. The boxes of its model's hierarchy sway with it.
#import "render/frame/hierarchy.wgsl"
#import "render/frame/trace.wgsl"
#import "render/scatter/cut_parts.wgsl"

var<storage> model_nodes: array<u32>; // Where each model's hierarchy lies.

// In the space of the model: how far the top bends, and the factors on a node's slack.
struct Swaying { bend: vec3f, slack: vec2f }

var<private> swaying: Swaying;

// Its slack is how far a stir of 1 moves it, and how far it reaches from where a spray grows.
@hook fn item_bounds(index: u32) -> Bounds {
    let part = parts[index];
    let tip = part.base + part.along;
    var low = min(part.base, tip);
    var high = max(part.base, tip);
    let flex = abs(unpack2x16float(part.flex));
    var slack = vec2f(max(flex.x, flex.y), 0.0);
    if kind_of(part) == PART_WOOD {
        low -= 1.3 * part.across.x;
        high += 1.3 * part.across.x;
    } else if kind_of(part) == PART_FACET || kind_of(part) == PART_SKIN {
        low = min(low, part.base + part.across);
        high = max(high, part.base + part.across);
        let out = max(abs(low.xz), abs(high.xz));
        slack.x = select(0.0, 0.1 * pow(dot(out, out) + 1e-9, 0.35), kind_of(part) == PART_SKIN);
    } else {
        low -= abs(part.across);
        high += abs(part.across);
        slack += vec2f(0.4 * unpack4x8unorm(part.tint).a * length(part.across), length(vec2f(0.6 * length(part.along), length(part.across))));
    }
    return Bounds(low, high, slack);
}

@hook fn moved_bounds(bounds: Bounds) -> Bounds {
    let foot = swaying.bend * (bounds.low.y * abs(bounds.low.y));
    let top = swaying.bend * (bounds.high.y * abs(bounds.high.y));
    let slack = dot(bounds.slack, swaying.slack);
    let is_empty = bounds.low.y > bounds.high.y;
    return Bounds(
        select(bounds.low + min(foot, top) - slack, bounds.low, is_empty),
        select(bounds.high + max(foot, top) + slack, bounds.high, is_empty),
        bounds.slack,
    );
}

fn to_model(tree: Tree, offset: vec3f) -> vec3f {
    return offset * tree.axes / (vec3f(tree.girth, 1.0, tree.girth) * tree.height);
}

// It sets `swaying`.
fn walk_in(tree: Tree, sway: Sway) -> Walk {
    let growth = inverseSqrt(min(spray_share(tree, height_in_pixels(tree)), 1.0)) - 1.0;
    swaying = Swaying(to_model(tree, bend_at(tree, sway, 1.0)), vec2f(1.1 * sway.stir * max(models.each[tree.model].give, 1.0) / min(tree.girth, 1.0), growth));
    return walk_from(model_nodes[tree.model], to_model(tree, view.position - tree.foot), to_model(tree, view.forward));
}

fn meet_tree(tree: Tree, index: u32) {
    let sway = sway_of(tree, winds.now);
    var walk = walk_in(tree, sway);
    loop {
        let item = next_item(&walk, met.distance);
        if item == LINK_MASK {
            break;
        }
        let part = part_of(tree, item);
        let card = card_in_view(part, item, tree, sway, winds.now);
        raster_part(
            part, card, towards_view(card.corner + 0.5 * (card.across + card.along)),
            project(card.corner), project_offset(card.across), project_offset(card.along),
            make_id(KIND_TREE, index, item),
        );
    }
}
