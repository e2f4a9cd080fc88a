// Where a view shows water. These answers are for a view with none.
#import "gpu/library/math.wgsl"

// The depth at which a ray meets water, or FAR.
@default fn water_depth(ray: vec3f) -> f32 {
    return FAR;
}

// Whether a solid shows through the water in front of it.
@default fn bed_shows(ray: vec3f, water: f32, solid: f32) -> bool {
    return false;
}
