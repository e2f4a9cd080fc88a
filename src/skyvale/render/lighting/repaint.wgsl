// Puts back what a stage has drawn beside the view's colour, which no kernel may both read and write.
#import "render/frame/pixels.wgsl"

var repainted: texture_2d<f32>;

@compute @workgroup_size(8, 8)
fn put_back(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2f(id.xy) < view.size) {
        textureStore(color_out, id.xy, textureLoad(repainted, id.xy, 0));
    }
}
