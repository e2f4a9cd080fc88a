// The answer to frame/water.wgsl's `shore_at`, for a terrain by a sea.
#import "render/terrain/atlas.wgsl"

struct Shores { to_map: array<vec4f, GROUND_LEVELS>, texel: vec2f }

var<uniform> shores: Shores;
var shore_map: texture_2d<f32>;

fn shore_tap(xz: vec2f) -> vec4f {
    let at = place_by(xz, shores.to_map[0], shores.to_map[1], shores.to_map[2]).at;
    let tap = textureSampleLevel(shore_map, ground_sampler, (at + 0.5) * shores.texel, 0.0);
    // Past the terrain's edge, it gives way to the open sea.
    let beyond = distance(xz, clamp(xz, ground.bounds[2].xy, ground.bounds[2].zw));
    return mix(tap, vec4f(SHORE_SECONDS, 1.0, SHORE_DEEPEST, 0.0), saturate(beyond / 150.0));
}

@hook fn shore_at(xz: vec2f) -> Shore {
    let tap = shore_tap(xz);
    return Shore(tap.x, tap.y, tap.z, tap.w);
}
