// A model's parts as cards in the world. Wood is a card too: it turns about its axis to face the
// view, and its fragments are cut and raised to a cone.
#import "render/trees/atlas.wgsl"
#import "render/trees/tree.wgsl"

var<storage, read> parts: array<Part>;

const FOLIAGE_TILE = vec2f(256.0, 384.0);

struct Card {
    corner: vec3f,
    across: vec3f,
    along: vec3f,
    mip: u32,
}

fn kind_of(part: Part) -> u32 {
    return part.kind & 255u;
}

// The factor on the sides of the spray at `index`. The last fifth of those drawn are shrinking.
fn spray_scale(tree: Tree, pixels: f32, index: u32) -> f32 {
    let share = spray_share(tree, pixels);
    let model = &models.each[tree.model];
    let place = f32(index - (*model).first_spray) / (share * f32((*model).sprays + 1u));
    return sqrt(ramp(1.1, 0.9, place) / min(share, 1.0));
}

// `scale` enlarges a spray, and `pixels` is the tree's height in the view.
fn card_of(part: Part, tree: Tree, sway: Sway, wind: Wind, scale: f32, pixels: f32, to_view: vec3f) -> Card {
    // Boughs swing later and faster than the stem.
    let phase = part.phase + to_unit(tree.seed);
    let swing = wind_wave(wind, 0.55 + 0.4 * part.phase, 5.0 * phase);
    let nod = wind_wave(wind, 0.8 + 0.5 * part.phase, 7.0 * phase);
    let downwind = vec3f(wind.direction.x, 0.0, wind.direction.y);
    let give = (downwind * (0.6 + 0.45 * swing) + vec3f(0.0, 0.4 * nod, 0.0)) * sway.stir * tree.height;
    let flex = unpack2x16float(part.flex);
    let tip = part.base + part.along;
    let start = to_world(tree, part.base) + bend_at(tree, sway, part.base.y) + give * flex.x;
    let along = to_world(tree, tip) + bend_at(tree, sway, tip.y) + give * flex.y - start;
    let across = to_world(tree, part.across);
    let axis = normalize(along + 1e-9);

    let own = fract(part.base.x * 917.0);
    let flutter = 0.4 * unpack4x8unorm(part.tint).a * sway.stir * wind_wave(wind, 2.2 + 2.0 * own, 9.0 * own);
    let half = (across + flutter * cross(axis, across)) * inverseSqrt(1.0 + flutter * flutter) * scale;
    let spray = mat3x3f(start + along * 0.6 * (1.0 - scale) - half, 2.0 * half, along * scale);

    let radius = part.across.x * tree.height;
    let side = normalize(cross(axis, to_view) + 1e-6) * radius;
    let overlap = 0.25 * radius * axis; // It closes the wedge at a bend.
    let wood = mat3x3f(start - side - overlap, 2.0 * side, along + 2.0 * overlap);

    var sides = spray;
    if kind_of(part) == PART_WOOD {
        sides = wood;
    } else if kind_of(part) == PART_FACET {
        sides = mat3x3f(start, across, along);
    }
    let area = length(cross(spray[1], spray[2])) * square(pixels / tree.height);
    return Card(tree.foot + sides[0], sides[1], sides[2], picture_mip(FOLIAGE_TILE, 0.6 * area, own));
}

// The card of part `index` as the current view draws it.
fn card_in_view(part: Part, index: u32, tree: Tree, sway: Sway, wind: Wind) -> Card {
    let pixels = height_in_pixels(tree);
    let position = tree.foot + to_world(tree, part.base + 0.5 * part.along);
    let scale = spray_scale(tree, pixels, index);
    let seen = max(tree.height * detail_at(position, 0.0), 1e-3);
    return card_of(part, tree, sway, wind, scale, seen, towards_view(position));
}

// Where the ray through `position` crosses a card, 0 to 1 along each side.
fn card_uv(card: Card, position: vec3f, to_view: vec3f) -> vec2f {
    let offset = position - card.corner;
    let whole = dot(cross(card.across, card.along), to_view);
    let areas = vec2f(dot(cross(offset, card.along), to_view), dot(cross(card.across, offset), to_view));
    return saturate(areas / select(whole, 1e-20, abs(whole) < 1e-20));
}
