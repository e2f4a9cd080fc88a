// Keeps the meadow and the undergrowth off the layers that have a surface of their own, and
// undergrowth within its habitat.
#import "render/frame/habitats.wgsl"
#import "render/terrain/layers.wgsl"
#import "render/terrain/lookup.wgsl"

fn site_under(xz: vec2f, covers: vec4f) -> Site {
    let uv = cover_uv(cover_place(xz).at);
    let scree = textureSampleLevel(ground_minerals, ground_sampler, uv, 0.0).y;
    let sand = textureSampleLevel(ground_sands, ground_sampler, uv, 0.0).x;
    return site_at(vec3f(xz.x, ground_height(xz), xz.y), ground_normal(xz), covers, scree, sand);
}

// The shares of the grass and of the stones that the coats leave.
fn coats_leave(site: Site) -> vec2f {
    let position = vec3f(site.xz.x, site.elevation, site.xz.y);
    let fine = textureSampleLevel(mottle_tile, linear_repeat, fray_place(position) / FRAY_METRES, 0.0) - 0.5;
    var open = vec2f(1.0);
    for (var index = TINTS; index < TINTS + COATS; index++) {
        let layer = layers.each[index];
        open = mix(open, vec2f(layer.grass, layer.stones), layer_share(layer, site, fray_of(fine), 0.0));
    }
    return open;
}

@hook fn uncoated_share(xz: vec2f, covers: vec4f) -> f32 {
    return coats_leave(site_under(xz, covers)).x;
}

@hook fn habitat_share(habitat: Habitat, xz: vec2f) -> f32 {
    let covers = textureSampleLevel(ground_covers, ground_sampler, cover_uv(cover_place(xz).at), 0.0);
    let suits = suitability(habitat, site_under(xz, covers), 0.0);
    return suits.x * suits.y * f32(is_over_land(xz));
}
