// Filling one level's cells from the frame.

#import "render/sensors/lens/optics.wgsl"

var cells_out: texture_storage_2d<rgba32uint, write>;

override LEVEL: i32 = 0;

fn belongs(blur: f32) -> bool {
    return (abs(blur) > SHARP) & (level_of(blur) == LEVEL);
}

fn pixel_of(cell: vec2i, k: i32) -> vec2i {
    return cell * cell_side(LEVEL) + vec2i(k % cell_side(LEVEL), k / cell_side(LEVEL));
}

// A cell takes only its nearest surface, so a sharp pixel never enters a blurred one's disc.
@compute @workgroup_size(8, 8)
fn sort_level(@builtin(global_invocation_id) id: vec3u) {
    let cell = min(vec2i(id.xy), level_size(LEVEL) - 1);
    let side = f32(cell_side(LEVEL));
    let count = cell_side(LEVEL) * cell_side(LEVEL);
    var nearest = 1e9;
    var farthest = -1e9;
    for (var k = 0; k < count; k++) {
        let blur = blur_at(min(pixel_of(cell, k), optics.size - 1));
        nearest = select(nearest, min(nearest, blur), belongs(blur));
        farthest = max(farthest, blur);
    }
    let occupied = nearest < 1e9;
    let key = select(farthest, nearest, occupied);

    var color = vec4f(0.0);
    var pixels = 0.0;
    var gaps = 0.0;
    var moments = vec4f(0.0);  // Place, blur and 1, each weighted by light.
    for (var k = 0; k < count; k++) {
        let pixel = min(pixel_of(cell, k), optics.size - 1);
        let blur = blur_at(pixel);
        let light = textureLoad(scene_light, pixel, 0);
        let alike = abs(blur - key) <= 0.5 + 0.5 * max(abs(blur), abs(key));
        if alike & (belongs(blur) == occupied) & is_finite_color(light) {
            let place = (vec2f(pixel_of(vec2i(0), k)) + 0.5) / side - 0.5;
            color += light;
            pixels += 1.0;
            moments += (max(luminance(light.rgb), 0.0) + 1e-6) * vec4f(place, blur, 1.0);
        } else {
            gaps += separation(key, blur, key);
        }
    }
    let mean = moments.xyz / max(moments.w, 1e-9);
    let cover = select(-pixels, pixels, occupied) / f32(count);
    let bits = packed_cell(Cell(color / max(pixels, 1.0), mean.z, cover, gaps / f32(count), mean.xy));
    textureStore(cells_out, level_origin(LEVEL) + cell, bits);
    if occupied {
        atomicMax(&tile_blurs_out[tile_slot(tile_of(cell), LEVEL)], u32(ceil(4.0 * abs(mean.z))));
    }
}
