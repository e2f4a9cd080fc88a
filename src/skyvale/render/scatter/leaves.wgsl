// Leaves that come and go. A spray that has lost them is drawn as bare twigs, and so is the same
// share of an impostor, from a second picture.
#import "render/frame/year.wgsl"
#import "render/scatter/impostors.wgsl"
#import "render/scatter/parts.wgsl"

struct Leafages {
    each: array<Leafage, MOST_MODELS>,
    bare: array<vec4u, MOST_MODELS>, // Each model's tile of twigs, and 1 if the next tile is a falling leaf.
    first_bare_row: u32, // Of the impostors. The models that shed are the first.
}

var<uniform> leafages: Leafages;

const LOSS_STEPS = 31u; // An impostor's `picture` holds its loss from bit 19, and a seed from bit 10.
const FALLING_LEAVES = 90u; // The most that are in the air under one tree.
const THINNEST_BARE_PIXELS = 0.3; // A radius.
const FALL_SPEED = 1.1; // m/s.
const FALLING_LEAF_METRES = 0.17; // The side of its card.

// Each tree turns in its own time, and so does each stand.
fn year_of(tree: Tree) -> vec2f {
    let late = 0.15 * unpack4x8snorm(hash(tree.seed + 3u)).xy + 0.22 * (value_noise(tree.foot.xz / 90.0, 9u) - 0.5);
    return own_year(year_at(tree.foot.y), late, leafages.each[tree.model]);
}

@hook fn leaf_loss(tree: Tree) -> f32 {
    return leaves_lost(year_of(tree), leafages.each[tree.model]);
}

// Whether a spray's card is lent to one leaf on its way down.
fn is_falling(index: u32, tree: Tree) -> bool {
    let own = year_of(tree).y;
    let shedding = smooth_ramp(0.3, 0.55, own) * smooth_ramp(0.98, 0.8, own) * min(winds.now.speed / 4.0, 1.0);
    let count = f32(FALLING_LEAVES * leafages.bare[tree.model].y) * shedding * min(tree.height / 15.0, 1.0);
    return index - models.each[tree.model].first_spray < u32(count);
}

@hook fn in_leaf_or_bare(given: Part, index: u32, tree: Tree) -> Part {
    // Boughs lose theirs one after another, and the outer sprays first.
    let openness = unpack4x8snorm(given.light.y).w;
    let luck = to_unit(hash(select(index, index / 2u, is_skin(kind_of(given))) + tree.seed));
    let turn = select(0.5 * luck + 0.35 * fract(given.phase * 31.0 + to_unit(tree.seed)) + 0.15 * (1.0 - openness), luck, is_skin(kind_of(given)));
    let is_lost = turn < leaf_loss(tree) * 1.001;
    let is_spray = kind_of(given) < PART_SKIN;
    let falls = is_spray && is_falling(index, tree);
    var part = given;
    part.kind = select(given.kind, (given.kind & ~255u) | (leafages.bare[tree.model].x + u32(falls)), is_spray && (is_lost || falls));
    // Bare, a twig is seen against the sky, and must not break up into dots.
    let thinnest = THINNEST_BARE_PIXELS * ramp(0.5, 0.9, leaf_loss(tree)) / height_in_pixels(tree);
    part.across = select(given.across, max(given.across, vec3f(thinnest, 0.7 * thinnest, 0.0)), kind_of(given) == PART_WOOD);
    let is_leaf_alone = select(is_skin(kind_of(given)) && given.phase > 0.0, index % SPRAYS_A_TWIG != 0u && !falls, is_spray);
    part.along *= f32(!(is_lost && is_leaf_alone));
    return part;
}

// It drifts downwind, swings from side to side and spins, and then starts again from its spray.
@hook fn let_fall(card: Card, part: Part, index: u32, tree: Tree, wind: Wind) -> Card {
    let chance = unpack4x8unorm(hash(index + tree.seed + 5u));
    let start = to_world(tree, part.base);
    let done = fract(wind_turns(wind, FALL_SPEED / max(start.y, 1.0)) + chance.x);
    let spin = TAU * vec2f(wind_turns(wind, 0.5 + chance.y) + chance.z, wind_turns(wind, 0.3 + 0.4 * chance.w) + chance.y);
    let aside = wind.direction * (done * start.y * min(0.05 * wind.speed, 0.3)) + 0.35 * vec2f(cos(spin.y), sin(spin.y));
    let middle = tree.foot + start + vec3f(aside.x, -done * start.y, aside.y);
    let size = FALLING_LEAF_METRES * ramp(0.0, 0.03, done);
    let across = size * vec3f(cos(spin.y), 0.0, sin(spin.y));
    let along = size * vec3f(-sin(spin.y) * cos(spin.x), sin(spin.x), cos(spin.y) * cos(spin.x));
    let mip = picture_mip(FOLIAGE_TILE, 0.6 * square(size * detail_at(middle, 0.0)), 0.5);
    let bare = leafages.bare[tree.model];
    if bare.y != 0u && kind_of(part) == bare.x + 1u {
        return Card(middle - 0.5 * (across + along), across, along, mip);
    }
    let is_twig = kind_of(part) == bare.x && leafages.each[tree.model].sheds > 0.0;
    return Card(card.corner, card.across, card.along, card.mip - u32(is_twig && card.mip > 0u));
}

@hook fn loss_bits(tree: Tree) -> u32 {
    return (u32(leaf_loss(tree) * f32(LOSS_STEPS) + 0.5) << 19u) | ((tree.seed >> 26u) << 10u);
}

@hook fn picture_row(picture: u32, texel: vec2u) -> u32 {
    let loss = f32((picture >> 19u) & LOSS_STEPS) / f32(LOSS_STEPS);
    let seed = (picture >> 10u) & 63u;
    let boughs = to_unit(hash_cell(vec2i(texel + vec2u(texel.y & 64u, texel.x & 96u) / 2u) >> vec2u(7u, 6u), seed));
    let turn = 0.45 * boughs + 0.55 * to_unit(hash_cell(vec2i(texel >> vec2u(5u, 4u)), seed));
    return (picture & 255u) + select(0u, leafages.first_bare_row, turn < loss);
}
