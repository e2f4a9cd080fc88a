// Draws meshes of which some have an `alpha_cutoff`.
#import "render/meshes/draw.wgsl"

fn splat_fragment(given: Fragment) -> Fragment {
    var fragment = given;
    let image = load_image(given.data.w, 0u);
    let uv = load_uvs(given.data.xyz) * vec3f(1.0 - given.weights.x - given.weights.y, given.weights);
    if image.w > 0u && sample_image(image, uv, 0u).a < load_material(given.data.w).alpha_cutoff {
        fragment.nearness = 0.0;
    }
    return fragment;
}
