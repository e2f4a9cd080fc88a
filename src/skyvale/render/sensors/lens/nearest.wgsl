// The nearest depth among a pixel's samples.

var sample_depth: texture_2d<f32>;
var earlier_depth: texture_2d<f32>;
var nearest_out: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn keep_nearest(@builtin(global_invocation_id) id: vec3u) {
    let pixel = min(id.xy, textureDimensions(nearest_out) - 1u);
    textureStore(nearest_out, pixel, min(textureLoad(sample_depth, pixel, 0), textureLoad(earlier_depth, pixel, 0)));
}
