// The surface of each pixel that shows a tree.
#import "render/frame/season.wgsl"
#import "render/frame/shade.wgsl"
#import "render/frame/surface.wgsl"
#import "render/scatter/impostors.wgsl"
#import "render/scatter/part_look.wgsl"

// What the listed pixels may show.
override IMPOSTORS: bool = true;
override MODELS: bool = true;

var impostor_colors: texture_2d<f32>;
var impostor_forms: texture_2d<f32>;

fn impostor_look(tree: Tree, code: u32) -> Look {
    let fine = vec2u(code, code >> 10u) & vec2u(1023u);
    let uv = vec2f(fine) / 1023.0;
    let mip = (code >> 24u) & 7u;
    let tile = frame_tile(picture_row(tree.model | loss_bits(tree), fine), (code >> 20u) & 15u);
    let at = picture_uv(textureDimensions(impostor_colors), FRAME, tile, uv, mip);
    var look = decode_look(
        textureSampleLevel(impostor_colors, mip_sampler, at, f32(mip)),
        textureSampleLevel(impostor_forms, mip_sampler, at, f32(mip)),
    );
    look.normal.x *= select(1.0, -1.0, ((code >> 27u) & 1u) != 0u);
    look.normal = normalize(frame_axes(tree.axes[1], towards_view(middle(tree))) * look.normal + 1e-6);
    return look;
}

// These two are for summer; seasons.wgsl has the real ones.
@default fn look_in_season(summer: Look, tree: Tree, position: vec3f) -> Look {
    return summer;
}

@default fn snowed_tree(under: Surface, look: Look, card: Card, tree: Tree, position: vec3f, tiny: f32) -> Surface {
    return under;
}

// Each tree has its own shade, and so has each stand. `tiny` trees share theirs with a clump.
fn tint_of(tree: Tree, tiny: f32) -> vec3f {
    let clump = 2.6 * (value_noise(tree.foot.xz / 37.0, 8u) - 0.5);
    let chance = mix(unpack4x8snorm(hash(tree.seed + 1u)).xy, vec2f(clump), tiny);
    let stand = value_noise(tree.foot.xz / 170.0, 7u) - 0.5;
    let yellower = 0.09 * chance.y + 0.15 * stand;
    return (1.0 + 0.2 * chance.x + 0.4 * stand) * vec3f(1.0 + yellower, 1.0, 1.0 - 1.2 * yellower);
}

// How deep a point lies among the neighbours' crowns on the side of `direction`, 0 to 1.
fn depth_in_stand(tree: Tree, y: f32, direction: vec3f) -> f32 {
    let crowding = saturate(tree.crowding + dot(tree.denser, direction.xz));
    let canopy = max(tree.height, 0.5 * (tree.height + 26.0));
    return crowding * woods_shade(tree.foot.y) * saturate(1.0 - y * tree.height / canopy);
}

// 1 for low, thin leaves in the open, which light passes through as it does the grass round them.
fn grassiness(tree: Tree, look: Look) -> f32 {
    return look.transmission * ramp(3.0, 1.2, tree.height) * ramp(0.3, 0.1, tree.crowding);
}

// The share of the sun that passes the shoots and boughs that are too fine for a shadow map, and
// the neighbours too where no map reaches.
fn sunlight_in(tree: Tree, look: Look, y: f32, position: vec3f) -> f32 {
    let sun = lights.each[0].direction;
    let level = normalize(vec3f(sun.x, 1e-3, sun.z));
    let lit_depth = 0.12 + 0.85 * saturate(sun.y);
    let past_neighbours = exp(-square(depth_in_stand(tree, y, level) / lit_depth) * 1.5);
    let facing = smooth_ramp(-0.7, 0.6, dot(look.normal, sun));
    let past_boughs = saturate(look.openness * mix(0.4, 1.1, facing));
    let past_shoots = saturate(0.4 + look.openness);
    let mapped = cascade_share(position);
    let coarse = max(sqrt(ramp(30.0, 600.0, distance(position, view.eye))), 1.0 - mapped);
    let own = mix(mix(past_shoots, past_boughs, coarse), 1.0, 0.8 * grassiness(tree, look));
    return select(1.0, own, has_flag(tree.model, MODEL_LEAFY)) * mix(past_neighbours, 1.0, mapped);
}

@compute @workgroup_size(64)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let id = solid_id(pixel.at);
    let tree = load_tree(id.x);
    let depth = solid_depth(pixel.at);
    let position = pixel_position(pixel.at, depth);
    let to_view = -normalize(pixel_ray(vec2f(pixel.at) + 0.5));
    let is_impostor = !MODELS || (IMPOSTORS && (id.y & IMPOSTOR) != 0u);

    let index = select(id.y, 0u, is_impostor);
    let part = part_of(tree, index);
    let card = card_in_view(part, index, tree, load_sway(id.x), winds.now);
    var look = part_look(part, card, tree, position, to_view, depth / (view.focal * detail.samples));
    if is_impostor {
        look = impostor_look(tree, id.y);
    }
    look = look_in_season(look, tree, position);

    // A crown a pixel or two wide is shaded more evenly, or it would sparkle as the view moves.
    let tiny = 0.8 * ramp(32.0, 8.0, height_in_pixels(tree)) * f32(is_impostor);
    let y = mix(dot(position - tree.foot, tree.axes[1]) / tree.height, 0.64, tiny);
    look.normal = normalize(mix(look.normal, 0.45 * (to_view + tree.axes[1]), tiny));
    look.openness = mix(look.openness, 0.48, tiny);
    let leafy = saturate(3.0 * look.transmission);
    let tint = tint_of(tree, tiny);
    let shaded = smooth_ramp(0.0, 0.85, depth_in_stand(tree, y, look.normal));
    // Light that has come down through the crowns has lost some of its blue.
    let albedo = look.albedo * mix(vec3f(tint.g), tint, leafy) * vec3f(1.0, 1.0, 1.0 - 0.18 * shaded);
    let roughness = mix(0.85, 0.62 - 0.14 * look.transmission, leafy);
    var surface = plain_surface(albedo, look.normal, roughness, models.each[tree.model].label);
    // A crown's normal may face away where its leaves do not, and must not gleam there.
    let facing = saturate(0.3 + 3.0 * dot(look.normal, to_view));
    surface.specular = mix(0.3, 0.13 + 0.29 * look.transmission, leafy) * facing;
    surface.specular *= models.each[tree.model].gloss;
    surface.shading = SHADING_FOLIAGE;
    surface.transmission = albedo * look.transmission * vec3f(1.0, 1.0, 0.2);
    // Leaves that let light through also pass it on to the depths of the crown.
    surface.occlusion = mix(look.openness, 1.0, 0.05 * leafy + 0.09 * look.transmission + 0.4 * grassiness(tree, look)) * mix(1.0, 0.22, shaded);
    surface.sunlight = sunlight_in(tree, look, y, position);
    surface = snowed_tree(surface, look, card, tree, position, tiny);
    if FLOW {
        let now = sway_of(tree, winds.now);
        let before = sway_of(tree, winds.before);
        let is = card_in_view(part, index, tree, now, winds.now);
        let was = card_in_view(part, index, tree, before, winds.before);
        let uv = card_uv(is, position, to_view);
        let of_card = is.corner - was.corner + uv.x * (is.across - was.across) + uv.y * (is.along - was.along);
        let v = f32((id.y >> 10u) & 1023u) / 1023.0;
        let of_impostor = v * (impostor_bend(tree, now) - impostor_bend(tree, before));
        surface.motion = select(of_card, of_impostor, is_impostor);
    }
    store_surface(pixel, surface);
}
