// Orthographic maps of the meshes, along several axes through one centre.

const FAN_DEPTH = 8.0; // Radii before and behind the centre that a map holds.

// For each, a map's x and y, and the way to where reversed depth is greatest.
struct FanAxis { across: vec3f, down: vec3f, back: vec3f }

// From an offset in radii, to a texel and a reversed depth.
fn along_axis(axis: FanAxis, offset: vec3f, side: f32) -> vec3f {
    let local = offset * mat3x3f(axis.across, axis.down, axis.back);
    return vec3f(0.5 * side * (local.xy + 1.0), 0.5 + local.z * (0.5 / FAN_DEPTH));
}
