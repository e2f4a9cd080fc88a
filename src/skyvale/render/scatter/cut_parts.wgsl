// Rasterising the card of a part.
#import "render/frame/shapes.wgsl"
#import "render/scatter/parts.wgsl"

var foliage_masks: texture_2d<f32>;

// `corner`, `across` and `along` are the card's, projected.
fn raster_part(part: Part, card: Card, to_view: vec3f, corner: vec4f, across: vec4f, along: vec4f, id: vec2u) {
    let slant = length(cross(normalize(card.along + 1e-9), to_view));
    let bulge = 0.5 * length(card.across) / max(slant, 0.3);
    let cone = select(vec2f(1.0, 0.0), vec2f(part.across.y / part.across.x, bulge), kind_of(part) == PART_WOOD);
    let has_skin = is_skin(kind_of(part));
    let data = vec4u(kind_of(part), card.mip, select(bitcast<vec2u>(cone), vec2u(part.flex, layer_of(part)), has_skin));
    let is_card = u32(kind_of(part) != PART_FACET && !has_skin);
    rasterize(RasterShape(corner, corner + across, corner + along, data, id, is_card, 0u));
}

@default fn may_cover(fragment: Fragment) -> bool {
    return true;
}

@hook fn raster_fragment(given: Fragment) -> Fragment {
    let kind = given.data.x;
    let cone = bitcast<vec2f>(given.data.zw);
    let size = textureDimensions(foliage_masks);
    let uv = picture_uv(size, FOLIAGE_TILE, foliage_tile(kind), given.weights, given.data.y);
    let mask = textureSampleLevel(foliage_masks, mip_sampler, uv, f32(given.data.y)).r;
    let chord = square(mix(1.0, cone.x, given.weights.y)) - square(2.0 * given.weights.x - 1.0);
    let shows = select(kind == PART_FACET || chord > 0.0, mask > 0.5, kind < PART_WOOD);
    var fragment = given;
    fragment.reversed_depth = select(0.0, nearer_by(given.reversed_depth, cone.y * sqrt(max(chord, 0.0))), shows && may_cover(given));
    if is_skin(kind) {
        let covers = skin_texel(given.data.z, given.data.w, given.weights, given.data.y).a > 0.5;
        fragment.reversed_depth = select(0.0, given.reversed_depth, covers && may_cover(given));
    }
    return fragment;
}
