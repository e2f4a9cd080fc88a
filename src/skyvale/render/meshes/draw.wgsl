// A thread a triangle.
#import "render/common/splat.wgsl"
#import "render/meshes/cull.wgsl"

var<storage, read> drawn: array<vec4u>; // `DrawnClusters`, finished.

@compute @workgroup_size(64)
fn draw_meshes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = group.y * GROUPS_A_ROW + group.x;
    let count = drawn[0].w;
    let piece = drawn[1u + min(slot, count - 1u)];
    if slot < count && lane < piece.z {
        let instance = load_instance(piece.x);
        let face = mesh_faces[piece.y + lane];
        splat_triangle(
            project(load_vertex(face.x) * instance.rows),
            project(load_vertex(face.y) * instance.rows),
            project(load_vertex(face.z) * instance.rows),
            make_id(KIND_MESH, piece.x, piece.y + lane),
            vec4u(face, instance.mesh),
        );
    }
}
