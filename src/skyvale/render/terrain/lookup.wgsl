// The answers to frame/ground.wgsl, for a scene with terrain.
#import "render/frame/ground.wgsl"
#import "render/terrain/atlas.wgsl"
#import "render/terrain/shade_map.wgsl"

var ground_shade: texture_2d<u32>;

@hook fn ground_height(xz: vec2f) -> f32 {
    return atlas_height(atlas_place(xz).at);
}

@hook fn ground_normal(xz: vec2f) -> vec3f {
    let uv = cover_uv(cover_place(xz).at);
    return relief_normal(textureSampleLevel(ground_relief, ground_sampler, uv, 0.0));
}

// Rivers are narrower than the map of covers can show.
@default fn dry_share(xz: vec2f) -> f32 {
    return 1.0;
}

@hook fn terrain_openness(position: vec3f) -> f32 {
    return textureSampleLevel(ground_relief, ground_sampler, cover_uv(cover_place(position.xz).at), 0.0).z;
}

fn shade_at(texel: vec2u) -> vec2f {
    return unpack2x16float(textureLoad(ground_shade, texel.yx, 0).x);
}

@hook fn terrain_shadow(position: vec3f) -> f32 {
    let at = shade_texel(position.xz);
    let first = mix(shade_at(vec2u(at)), shade_at(vec2u(at) + vec2u(1u, 0u)), fract(at.x));
    let second = mix(shade_at(vec2u(at) + vec2u(0u, 1u)), shade_at(vec2u(at) + 1u), fract(at.x));
    let shade = mix(first, second, fract(at.y));
    let above = (position.y - shade_map.lowest) / shade_map.relief - shade.x;
    return smoothstep(-1.0, 1.0, above / shade.y);
}

const MARCH_PENUMBRA = 0.01; // Radians either way: wide enough to hide the steps.
const MARCH_LIFT = 0.5; // Metres, so that lit ground does not shade itself.

@hook fn marched_terrain_shadow(position: vec3f, towards: vec3f, steps: u32) -> f32 {
    // The ray is followed until it is over the highest summit, or past the land's farthest corner.
    let edges = ground.bounds[2];
    let farthest = length(max(position.xz - edges.xy, edges.zw - position.xz));
    let reach = clamp((ground.highest - position.y) / max(towards.y, 1e-6), 1.0, max(farthest, 1.0));
    var clearance = MARCH_PENUMBRA;
    for (var step = 1u; step <= steps; step++) {
        let share = f32(step) / f32(steps);
        let along = reach * share * share; // Near ground hides more of the sky, so it gets more steps.
        let spot = position + towards * along;
        let height = select(ground.lowest, ground_height(spot.xz), within_bounds(spot.xz, edges));
        clearance = min(clearance, (spot.y + MARCH_LIFT - height) / along);
    }
    return smoothstep(-MARCH_PENUMBRA, MARCH_PENUMBRA, clearance);
}

@hook fn height_in_relief(position: vec3f) -> f32 {
    return clamp(position.y, ground.lowest, ground.highest) - ground.lowest;
}
