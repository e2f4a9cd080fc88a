// Where a terrain gathers snow and keeps it: in hollows, in the lee, and out of the sun (Winstral et al. 2002).
#import "render/frame/year.wgsl"
#import "render/terrain/layers.wgsl"

// What each adds to the shelter. A slope of 30° that faces the sun thaws as level ground 240 m lower.
const SHADE_SHELTER = 1.35;
const LEE_SHELTER = 0.5;
const HOLLOW_SHELTER = 0.7; // Of gullies,
const BASIN_SHELTER = 0.7; // and of valleys against ridges.
const PATCH_METRES = 230.0; // Across the tile that breaks its edge up.

@hook fn snow_ground(xz: vec2f, blur: f32) -> SnowGround {
    let place = cover_place(xz);
    let mip = log2(max(blur * place.samples_a_metre.x, 1.0));
    let finest = max(blur * f32(textureDimensions(mottle_tile).x) / PATCH_METRES, 1.0);
    return snow_ground_from(
        xz,
        textureSampleLevel(ground_relief, ground_sampler, cover_uv(place.at), mip),
        textureSampleLevel(ground_sands, ground_sampler, cover_uv(place.at), mip),
        textureSampleLevel(mottle_tile, linear_repeat, xz / PATCH_METRES, log2(finest)).x - 0.5,
    );
}

// From taps of the maps. OpenGL lets a kernel read a texture through one sampler only, so the
// ground's shading takes its own.
fn snow_ground_from(xz: vec2f, relief: vec4f, sands: vec4f, patches: f32) -> SnowGround {
    let shapes = 2.0 * sands.yz - 1.0;
    let normal = relief_normal(relief);
    let of_slope = LEE_SHELTER * season.windiness * dot(normal.xz, season.wind) - SHADE_SHELTER * season.sunny_side * normal.z;
    let shelter = of_slope + HOLLOW_SHELTER * shapes.y - BASIN_SHELTER * shapes.x + 1.6 * patches;
    let height = atlas_height(atlas_place(xz).at);
    let holds = smooth_ramp(0.42, 0.8, normal.y) * (1.0 - 0.6 * relief.w * woods_shade(height));
    return SnowGround(height, shelter, holds, relief.w);
}

// Snow thins towards water, and ends above the reach of the sea.
fn clear_of_water(ground: vec3f) -> f32 {
    let above = above_waters(ground);
    return smooth_ramp(-0.02, 0.9, min(min(above.x, above.y), above.z - 1.0));
}
