// Bounds of clusters, and the list of those that a view can see.
#import "render/frame/view.wgsl"
#import "render/meshes/data.wgsl"

const GROUPS_A_ROW = 256u;

struct Cluster { centre: vec3f, radius: f32, first: u32, count: u32 }
struct DrawnClusters { across: atomic<u32>, down: atomic<u32>, deep: u32, count: atomic<u32>, each: array<vec4u> }

struct MeshView { needs: u32, shuns: u32 } // The flags that an instance must have to be drawn, and must not.

var<uniform> mesh_view: MeshView;
var<storage, read_write> clusters: array<Cluster>;
var<storage, read> pieces: array<vec2u>; // Each instance with each of its clusters.
var<storage, read> bounded: array<u32>; // The clusters whose vertices are new.
var<storage, read_write> drawn_out: DrawnClusters;

@compute @workgroup_size(64)
fn bound_clusters(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&bounded) {
        let cluster = &clusters[bounded[id.x]];
        var low = vec3f(1e30);
        var high = vec3f(-1e30);
        let first = (*cluster).first;
        let end = first + (*cluster).count;
        for (var triangle = first; triangle < end; triangle++) {
            let face = load_face(triangle);
            let a = load_vertex(face.x).xyz;
            let b = load_vertex(face.y).xyz;
            let c = load_vertex(face.z).xyz;
            low = min(min(low, a), min(b, c));
            high = max(max(high, a), max(b, c));
        }
        (*cluster).centre = 0.5 * (low + high);
        (*cluster).radius = 0.5 * distance(low, high);
    }
}

@default fn is_left_out(centre: vec3f, radius: f32) -> bool {
    return false;
}

@compute @workgroup_size(64)
fn cull_clusters(@builtin(global_invocation_id) id: vec3u) {
    if id.x < mesh_layout.pieces {
        let piece = pieces[id.x];
        let instance = load_instance(piece.x);
        let cluster = clusters[piece.y];
        let m = instance.rows;
        // The Frobenius norm bounds any stretch, shear included.
        let stretch = length(vec3f(length(m[0].xyz), length(m[1].xyz), length(m[2].xyz)));
        let wanted = (instance.flags & (mesh_view.needs | mesh_view.shuns)) == mesh_view.needs;
        let centre = vec4f(cluster.centre, 1.0) * m;
        if wanted && sphere_in_view(centre, cluster.radius * stretch) && !is_left_out(centre, cluster.radius * stretch) {
            let slot = atomicAdd(&drawn_out.count, 1u);
            drawn_out.each[slot] = vec4u(piece.x, cluster.first, cluster.count, 0u);
            // The dispatch grows with the list, which saves one to count it.
            if slot < GROUPS_A_ROW {
                atomicMax(&drawn_out.across, slot + 1u);
            }
            if slot % GROUPS_A_ROW == 0u {
                atomicMax(&drawn_out.down, slot / GROUPS_A_ROW + 1u);
            }
        }
    }
}

@compute @workgroup_size(1)
fn empty_list() {
    atomicStore(&drawn_out.across, 0u);
    atomicStore(&drawn_out.down, 0u);
    drawn_out.deep = 1u;
    atomicStore(&drawn_out.count, 0u);
}
