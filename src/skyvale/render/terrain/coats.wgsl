// Keeps the meadow and the undergrowth off the layers that have a surface of their own, and
// undergrowth within its habitat.
#import "render/frame/habitats.wgsl"
#import "render/terrain/lookup.wgsl"
#import "render/terrain/turf.wgsl"

fn covers_at(xz: vec2f) -> vec4f {
    return textureSampleLevel(ground_covers, ground_sampler, cover_uv(cover_place(xz).at), 0.0);
}

fn site_under(xz: vec2f) -> Site {
    let uv = cover_uv(cover_place(xz).at);
    let scree = textureSampleLevel(ground_minerals, ground_sampler, uv, 0.0).y;
    let sand = textureSampleLevel(ground_sands, ground_sampler, uv, 0.0).x;
    return site_at(vec3f(xz.x, ground_height(xz), xz.y), ground_normal(xz), covers_at(xz), scree, sand);
}

fn fine_under(site: Site) -> vec4f {
    let position = vec3f(site.xz.x, site.elevation, site.xz.y);
    return textureSampleLevel(mottle_tile, linear_repeat, fray_place(position) / FRAY_METRES, 0.0) - 0.5;
}

// The shares of the grass and of the stones that the coats leave, and the height of their ripples.
fn coats_leave(site: Site) -> vec3f {
    let fray = fray_of(fine_under(site));
    var open = vec3f(1.0, 1.0, 0.0);
    for (var index = TINTS; index < TINTS + COATS; index++) {
        let layer = layers.each[index];
        open = mix(open, vec3f(layer.grass, layer.stones, layer.ripples), layer_share(layer, site, fray, 0.0));
    }
    return open;
}

@hook fn ground_cover(xz: vec2f) -> GroundCover {
    let site = site_under(xz);
    let cover = broken_turf(site, covers_at(xz), fine_under(site), 0.0, 0.0).covers;
    return GroundCover(cover.x * f32(is_over_land(xz)) * dry_share(xz) * coats_leave(site).x, cover.y, cover.z, cover.w);
}

@hook fn habitat_share(habitat: Habitat, xz: vec2f) -> f32 {
    let suits = suitability(habitat, site_under(xz), 0.0);
    return suits.x * suits.y * f32(is_over_land(xz));
}
