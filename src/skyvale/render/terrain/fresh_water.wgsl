// The answers to frame/water.wgsl, for a terrain with `water`. Its maps are laid out as the covers.
#import "render/terrain/lookup.wgsl"

const FASTEST_CURRENT = 4.0; // m/s.

var water_levels: texture_2d<f32>;
// Velocity, the root of the fall, and 1: all times whether there is water, which a tap divides out.
var water_currents: texture_2d<f32>;

@hook fn fresh_level(xz: vec2f) -> vec3f {
    let place = cover_place(xz);
    let cell = vec2i(place.at);
    let first = textureLoad(water_levels, cell, 0).x;
    let rise = vec2f(textureLoad(water_levels, cell + vec2i(1, 0), 0).x, textureLoad(water_levels, cell + vec2i(0, 1), 0).x) - first;
    let twist = textureLoad(water_levels, cell + 1, 0).x - first - rise.x - rise.y;
    let p = fract(place.at);
    let level = first + (dot(rise, p) + twist * p.x * p.y);
    return vec3f(select(-FAR, level, is_over_land(xz)), (rise + twist * p.yx) * place.samples_a_metre);
}

@hook fn dry_share(xz: vec2f) -> f32 {
    return ramp(0.0, 0.06, ground_height(xz) - fresh_level(xz).x);
}

@hook fn end_of_land(origin: vec3f, direction: vec3f) -> f32 {
    let forward = direction.xz > vec2f(0.0);
    let edges = select(ground.bounds[2].xy, ground.bounds[2].zw, forward);
    let reaches = (edges - origin.xz) * select(vec2f(-1.0), vec2f(1.0), forward) / max(abs(direction.xz), vec2f(1e-6));
    return 0.9999 * min(reaches.x, reaches.y); // Short of the edge, however that is rounded.
}

@hook fn current_at(xz: vec2f) -> Current {
    let tap = textureSampleLevel(water_currents, ground_sampler, cover_uv(cover_place(xz).at), 0.0);
    let wet = max(tap.w, 0.1);
    return Current((tap.xy * 255.0 - 128.0) * (FASTEST_CURRENT / 127.0) / wet, square(tap.z / wet));
}
