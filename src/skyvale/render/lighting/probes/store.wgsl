// From the six faces of a probe to its maps.
#import "render/frame/cube.wgsl"
#import "render/frame/pixels.wgsl"
#import "render/lighting/probes/layout.wgsl"

struct ProbeFace { probe: u32, face: u32 }
struct ProbeLevel { level: u32 }

var<uniform> probe_face: ProbeFace;
var<uniform> probe_level: ProbeLevel;
var<storage, read_write> probe_texels_out: array<vec2u>;
var face_color: texture_2d<f32>;

// Where a direction shows only the sky: the share of that which is shadowed, and its distance.
@default fn unseen_ground(direction: vec3f) -> vec2f {
    return vec2f(0.0, FAR);
}

@compute @workgroup_size(8, 8)
fn store_face(@builtin(global_invocation_id) id: vec3u) {
    let direction = octahedron_to_direction(2.0 * (vec2f(id.xy) + 0.5) / f32(probes.side) - 1.0);
    let local = in_cube_face(probe_face.face, direction);
    if cube_face(direction) != probe_face.face {
        return;
    }
    let pixel = view.centre + vec2f(local.x, -local.y) * view.focal / local.z;
    let between = fract(pixel - 0.5);
    var light = vec4f(0.0);
    var nearest = FAR;
    for (var corner = 0u; corner < 4u; corner++) {
        let step = vec2f(vec2u(corner & 1u, corner >> 1u));
        let at = vec2u(clamp(pixel - 0.5 + step, vec2f(0.0), view.size - 1.0));
        let weights = 1.0 - abs(step - between);
        let depth = textureLoad(depth_map, at, 0).x;
        light += select(vec4f(0.0), weights.x * weights.y * vec4f(textureLoad(face_color, at, 0).rgb, 1.0), depth < FAR);
        nearest = min(nearest, depth);
    }
    let ground = unseen_ground(direction);
    light.a = mix(light.a, 1.0, ground.x);
    probe_texels_out[probe_distances(probe_face.probe) + id.y * probes.side + id.x].x = bitcast<u32>(min(nearest / local.z, ground.y));
    probe_texels_out[probe_texel(probe_face.probe, 0u, vec2i(id.xy))] = pack_light(light);
}

// z counts the probes.
@compute @workgroup_size(4, 4)
fn blur_level(@builtin(global_invocation_id) id: vec3u) {
    var light = vec4f(0.0);
    for (var tap = 0; tap < 16; tap++) {
        let step = vec2i(tap & 3, tap >> 2u);
        let weights = (2.0 - abs(vec2f(step) - 1.5)) / 4.0;
        light += weights.x * weights.y * unpack_light(probe_texels_out[probe_texel(id.z, probe_level.level - 1u, 2 * vec2i(id.xy) + step - 1)]);
    }
    probe_texels_out[probe_texel(id.z, probe_level.level, vec2i(id.xy))] = pack_light(light);
}
