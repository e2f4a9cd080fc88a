// Lets what lies behind show through the parts of plants that cover only some of their pixel.
// It is taken from the neighbouring pixels that are farther away.
#import "render/common/pixels.wgsl"
#import "render/grass/stroke.wgsl"

var lit: texture_2d<f32>;

@compute @workgroup_size(64)
fn blend(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let depth = textureLoad(depth_map, pixel.at, 0).x;
    var behind = vec4f(0.0);
    var found = 0.0;
    for (var side = 0; side < 4; side++) {
        let step = select(vec2i(2 * side - 1, 0), vec2i(0, 2 * side - 5), side > 1);
        let at = clamp(vec2i(pixel.at) + step, vec2i(0), vec2i(view.size) - 1);
        let weight = ramp(1.002, 1.008, textureLoad(depth_map, at, 0).x / depth);
        behind += weight * textureLoad(lit, at, 0);
        found += weight;
    }
    let open = 1.0 - pow(unpack_touch(solid_id(pixel.at).y).coverage + 1e-3, BLENDED_COVERAGE);
    let share = saturate(open) / max(found, 1.0);
    if pixel.live {
        textureStore(color_out, pixel.at, textureLoad(lit, pixel.at, 0) * (1.0 - share * found) + share * behind);
    }
}

@compute @workgroup_size(64)
fn copy_back(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    if pixel.live {
        textureStore(color_out, pixel.at, textureLoad(lit, pixel.at, 0));
    }
}
