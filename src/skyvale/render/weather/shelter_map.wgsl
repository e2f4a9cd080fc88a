// Maps of the highest things round the camera.
#import "gpu/library/math.wgsl"
#import "render/frame/shelter.wgsl"

struct ShelterMaps {
    // The x and z of the middle, texels a metre, and the first texel.
    near_roofs: vec4f,
    far_roofs: vec4f,
    crowns: vec4f,
    side: f32, // Texels.
    top: f32, // The height at which reversed depth is 1.
    range: f32, // Metres down to where it is 0.
}
var<uniform> shelter_maps: ShelterMaps;
var<storage, read> shelter_depths: array<f32>;

// Metres by which four texels lie over a place, and their weights, which fade out at the map's rim.
struct Overhead { heights: vec4f, weights: vec4f }

fn shelter_reach(map: vec4f, position: vec3f) -> f32 {
    let off = abs(position.xz - map.xy) * map.z / (0.5 * shelter_maps.side);
    return ramp(0.98, 0.85, max(off.x, off.y));
}

fn overhead_in(map: vec4f, position: vec3f) -> Overhead {
    let side = u32(shelter_maps.side);
    let texel = clamp((position.xz - map.xy) * map.z + 0.5 * shelter_maps.side - 0.5, vec2f(0.0), vec2f(shelter_maps.side - 2.0));
    let at = u32(map.w) + u32(texel.y) * side + u32(texel.x);
    let found = vec4f(shelter_depths[at], shelter_depths[at + 1u], shelter_depths[at + side], shelter_depths[at + side + 1u]);
    let heights = shelter_maps.top - (1.0 - found) * shelter_maps.range - position.y;
    let t = fract(texel);
    let weights = vec2f(1.0 - t.x, t.x).xyxy * vec2f(1.0 - t.y, t.y).xxyy;
    return Overhead(select(vec4f(-FAR), heights, found > vec4f(0.0)), weights * shelter_reach(map, position));
}
