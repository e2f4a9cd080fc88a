// A tree's look through the year: the colour of its leaves, its blossom, and the snow on its boughs.
#import "render/scatter/leaves.wgsl"
#import "render/scatter/resolve.wgsl"

const BARE_OPENNESS = 0.8; // The share of the sky that is seen inside a crown without leaves.
const BLOOMING_SHARE = 0.45; // Of the plants of a species that has blossom.
const TWIG_SHEEN = vec3f(1.2, 1.12, 1.15); // A factor on their albedo.

@hook fn look_in_season(summer: Look, tree: Tree, position: vec3f) -> Look {
    let leafage = leafages.each[tree.model];
    if leafage.summer_luminance == 0.0 {
        return summer;
    }
    let year = year_of(tree);
    let pixels = pixels_per_metre(position);
    let within = (position - tree.foot) / sqrt(max(tree.height, 0.1)) + 50.0 * to_unit(tree.seed);
    let boughs = (clumps_at(2.2 * within) - 0.5) * ramp(0.3, 1.0, pixels);
    let leaves = (clumps_at(50.0 * within) - 0.5) * ramp(8.0, 25.0, pixels);
    // Leaves in the light turn first, and each bough in its own time.
    let early = 0.3 * boughs + 0.25 * leaves + 0.16 * (summer.openness - 0.5);
    let own = vec2f(year.x, year.y + 4.0 * year.y * (1.0 - year.y) * early);
    var color = leaf_color(summer.albedo, own, 1.3 * to_unit(hash(tree.seed + 4u)) - 0.15 + 0.6 * boughs, leafage);
    let blooming = smooth_ramp(0.4, 0.6, year.x) * smooth_ramp(0.95, 0.75, year.x) * f32(any(leafage.blossom_color > vec3f())) * f32(to_unit(hash(tree.seed + 6u)) < BLOOMING_SHARE);
    let blossom = blooming * mix(0.7, smooth_ramp(-0.05, 0.05, leaves), ramp(8.0, 25.0, pixels)) * smooth_ramp(-0.14, -0.06, boughs);
    color = mix(color, leafage.blossom_color, blossom);

    var look = summer;
    look.albedo = min(mix(summer.albedo, color, saturate(3.0 * summer.transmission)), vec3f(0.9));
    // A bright leaf has less light left to let through, and passes more on into the crown.
    let brighter = saturate(2.0 * (look.albedo.r - summer.albedo.r));
    look.transmission *= 1.0 - 0.3 * brighter;
    // Twigs that are finer than a pixel catch the light from every side.
    let twiggy = leaf_loss(tree) * (1.0 - saturate(3.0 * summer.transmission)) * ramp(30.0, 8.0, pixels);
    look.albedo = mix(look.albedo, min(TWIG_SHEEN * look.albedo, max(look.albedo, vec3f(0.2))), twiggy);
    look.transmission = max(look.transmission, 0.22 * twiggy);
    look.normal = normalize(look.normal + vec3f(0.0, 0.5 * twiggy, 0.0) + 1e-6);
    look.openness = mix(look.openness, max(look.openness, BARE_OPENNESS), max(leaf_loss(tree), 0.35 * brighter));
    return look;
}

// It lies in pads on what faces up and sees the sky, and as rime on bare twigs.
@hook fn snowed_tree(under: Surface, look: Look, card: Card, tree: Tree, position: vec3f, tiny: f32) -> Surface {
    if snow_load(tree.foot.y) == 0.0 {
        return under;
    }
    let load = snow_load(tree.foot.y) * unroofed(tree.foot);
    let pixels = pixels_per_metre(position);
    let within = position - tree.foot + 50.0 * to_unit(tree.seed);
    let pads = (clumps_at(within * vec3f(1.0, 2.6, 1.0)) - 0.5) * ramp(0.7, 2.5, pixels) + 0.25 * (clumps_at(7.0 * within) - 0.5) * ramp(5.0, 15.0, pixels);
    let is_solid = look.transmission == 0.0;
    let on_boughs = 0.65 * look.normal.y + 0.35 * look.openness + 1.1 * pads - 0.22 - 0.6 * leaf_loss(tree);
    // On a stone it follows the faces, and smooths over the grain.
    let face = normalize(cross(card.across, card.along) + 1e-12);
    let upright = mix(look.normal.y, face.y * sign(dot(face, look.normal)), 0.6 * f32(has_flag(tree.model, MODEL_LEVELS)));
    let lies = select(on_boughs, upright - 0.1 * f32(has_flag(tree.model, MODEL_LEVELS)) + 0.25 * pads - 0.1, is_solid) - mix(1.0, 0.25, sqrt(load));
    let soft = mix(0.45, 0.05, ramp(0.5, 5.0, pixels) * (1.0 - tiny));
    return capped(under, smooth_ramp(-soft, soft, lies) * ramp(0.0, 0.3, load) * mix(0.3, 1.0, ramp(0.3, 5.0, pixels)));
}
