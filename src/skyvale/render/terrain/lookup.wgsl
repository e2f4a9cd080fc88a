// The answers to common/ground.wgsl, for a scene with terrain.
#import "render/common/ground.wgsl"
#import "render/terrain/atlas.wgsl"
#import "render/terrain/shade_map.wgsl"

var ground_shade: texture_2d<u32>;

fn ground_height(xz: vec2f) -> f32 {
    return atlas_height(atlas_place(xz).at);
}

fn ground_normal(xz: vec2f) -> vec3f {
    let uv = cover_uv(cover_place(xz).at);
    return relief_normal(textureSampleLevel(ground_relief, ground_sampler, uv, 0.0));
}

fn ground_cover(xz: vec2f) -> GroundCover {
    let cover = textureSampleLevel(ground_covers, ground_sampler, cover_uv(cover_place(xz).at), 0.0);
    return GroundCover(cover.x * f32(is_over_land(xz)), cover.y, cover.z, cover.w);
}

fn terrain_openness(position: vec3f) -> f32 {
    return textureSampleLevel(ground_relief, ground_sampler, cover_uv(cover_place(position.xz).at), 0.0).z;
}

fn shade_at(texel: vec2u) -> vec2f {
    return unpack2x16float(textureLoad(ground_shade, texel.yx, 0).x);
}

fn terrain_shadow(position: vec3f) -> f32 {
    let at = shade_texel(position.xz);
    let first = mix(shade_at(vec2u(at)), shade_at(vec2u(at) + vec2u(1u, 0u)), fract(at.x));
    let second = mix(shade_at(vec2u(at) + vec2u(0u, 1u)), shade_at(vec2u(at) + 1u), fract(at.x));
    let shade = mix(first, second, fract(at.y));
    let above = (position.y - shade_map.lowest) / shade_map.relief - shade.x;
    return smoothstep(-1.0, 1.0, above / shade.y);
}
