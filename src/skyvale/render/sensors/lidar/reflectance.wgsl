// The share of a beam that a surface sends straight back, where a white wall that faces it gives 1.
#import "render/frame/surface.wgsl"

var<storage, read_write> reflectances: array<f32>;

const LEAF_INFRARED = 0.45; // Leaves are dark to the eye, and bright at 905 nm (Gates et al. 1965).
const WATER_GLINT = 200.0; // The power of the cosine: water answers only a beam that meets it squarely.

@compute @workgroup_size(8, 8)
fn write_reflectance(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = min(thread.xy, textureDimensions(depth_map) - 1u);
    look_along(pixel);
    let surface = load_surface(pixel);
    let facing = max(abs(dot(surface.normal, view.forward)), 1e-6);
    let is_green = surface.shading == SHADING_SWARD || any(surface.transmission > vec3f(0.0));
    let matte = select(surface.albedo.r * facing, LEAF_INFRARED * (0.5 + 0.5 * facing), is_green);
    let is_water = textureLoad(depth_map, pixel, 0).x < 0.999999 * solid_depth(pixel);
    reflectances[pixel_index(pixel)] = select(matte, pow(facing, WATER_GLINT), is_water);
}
