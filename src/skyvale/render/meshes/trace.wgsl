// Rays against meshes: a hierarchy of the instances, which lies first, and one of each mesh's triangles.
#import "render/frame/hierarchy.wgsl"
#import "render/frame/trace.wgsl"
#import "render/meshes/draw.wgsl"

override FITS_INSTANCES: bool = false; // Or triangles.

var<storage> mesh_nodes: array<u32>; // Where each mesh's hierarchy lies.

@hook fn item_bounds(item: u32) -> Bounds {
    if FITS_INSTANCES {
        let instance = load_instance(item);
        let root = nodes_out[mesh_nodes[instance.mesh] + 1u];
        let centre = vec4f(0.5 * (root.low + root.high), 1.0) * instance.rows;
        let half = vec4f(0.5 * (root.high - root.low), 0.0) * mat3x4f(abs(instance.rows[0]), abs(instance.rows[1]), abs(instance.rows[2]));
        let rounding = 1e-6 * (abs(centre) + half);
        return Bounds(centre - half - rounding, centre + half + rounding, vec2f(0.0));
    }
    let face = load_face(item);
    let corners = mat3x3f(load_vertex(face.x).xyz, load_vertex(face.y).xyz, load_vertex(face.z).xyz);
    let low = min(min(corners[0], corners[1]), corners[2]);
    let high = max(max(corners[0], corners[1]), corners[2]);
    let overlap = TRACE_OVERLAP * distance(low, high);
    return Bounds(low - overlap, high + overlap, vec2f(0.0));
}

fn meet_instance(index: u32) {
    let instance = load_instance(index);
    let rows = seen_from(instance.rows, view.position);
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    let volume = dot(rows[0].xyz, cofactors[0]);
    let origin = cofactors * -vec3f(rows[0].w, rows[1].w, rows[2].w) / volume;
    var walk = walk_from(mesh_nodes[instance.mesh], origin, cofactors * view.forward / volume);
    walk.node = u32(volume != 0.0);
    loop {
        let triangle = next_item(&walk, met.distance);
        if triangle == LINK_MASK {
            break;
        }
        draw_triangle(instance, index, rows, triangle);
    }
}

@uneven @compute @workgroup_size(32)
fn trace_meshes(@builtin(global_invocation_id) thread: vec3u) {
    begin_trace(thread.xy);
    var walk = walk_from(0u, view.position, view.forward);
    loop {
        let instance = next_item(&walk, met.distance);
        if instance == LINK_MASK {
            break;
        }
        meet_instance(instance);
    }
    end_trace(thread.xy);
}
