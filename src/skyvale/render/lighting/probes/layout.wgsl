// A probe is all that shows from one glossy object, as octahedral maps: its distances, and then its
// light in ever smaller and more blurred levels. Alpha is 0 where the sky shows.
#import "gpu/library/math.wgsl"

const MOST_PROBES = 4u;
const SMALLEST_PROBE = 4u; // Texels a side of the last level.

// `low` and `high` are the corners of the object's box.
struct Probe { position: vec3f, low: vec3f, high: vec3f }
struct Probes { each: array<Probe, MOST_PROBES>, count: u32, side: u32 }

var<uniform> probes: Probes;

fn probe_distances(probe: u32) -> u32 {
    return 3u * probe * probes.side * probes.side;
}

// A texel may lie past the map's edge, where the octahedron folds.
fn probe_texel(probe: u32, level: u32, texel: vec2i) -> u32 {
    let side = probes.side >> level;
    let first = probe_distances(probe) + (7u * probes.side * probes.side - 4u * side * side) / 3u;
    let last = i32(side) - 1;
    let within = clamp(texel, vec2i(0), vec2i(last));
    let folded = vec2u(select(within, last - within, (texel != within).yx));
    return first + folded.y * side + folded.x;
}

fn pack_light(light: vec4f) -> vec2u {
    return vec2u(pack2x16float(light.rg), pack2x16float(light.ba));
}

fn unpack_light(words: vec2u) -> vec4f {
    return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}
