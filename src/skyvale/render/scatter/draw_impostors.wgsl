// Far plants: a thread an impostor.
#import "render/frame/shapes.wgsl"
#import "render/scatter/impostors.wgsl"
#import "render/scatter/lists.wgsl"
#import "render/scatter/thinning.wgsl"

var<storage, read> impostors: array<u32>;
var impostor_masks: texture_2d<f32>;
var impostor_extents: texture_2d<f32>;

// The shares of a picture's width and height outside which nothing shows, from `bottom` up.
fn picture_extent(model: u32, elevation: u32, mip: u32, bottom: f32) -> vec2f {
    let step = min(u32(bottom * f32(FRAME_BOTTOMS)), u32(FRAME_BOTTOMS) - 1u);
    let column = (3u * mip + elevation) * u32(FRAME_BOTTOMS) + step;
    return textureLoad(impostor_extents, vec2u(column, model), 0).xy;
}

// The lower share of a distant tree that the crowns in front of it hide, and that is not drawn.
fn buried_share(tree: Tree, pixels: f32, to_view: vec3f) -> f32 {
    return 0.52 * screened(tree, to_view) * ramp(70.0, 25.0, pixels) * ramp(0.7, 0.3, to_view.y) * (1.0 - leaf_loss(tree));
}

@uneven @compute @workgroup_size(64)
fn draw_impostors(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = group_number(group) * CHUNK + lane;
    let count = min(lengths.impostors.w, arrayLength(&impostors));
    let index = impostors[min(slot, count - 1u)];
    let tree = load_tree(index);
    let sway = textureLoad(sways, tree_texel(index), 0);
    let pixels = height_in_pixels(tree);
    let dither = to_unit(tree.seed << 16u);
    let axes = frame_axes(tree.axes[1], towards_view(middle(tree)));
    let seen_from = axes[2] * tree.axes;

    // The level pictures are foreshortened; the others are stretched to this elevation's outline.
    let row = min(asin(saturate(seen_from.y)) / ELEVATION_STEP, 1.99);
    let nearest = u32(row + 0.35 + 0.3 * dither);
    let frames = &models.each[tree.model].frames;
    let level = (*frames)[0].xy * max(length(seen_from.xz), 0.3);
    let raised = mix((*frames)[u32(row)].xy, (*frames)[u32(row) + 1u].xy, fract(row));
    let outline = select(raised, level, nearest == 0u);
    let radius = models.each[tree.model].radius * tree.girth;
    let bend = impostor_bend(tree, Sway(sway.xy, sway.z));
    let rise = axes[1] * (outline.y - outline.x) + axes[2] * card_slope(tree.axes[1], axes[2]);

    let mip = picture_mip(FRAME, max(2.0 * radius, 0.6) * (outline.y - outline.x) * square(pixels) * (1.0 + 3.0 * leaf_loss(tree)), dither);
    let azimuth = atan2(seen_from.x, seen_from.z + 1e-9) * 3.0 / PI + 6.0;
    let buried = buried_share(tree, pixels, axes[2]);
    let extent = picture_extent(tree.model, nearest, mip, buried);
    let top = min(ramp(outline.x, outline.y, impostor_share(tree, pixels) * outline.y), extent.y);
    let bottom = min(buried, top);
    let half = axes[0] * (radius * tree.height * impostor_width(tree, pixels) * presence_of(tree, index) * extent.x);
    let corner = tree.foot + axes[1] * (outline.x * tree.height) - half;
    let span = pack2x16unorm(vec2f(bottom, top - bottom));
    let numbers = bitcast<vec2u>(vec2f(azimuth, (*frames)[nearest].z * tree.height));
    let picture = tree.model | loss_bits(tree) | (nearest << 8u) | (mip << 16u) | pack4x8unorm(vec4f(0.0, 0.0, 0.0, extent.x));
    let data = vec4u(picture, span, numbers);
    let drawn = f32(slot < count);
    let upwards = project_offset(rise * tree.height + bend);
    raster_card(
        project(corner) + bottom * upwards, drawn * project_offset(2.0 * half), drawn * (top - bottom) * upwards,
        make_id(KIND_TREE, index, IMPOSTOR | (mip << 24u)), data,
    );
}

// One picture gives way to the next along a line that climbs the tree, so that none pops.
@hook fn raster_fragment(given: Fragment) -> Fragment {
    let span = unpack2x16unorm(given.data.y);
    let numbers = bitcast<vec2f>(given.data.zw);
    let width = f32(given.data.x >> 24u) / 255.0;
    let weights = saturate(vec2f(0.5 - 0.5 * width + width * given.weights.x, span.x + span.y * given.weights.y));
    let sixth = u32(numbers.x + weights.y);
    let turn = sixth - select(0u, 6u, sixth >= 6u);
    let mirrored = turn >= 3u;
    let column = turn - select(0u, 3u, mirrored) + 3u * ((given.data.x >> 8u) & 3u);
    let uv = vec2f(select(weights.x, 1.0 - weights.x, mirrored), weights.y);
    let fine = vec2u(uv * 1023.0 + 0.5);
    let mip = (given.data.x >> 16u) & 7u;
    let at = picture_uv(textureDimensions(impostor_masks), FRAME, frame_tile(picture_row(given.data.x, fine), column), uv, mip);
    let texel = textureSampleLevel(impostor_masks, mip_sampler, at, f32(mip));

    var fragment = given;
    let reversed_depth = nearer_by(given.reversed_depth, (2.0 * texel.g - 1.0) * numbers.y);
    fragment.reversed_depth = select(0.0, reversed_depth, texel.r > 0.5);
    fragment.id.y |= fine.x | (fine.y << 10u) | (column << 20u) | (u32(mirrored) << 27u);
    return fragment;
}
