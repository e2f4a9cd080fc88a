// Lets what lies behind show through the parts of plants that cover only some of their pixel.
// It is taken from the neighbouring pixels that are farther away. Far off, where many blades
// cross each pixel and chance decides which is sampled, all neighbours in the grass count.
#import "render/grass/plants.wgsl"
#import "render/grass/stroke.wgsl"

var lit: texture_2d<f32>;

@compute @workgroup_size(64)
fn blend(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let depth = textureLoad(depth_map, pixel.at, 0).x;
    let id = solid_id(pixel.at);
    let coverage = unpack_touch(id.y).coverage;
    let tissue = (id.x >> 24u) & (TISSUE_PETAL - 1u);
    let most = select(select(0.75, 0.3, is_blossom(tissue)), 0.0, tissue == TISSUE_SOIL);
    let crowding = most * smooth_ramp(34.0, 7.0, meadow.height * view.focal / depth);
    var behind = vec4f(0.0);
    var around = vec4f(0.0);
    var beside = 0.0;
    var found = 0.0;
    for (var side = 0; side < 4; side++) {
        let step = select(vec2i(2 * side - 1, 0), vec2i(0, 2 * side - 5), side > 1);
        let at = clamp(vec2i(pixel.at) + step, vec2i(0), vec2i(view.size) - 1);
        let farther = textureLoad(depth_map, at, 0).x / depth;
        let color = textureLoad(lit, at, 0);
        let weight = ramp(1.002, 1.008, farther);
        behind += weight * color;
        found += weight;
        let near_by = 0.25 * crowding * ramp(0.35, 0.2, abs(farther - 1.0));
        around += near_by * color;
        beside += near_by;
    }
    let open = 1.0 - pow(coverage + 1e-3, BLENDED_COVERAGE);
    let share = saturate(open) / max(found, 1.0);
    let blended = textureLoad(lit, pixel.at, 0) * (1.0 - share * found) + share * behind;
    if pixel.live {
        textureStore(color_out, pixel.at, blended * (1.0 - beside) + around);
    }
}

@compute @workgroup_size(64)
fn copy_back(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    if pixel.live {
        textureStore(color_out, pixel.at, textureLoad(lit, pixel.at, 0));
    }
}
