// The full-size picture: sharp and nearly sharp pixels under the foreground's veil, and the
// blurred picture everywhere else.

#import "render/sensors/lens/optics.wgsl"

var blurred: texture_2d<f32>;
var veil: texture_2d<f32>;
var opacity: texture_2d<f32>;
var linear_clamp: sampler;
var lensed_out: texture_storage_2d<rgba16float, write>;

// The discs that fit in 3 × 3 pixels.
struct SmallDiscs {
    every: Layer,
    before: Layer,  // Of nearly sharp things in front of the pixel.
}

fn small_discs(pixel: vec2i, own_blur: f32) -> SmallDiscs {
    var sum = SmallDiscs();
    for (var k = 0; k < 9; k++) {
        let offset = vec2i(k % 3, k / 3) - 1;
        let neighbour = clamp(pixel + offset, vec2i(0), optics.size - 1);
        let blur = blur_at(neighbour);
        let light = textureLoad(scene_light, neighbour, 0);
        // What lies behind shows only as far as this pixel's own outline is blurred.
        let reach = select(abs(blur), min(abs(blur), abs(own_blur)), blur > own_blur);
        let radius = clamp(reach, 0.5, 1.5);
        let before = separation(blur, own_blur, 0.0);
        let share = disc_cover(radius, length(vec2f(offset))) / disc_area(radius);
        if is_finite_color(light) {
            sum.every = add_light(sum.every, light, share * (1.0 - before * softness(min(blur, 0.0))));
            sum.before = add_light(sum.before, light, share * before * (1.0 - softness(blur)));
        }
    }
    return sum;
}

@compute @workgroup_size(8, 8)
fn combine(@builtin(global_invocation_id) id: vec3u) {
    let pixel = min(vec2i(id.xy), optics.size - 1);
    let blur = blur_at(pixel);
    let uv = (vec2f(pixel) + 0.5) / vec2f(2 * level_size(0));
    let clear = 1.0 - textureSampleLevel(opacity, linear_clamp, uv, 0.0).x;
    let small = small_discs(pixel, blur);
    let sharp = textureSampleLevel(veil, linear_clamp, uv, 0.0) + clear * mean_color(small.every);
    let wide = textureSampleLevel(blurred, linear_clamp, uv, 0.0);
    let soft = mix(wide, mean_color(small.before), clear * saturate(small.before.share));
    let color = mix(sharp, soft, softness(blur));
    let light = textureLoad(scene_light, pixel, 0);
    textureStore(lensed_out, pixel, finite_color(select(light, color, is_finite_color(light))));
}
