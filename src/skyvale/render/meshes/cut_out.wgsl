// Draws meshes of which some have an `alpha_cutoff`, or are see-through.
#import "render/meshes/draw.wgsl"
#import "render/meshes/images.wgsl"

override HAS_ALPHAS: bool = false; // Whether any mesh's colours do.
const ALPHA_SLACK = 0.999; // An alpha that equals the cutoff is kept, though half floats round it.

@default fn passes_sieve(fragment: Fragment, alpha: f32, uvs: mat3x2f, weights: vec3f) -> bool {
    return true;
}

// Alpha is read from the full-size image, so holes take the same share of a surface at any distance.
@hook fn raster_fragment(given: Fragment) -> Fragment {
    let weights = vec3f(1.0 - given.weights.x - given.weights.y, given.weights);
    let attributes = load_attributes(given.data.xyz, 1u);
    var alpha = 1.0;
    if HAS_ALPHAS {
        alpha = (attributes.vectors * weights).a;
    }
    if is_filled(SLOT_ALBEDO) {
        let image = load_image(given.data.w, SLOT_ALBEDO, given.data.xyz, attributes.uvs);
        alpha *= tap_mip(image, image.uvs * weights, image.nearest.x).a - LEAST_WEIGHT;
    }
    var fragment = given;
    if saturate(alpha) < ALPHA_SLACK * load_material(given.data.w).least_alpha || !passes_sieve(given, saturate(alpha), attributes.uvs, weights) {
        fragment.reversed_depth = 0.0;
    }
    return fragment;
}
