// How far each sample has moved since the last frame, in pixels of the finished picture.
#import "render/frame/pixels.wgsl"

var<uniform> earlier_view: View; // At the picture's size, like this:
var<uniform> picture_view: View;
var motions: texture_2d<f32>;
// In xy the whole motion. In zw, what is left of it without the camera's turning.
var sample_motions_out: texture_storage_2d<rgba16float, write>;
var sample_depths_out: texture_storage_2d<r32float, write>; // Negative for water.

// Where the earlier camera saw what is now `depth` along a ray, and has `moved` since.
fn motion_of(ray: vec3f, depth: f32, moved: vec3f) -> vec4f {
    let before = pixel_in(earlier_view, (view.position - earlier_view.position - moved) / depth + ray, 1e-6);
    let motion = vec4f(pixel_in(picture_view, ray, 1e-6), pixel_in(earlier_view, ray, 1e-6)) - before.xyxy;
    return clamp(motion, vec4f(-3e4), vec4f(3e4));
}

@compute @workgroup_size(8, 8)
fn move_sky(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2f(id.xy) < view.size) {
        textureStore(sample_motions_out, id.xy, motion_of(pixel_ray(vec2f(id.xy) + 0.5), FAR, vec3f(0.0)));
        textureStore(sample_depths_out, id.xy, vec4f(FAR));
    }
}

@compute @workgroup_size(8, 8)
fn move_samples(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2f(id.xy) < view.size) {
        let depth = textureLoad(depth_map, id.xy, 0).x;
        let is_water = depth < 0.9999 * solid_depth(id.xy);
        let moved = select(textureLoad(motions, id.xy, 0).xyz, vec3f(0.0), is_water | (depth >= FAR));
        textureStore(sample_motions_out, id.xy, motion_of(pixel_ray(vec2f(id.xy) + 0.5), depth, moved));
        textureStore(sample_depths_out, id.xy, vec4f(select(depth, -depth, is_water)));
    }
}
