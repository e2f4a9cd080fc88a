// A workgroup a cluster.
#import "render/common/splat.wgsl"
#import "render/meshes/cull.wgsl"

var<storage, read> drawn: array<vec4u>; // `DrawnClusters`, finished.

fn draw_cluster(group: vec3u, lane: u32, lanes: u32) {
    let slot = group.y * GROUPS_A_ROW + group.x;
    let count = drawn[0].w;
    let piece = drawn[1u + min(slot, count - 1u)];
    let instance = load_instance(piece.x);
    for (var triangle = piece.y + lane; triangle < piece.y + piece.z && slot < count; triangle += lanes) {
        let face = load_face(triangle);
        splat_triangle(
            project(load_vertex(face.x) * instance.rows),
            project(load_vertex(face.y) * instance.rows),
            project(load_vertex(face.z) * instance.rows),
            make_id(KIND_MESH, piece.x, triangle),
            vec4u(face, instance.mesh),
        );
    }
}

@compute @workgroup_size(64)
fn draw_wide(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    draw_cluster(group, lane, 64u);
}

// A software driver pays for each thread's reading of the instance, so it gets few threads. With
// fewer still, their turns would come near its limit on loops.
@uneven @compute @workgroup_size(16)
fn draw_narrow(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    draw_cluster(group, lane, 16u);
}
