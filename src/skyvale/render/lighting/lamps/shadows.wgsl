// The shadow maps of the lamps nearest to the camera: a cube of faces each, or one face for a beam.
#import "render/frame/cube.wgsl"
#import "render/lighting/lamps/table.wgsl"

const MOST_LAMP_MAPS = 8u;
const LAMP_MAP_RIM = 8.0; // Texels round each face that the next shows too, for the filter.
const NO_LAMP_MAP = 65535u;

// The axes are those of its first face.
struct LampMap { right: vec3f, first: u32, up: vec3f, focal: f32, back: vec3f, faces: u32 }
struct LampMaps { lamps: array<vec4u, 2>, each: array<LampMap, MOST_LAMP_MAPS>, count: u32, side: u32 }

var<uniform> lamp_maps: LampMaps;
var<storage, read> lamp_depths: array<f32>;

fn lamp_map_of(index: u32) -> u32 {
    let low = select(vec4u(NO_LAMP_MAP), vec4u(0u, 1u, 2u, 3u), lamp_maps.lamps[0] == vec4u(index));
    let both = select(low, vec4u(4u, 5u, 6u, 7u), lamp_maps.lamps[1] == vec4u(index));
    return min(min(both.x, both.y), min(both.z, both.w));
}

// `reversed_depth` is the bulb's radius over the depth.
struct LampPoint { texel: vec2f, reversed_depth: f32, first: u32, face: u32 }

fn in_lamp_face(map: LampMap, face: u32, v: vec3f) -> vec3f {
    return select(v * mat3x3f(map.right, map.up, -map.back), in_cube_face(face, v), map.faces > 1u);
}

fn to_lamp_map(map: LampMap, offset: vec3f, near: f32) -> LampPoint {
    let face = select(0u, cube_face(offset), map.faces > 1u);
    let local = in_lamp_face(map, face, offset);
    let depth = max(local.z, 1e-6);
    let texel = 0.5 * f32(lamp_maps.side) + vec2f(local.x, -local.y) * map.focal / depth;
    return LampPoint(texel, near / depth, map.first + face * lamp_maps.side * lamp_maps.side, face);
}

// The reversed depths of the four texels round a spot.
fn lamp_casters(point: LampPoint, offset: vec2f) -> vec4f {
    let side = lamp_maps.side;
    let cell = vec2u(clamp(point.texel + offset - 0.5, vec2f(0.0), vec2f(f32(side - 2u))));
    let at = point.first + cell.y * side + cell.x;
    return vec4f(lamp_depths[at], lamp_depths[at + 1u], lamp_depths[at + side], lamp_depths[at + side + 1u]);
}

// The share of those that are not past `limit`.
fn lamp_lit_share(point: LampPoint, offset: vec2f, limit: f32) -> f32 {
    let between = fract(point.texel + offset - 0.5);
    let lit = vec4f(lamp_casters(point, offset) <= vec4f(limit));
    let column = mix(lit.xy, lit.zw, between.y);
    return mix(column.x, column.y, between.x);
}

@hook fn lamp_shadow_in_air(index: u32, position: vec3f) -> f32 {
    let slot = lamp_map_of(index);
    if slot == NO_LAMP_MAP {
        return 1.0;
    }
    let point = to_lamp_map(lamp_maps.each[slot], position - lamps[index].position, lamps[index].radius);
    return lamp_lit_share(point, vec2f(0.0), point.reversed_depth);
}
