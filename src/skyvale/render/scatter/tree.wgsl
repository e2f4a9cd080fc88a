// One tree: where it stands, how it sways, and how finely a view draws it.
#import "gpu/library/noise.wgsl"
#import "render/frame/ids.wgsl"
#import "render/frame/view.wgsl"
#import "render/frame/wind.wgsl"
#import "render/scatter/types.wgsl"

struct Detail {
    samples: f32, // Along a pixel's side. All other pixels here are counted in samples.
    impostor_pixels: f32, // Plants whose span is less than this are impostors.
    spray_pixels: f32, // The least area of a spray: smaller ones are merged.
    wood: f32, // Below 1, twigs are left out sooner.
    thinning_pixels: f32, // A stand of trees lower than this is drawn with fewer, wider ones.
}

var<uniform> models: Models;
var<uniform> detail: Detail;
var places: texture_2d<f32>; // Foot and height.
var traits: texture_2d<u32>;
var sways: texture_2d<f32>; // Left by culling: a `Sway`.

const NOTHING = 1e-4; // A height that is never drawn.
const WIPE = 1.25; // The ratio of sizes over which an impostor gives way to the model.
// Metres from the eye. However small the picture, what is nearer than the first is never thinned,
// and what is nearer than the second keeps its stems: a small impostor has lost them.
const AT_HAND = vec2f(50.0, 70.0);
// Pixels. Near trees have at least the detail that the first focal length shows, and one whose crown
// is round the eye that of the second: with less, depth passes through their boughs.
const NEAR_FOCAL = 96.0;
const TOUCHING_FOCAL = 288.0;
const STEM_RADIUS = 0.04; // Metres.
const BRANCH_ANGLE = 0.008; // Radians. Thinner wood is kept too, if its radius spans this.

struct Tree {
    foot: vec3f,
    height: f32,
    axes: mat3x3f, // Unit.
    girth: f32,
    model: u32,
    seed: u32,
    crowding: f32, // 0 in the open, 1 in a closed stand.
    denser: vec2f, // What crowding gains a crown's width along x and z.
    ground: vec3f, // The normal of the terrain under it, or zero.
    rank: f32, // It is left out when lower than this share of `thinning_pixels`.
}

fn tree_texel(index: u32) -> vec2u {
    return vec2u(index % TREES_A_ROW, index % UNDERGROWTH_BIT / TREES_A_ROW);
}

// Its texels of `places` and `traits`.
struct TreeRecord { place: vec4f, traits: vec4u }

@default fn tree_record(index: u32) -> TreeRecord {
    return TreeRecord(textureLoad(places, tree_texel(index), 0), textureLoad(traits, tree_texel(index), 0));
}

fn load_tree(index: u32) -> Tree {
    return tree_of(tree_record(index));
}

fn tree_of(record: TreeRecord) -> Tree {
    let place = record.place;
    let words = record.traits;
    let lean = unpack4x8snorm(words.z);
    let stand = unpack4x8snorm(words.x);
    let site = unpack4x8snorm(words.y);
    let up = normalize(vec3f(lean.x, 1.0, lean.y));
    let x = normalize(cross(up, vec3f(lean.z, 0.0, lean.w)));
    return Tree(
        place.xyz, place.w, mat3x3f(x, up, cross(x, up)), 1.0 + 0.2 * stand.w,
        words.w & 255u, words.w * 0x9e3779b1u, stand.x, stand.yz, site.xyz, site.w,
    );
}

// The share of its leaves that it has lost. This is for summer; leaves.wgsl has the real one.
@default fn leaf_loss(tree: Tree) -> f32 {
    return 0.0;
}

fn has_flag(model: u32, flag: u32) -> bool {
    return (models.each[model].flags & flag) != 0u;
}

// The radius of a sphere about the middle that holds it in any wind, for a height of 1.
fn bounding_radius(model: u32) -> f32 {
    return 0.1 + length(vec2f(0.55, 1.2 * models.each[model].radius));
}

fn middle(tree: Tree) -> vec3f {
    return tree.foot + 0.5 * tree.height * tree.axes[1];
}

fn towards_view(position: vec3f) -> vec3f {
    return normalize(mix(view.position - position, -view.forward, view.orthographic) + 1e-6);
}

// Pixels to a metre. A shadow needs less detail than the camera sees.
fn detail_at(position: vec3f, nearer: f32) -> f32 {
    let to_eye = view.eye_focal / max(distance(position, view.eye) - nearer, 0.05);
    let to_view = view.focal / max(distance(position, view.position) - nearer, 0.05);
    let in_shadow = min(view.focal, 0.6 * detail.samples * to_eye);
    return select(detail.samples * to_view, in_shadow, view.orthographic > 0.0);
}

