// A workgroup a cluster.
#import "render/frame/shapes.wgsl"
#import "render/meshes/cull.wgsl"

override ONE_SIDED: bool = false; // Whether any material is.

var<storage, read> drawn: array<vec4u>; // `DrawnClusters`, finished.

// `rows` are those of the instance at `index`, seen from the view.
fn draw_triangle(instance: Instance, index: u32, rows: mat3x4f, triangle: u32) {
    let axis = project(view.position);
    // Both sides cast shadows, so that no light leaks through a wall or roof that faces inwards.
    let culls = ONE_SIDED && has_flag(instance, INSTANCE_ONE_SIDED) && (mesh_view.needs & INSTANCE_SHADOWS) == 0u;
    let face = load_face(triangle);
    let a = load_vertex(face.x) * rows;
    let b = load_vertex(face.y) * rows;
    let c = load_vertex(face.z) * rows;
    if !culls || handedness(rows) * dot(a, triangle_normal(mat3x3f(a, b, c))) < 0.0 {
        raster_triangle(
            axis + project_offset(a),
            axis + project_offset(b),
            axis + project_offset(c),
            make_id(KIND_MESH, index, triangle + instance.face_shift),
            vec4u(face, instance.mesh),
        );
    }
}

fn draw_cluster(group: vec3u, lane: u32, lanes: u32) {
    let slot = group.y * GROUPS_A_ROW + group.x;
    let count = drawn[0].w;
    let piece = drawn[1u + min(slot, count - 1u)];
    let instance = load_instance(piece.x);
    let rows = seen_from(instance.rows, view.position);
    for (var triangle = piece.y + lane; triangle < piece.y + piece.z && slot < count; triangle += lanes) {
        draw_triangle(instance, piece.x, rows, triangle);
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
