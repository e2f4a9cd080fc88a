// The ground's albedo from afar, without its grain.
#import "render/frame/season.wgsl"
#import "render/terrain/coats.wgsl"
#import "render/terrain/palette.wgsl"

const WATER_ALBEDO = vec3f(0.03, 0.045, 0.05);
const WEATHERED = 0.8; // Of the bedrock's albedo, with its stains and cracks.

@hook fn ground_albedo(xz: vec2f) -> vec3f {
    let site = site_under(xz);
    let uv = cover_uv(cover_place(xz).at);
    let minerals = textureSampleLevel(ground_minerals, ground_sampler, uv, 0.0);
    let rock = WEATHERED * bedrock_at(xz).color;
    let stony = smoothstep(0.35, 0.65, max(minerals.x, minerals.y));
    var albedo = mix(palette.mean, rock, stony);
    for (var index = TINTS; index < TINTS + COATS; index++) {
        let layer = layers.each[index];
        albedo = mix(albedo, mix(layer.color, rock, layer.bedrock), layer_share(layer, site, 0.0, FAR) * (1.0 - layer.is_soil * stony));
    }
    albedo = mix(albedo, palette.snow, smoothstep(0.4, 0.6, minerals.z));
    albedo = mix(albedo, snow_albedo(), snow_cover(xz));
    let crowns = textureSampleLevel(ground_relief, ground_sampler, uv, 0.0).w * woods_shade(site.elevation);
    albedo = mix(albedo, palette.far_forest, crowns);
    return mix(WATER_ALBEDO, albedo, smoothstep(-0.5, 0.0, site.above_water));
}
