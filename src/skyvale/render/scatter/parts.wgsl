// A model's parts as cards in the world. Wood is a card too: it turns about its axis to face the
// view, and its fragments are cut and raised to a cone.
#import "render/scatter/atlas.wgsl"
#import "render/scatter/tree.wgsl"

var<storage, read> parts: array<Part>;

override SKINS: bool = false; // Whether any species is made of a user's meshes.

var skin_corners: texture_2d<u32>;
var skin_textures: texture_2d_array<f32>;
var linear_repeat: sampler;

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

fn layer_of(part: Part) -> u32 {
    return (part.kind >> 16u) & 255u;
}

fn is_skin(kind: u32) -> bool {
    return SKINS && kind == PART_SKIN;
}

fn foliage_tile(kind: u32) -> vec2u {
    return vec2u(kind % FOLIAGE_ACROSS, kind / FOLIAGE_ACROSS);
}

// The uv of a skin's first corner, and the steps to the other two.
fn skin_uvs(corners: u32) -> mat3x2f {
    let words = textureLoad(skin_corners, vec2u(corners % CORNERS_A_ROW, corners / CORNERS_A_ROW), 0);
    return mat3x2f(bitcast<vec2f>(words.xy), unpack2x16float(words.z), unpack2x16float(words.w));
}

// The root of the albedo, and a mask. `weights` are those of the part's `across` and `along`.
fn skin_texel(corners: u32, layer: u32, weights: vec2f, mip: u32) -> vec4f {
    let uv = skin_uvs(corners) * vec3f(1.0, weights.yx);
    return select(textureSampleLevel(skin_textures, linear_repeat, uv, layer, f32(mip)), vec4f(1.0), layer == NO_SKIN);
}

// Where the wind takes a corner of a skin. It follows from the corner alone, so no seam opens.
fn skin_corner(point: vec3f, tree: Tree, sway: Sway, wind: Wind) -> vec3f {
    let phase = 2.0 * point.x + 1.4 * point.z + 1.3 * point.y + to_unit(tree.seed);
    let give = bough_give(wind, 0.5, phase, 1.7 * phase) * sway.stir * models.each[tree.model].give;
    // As a grown bough gives: by the square of the way out, and less than in step with its length.
    let radius = models.each[tree.model].radius;
    let flex = 0.045 * pow(radius * tree.height, 0.7) * dot(point.xz, point.xz) / square(radius);
    return to_world(tree, point) + bend_at(tree, sway, point.y) + give * flex;
}

fn skin_card(part: Part, tree: Tree, sway: Sway, wind: Wind, pixels: f32) -> Card {
    let corner = skin_corner(part.base, tree, sway, wind);
    let uvs = skin_uvs(part.flex);
    let texels = abs(determinant(mat2x2f(uvs[1], uvs[2]))) * square(f32(textureDimensions(skin_textures).x));
    let level = 0.5 * log2(max(texels, 1e-9) / max(length(cross(part.across, part.along)) * square(pixels), 1e-9));
    return Card(
        tree.foot + corner,
        skin_corner(part.base + part.across, tree, sway, wind) - corner,
        skin_corner(part.base + part.along, tree, sway, wind) - corner,
        u32(clamp(level + 0.7, 0.0, f32(SKIN_MIPS - 1))),
    );
}

// The way that a bough is moved. Boughs swing later and faster than the stem, at a `pace` of 0 to 1.
fn bough_give(wind: Wind, pace: f32, swing_phase: f32, nod_phase: f32) -> vec3f {
    let swing = wind_wave(wind, 0.55 + 0.4 * pace, swing_phase);
    let nod = wind_wave(wind, 0.8 + 0.5 * pace, nod_phase);
    return vec3f(wind.direction.x, 0.0, wind.direction.y) * (0.6 + 0.45 * swing) + vec3f(0.0, 0.4 * nod, 0.0);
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
    if is_skin(kind_of(part)) {
        return skin_card(part, tree, sway, wind, pixels);
    }
    let phase = part.phase + to_unit(tree.seed);
    let give = bough_give(wind, part.phase, 5.0 * phase, 7.0 * phase) * sway.stir * tree.height;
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

// These two are for summer; leaves.wgsl has the real ones.
@default fn in_leaf_or_bare(given: Part, index: u32, tree: Tree) -> Part {
    return given;
}

@default fn let_fall(card: Card, part: Part, index: u32, tree: Tree, wind: Wind) -> Card {
    return card;
}

// Part `index` as a tree has it at this time of year.
fn part_of(tree: Tree, index: u32) -> Part {
    return in_leaf_or_bare(parts[index], index, tree);
}

// The card of part `index` as the current view draws it.
fn card_in_view(part: Part, index: u32, tree: Tree, sway: Sway, wind: Wind) -> Card {
    let pixels = height_in_pixels(tree);
    let position = tree.foot + to_world(tree, part.base + 0.5 * part.along);
    let scale = spray_scale(tree, pixels, index);
    let seen = max(tree.height * detail_at(position, 0.0) * magnified(tree), 1e-3);
    return let_fall(card_of(part, tree, sway, wind, scale, seen, towards_view(position)), part, index, tree, wind);
}

// Where the ray through `position` crosses a card, 0 to 1 along each side.
fn card_uv(card: Card, position: vec3f, to_view: vec3f) -> vec2f {
    let offset = position - card.corner;
    let whole = dot(cross(card.across, card.along), to_view);
    let areas = vec2f(dot(cross(offset, card.along), to_view), dot(cross(card.across, offset), to_view));
    return saturate(areas / select(whole, 1e-20, abs(whole) < 1e-20));
}