fn to_crown(tree: Tree) -> f32 {
    return max(distance(tree.foot, view.eye) - tree.height * models.each[tree.model].radius, 0.05);
}

// A small picture shows a near tree in the detail of a larger one, by this factor.
fn magnified(tree: Tree) -> f32 {
    let away = to_crown(tree);
    let least = max(NEAR_FOCAL * ramp(40.0, 24.0, away), TOUCHING_FOCAL * ramp(2.0, 0.0, away));
    return select(1.0, max(least / view.eye_focal, 1.0), view.orthographic == 0.0);
}

fn height_in_pixels(tree: Tree) -> f32 {
    return tree.height * detail_at(middle(tree), 0.0) * magnified(tree);
}

// The share of its detail that a tree needs: less, from under the canopy of a closed stand.
fn exposure_of(tree: Tree) -> f32 {
    let to_view = towards_view(middle(tree));
    let tall = ramp(8.0, 12.0, tree.height);
    return 1.0 - 0.3 * tall * screened(tree, to_view) * ramp(0.1, 0.0, to_view.y);
}

// The share of its height, from the foot up, that is drawn as an impostor.
fn impostor_share(tree: Tree, pixels: f32) -> f32 {
    // A broad crown's picture is coarse across, which does not show in its shadow.
    let breadth = select(3.2, 1.2, view.orthographic > 0.0) * models.each[tree.model].radius;
    let span = pixels * exposure_of(tree) * max(1.0, breadth) * (1.0 + 0.6 * leaf_loss(tree)); // Twigs need finer texels.
    let share = ramp(WIPE, 1.0, span / detail.impostor_pixels);
    return select(share, 0.0, has_flag(tree.model, MODEL_LEVELS));
}

// Its height over the radius of the thinnest wood that is drawn at any size of picture, or 0.
fn stem_slenderness(tree: Tree) -> f32 {
    let away = distance(tree.foot, view.eye);
    let is_kept = has_flag(tree.model, MODEL_STEMS) && view.orthographic == 0.0 && away < AT_HAND.y;
    return select(0.0, tree.height / min(STEM_RADIUS, BRANCH_ANGLE * to_crown(tree)), is_kept);
}

// The share of its sprays that are drawn, enlarged to the area of all (Cook et al. 2007). A tree
// smaller than its model has fewer, which keeps its leaves at their true size.
fn spray_share(tree: Tree, pixels: f32) -> f32 {
    let model = &models.each[tree.model];
    let true_size = max(square(tree.height / (*model).height), 0.35);
    let large_enough = (*model).spray_area * square(pixels * exposure_of(tree)) / detail.spray_pixels;
    return min(max(min(true_size, large_enough), 200.0 / f32((*model).sprays + 1u)), 1.1);
}

// 1 if the stand is closed between the tree and the view, and 0 on the edge that faces it.
fn screened(tree: Tree, to_view: vec3f) -> f32 {
    return ramp(0.5, 0.8, tree.crowding + min(1.5 * dot(tree.denser, to_view.xz), 0.0));
}

struct Sway {
    bend: vec2f, // The top's offset along x and z, in heights.
    stir: f32, // How hard the branches are shaken: about 1 in a breeze's gust.
}

// A stem follows the gust a moment late, and rings at its own rate, which falls with its height.
fn sway_of(tree: Tree, wind: Wind) -> Sway {
    let force = 3.0 * wind.speed / (wind.speed + 12.0);
    let push = force * gust_behind(wind, tree.foot.xz, 0.03);
    let hertz = (0.8 + 0.4 * to_unit(tree.seed)) * 1.5 * inverseSqrt(tree.height);
    let phase = to_unit(tree.seed << 8u);
    let downwind = push + 0.22 * force * wind_wave(wind, hertz, phase);
    let aside = 0.16 * force * wind_wave(wind, 0.83 * hertz, 3.0 * phase);
    let bend = downwind * wind.direction + aside * vec2f(-wind.direction.y, wind.direction.x);
    let suppleness = 0.014 + 0.05 / (1.0 + tree.height);
    return Sway(models.each[tree.model].give * suppleness * bend, 0.25 * force + 0.85 * push);
}

@default fn load_sway(index: u32) -> Sway {
    let texel = textureLoad(sways, tree_texel(index), 0);
    return Sway(texel.xy, texel.z);
}

// An offset in the model as an offset in the world.
fn to_world(tree: Tree, offset: vec3f) -> vec3f {
    return tree.axes * (offset * vec3f(tree.girth, 1.0, tree.girth) * tree.height);
}

// How far the stem's bend carries a point at a share `y` of the height.
fn bend_at(tree: Tree, sway: Sway, y: f32) -> vec3f {
    return vec3f(sway.bend.x, 0.0, sway.bend.y) * (tree.height * y * abs(y));
}
