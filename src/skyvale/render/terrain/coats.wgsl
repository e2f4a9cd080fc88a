// Keeps the meadow and the undergrowth off the layers that have a surface of their own.
#import "render/terrain/layers.wgsl"
#import "render/terrain/lookup.wgsl"

@hook fn uncoated_share(xz: vec2f, covers: vec4f) -> f32 {
    let position = vec3f(xz.x, ground_height(xz), xz.y);
    let scree = textureSampleLevel(ground_minerals, ground_sampler, cover_uv(cover_place(xz).at), 0.0).y;
    let site = site_at(position, ground_normal(xz).y, covers, scree);
    let fine = textureSampleLevel(mottle_tile, linear_repeat, fray_place(position) / FRAY_METRES, 0.0) - 0.5;
    var open = 1.0;
    for (var index = layers.tints; index < layers.all; index++) {
        open = mix(open, layers.each[index].grass, layer_share(layers.each[index], site, fray_of(fine), 0.0));
    }
    return open;
}
