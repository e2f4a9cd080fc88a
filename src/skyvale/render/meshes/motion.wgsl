// How far meshes have moved: see motion.py.
#import "render/meshes/resolve.wgsl"

override DEFORMS: bool = false; // Whether any mesh's vertices have moved.

var mesh_motions: texture_2d<u32>; // For each instance, its three rows less its earlier ones.
var mesh_shifts: texture_2d<u32>; // For each vertex, its position less its earlier one.

fn motion_row(index: u32) -> vec4f { return bitcast<vec4f>(textureLoad(mesh_motions, texel_of(index), 0)); }
fn load_shift(vertex: u32) -> vec3f { return bitcast<vec3f>(textureLoad(mesh_shifts, texel_of(vertex), 0).xyz); }

@hook fn mesh_motion(instance: u32, rows: mat3x4f, face: vec3u, weights: vec3f, local: vec3f) -> vec3f {
    let change = mat3x4f(motion_row(3u * instance), motion_row(3u * instance + 1u), motion_row(3u * instance + 2u));
    var motion = vec4f(local, 1.0) * change;
    if DEFORMS {
        let shift = mat3x3f(load_shift(face.x), load_shift(face.y), load_shift(face.z)) * weights;
        motion += vec4f(shift, 0.0) * (rows - change);
    }
    return motion;
}
