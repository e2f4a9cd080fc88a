// Impostors: a picture of the plant on one card, with the depth and the look of every texel.
#import "render/scatter/atlas.wgsl"
#import "render/scatter/tree.wgsl"

const FRAME = vec2f(f32(FRAME_WIDTH), f32(FRAME_HEIGHT));

// Where a model's frame lies in the atlas.
fn frame_tile(model: u32, column: u32) -> vec2u {
    return vec2u(model / FRAME_ROWS * u32(FRAME_COLUMNS) + column, model % FRAME_ROWS);
}

// What a tree adds to its model's number, so that `picture_row` knows how bare it is.
@default fn loss_bits(tree: Tree) -> u32 {
    return 0u;
}

// The row of the atlas that shows a `texel`, of ten bits each way. leaves.wgsl has bare ones.
@default fn picture_row(picture: u32, texel: vec2u) -> u32 {
    return picture & 255u;
}

// Right, up and back of a view from `to_view`, about a stem that points `up`.
fn frame_axes(up: vec3f, to_view: vec3f) -> mat3x3f {
    let right = normalize(cross(up, to_view) + vec3f(1e-5, 0.0, 0.0));
    return mat3x3f(right, cross(to_view, right), to_view);
}

// The axes that a column of the atlas was drawn with, in the model.
fn baked_axes(column: u32) -> mat3x3f {
    let azimuth = f32(column % 3u) * PI / 3.0;
    let elevation = f32(column / 3u) * ELEVATION_STEP;
    let to_view = vec3f(sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation));
    return frame_axes(vec3f(0.0, 1.0, 0.0), to_view);
}

// How far a card comes towards the view from its lower edge to its upper, as the stem does.
fn card_slope(up: vec3f, to_view: vec3f) -> f32 {
    return dot(up, to_view);
}

// How far the wind shears the upper edge of a card, which stays flat where a stem would curve.
fn impostor_bend(tree: Tree, sway: Sway) -> vec3f {
    return 0.85 * bend_at(tree, sway, 1.0);
}
