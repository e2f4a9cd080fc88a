// Edge-aware enlargement: a windowed sinc over 4 × 4 texels, stretched along the local edge so that
// stairs melt, and narrow across it so that it stays crisp. Kernels steered by the structure tensor
// are from Takeda, Farsiu and Milanfar 2007, "Kernel regression for image processing".

#import "render/finish/fxaa.wgsl"

var enlarged_out: texture_storage_2d<rgba16float, write>;

// A polynomial with the zeros of Lanczos's two-lobed kernel, of the squared distance in texels.
fn two_lobes(squared: f32) -> f32 {
    let window = max(1.0 - 0.25 * squared, 0.0);
    return (1.0 - squared) * window * window * window;
}

@compute @workgroup_size(8, 8)
fn enlarge(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(enlarged_out);
    let pixel = min(id.xy, size - 1u);
    let place = (vec2f(pixel) + 0.5) * vec2f(textureDimensions(display)) / vec2f(size) - 0.5;
    let corner = vec2i(floor(place));
    let within = fract(place);

    // The four nearest texels' gradients, and the range of colour that the result must keep to.
    var tensor = vec3f(0.0);  // xx, yy and xy.
    var lowest = vec4f(1.0);
    var highest = vec4f(0.0);
    for (var k = 0; k < 4; k++) {
        let offset = vec2i(k & 1, k >> 1u);
        let around = cross_at(corner + offset);
        let sides = side_lumas(around);
        let slope = sides.yw - sides.xz;
        let nearness = 1.0 - abs(vec2f(offset) - within);
        tensor += nearness.x * nearness.y * slope.xyx * slope.xyy;
        lowest = min(lowest, around.centre);
        highest = max(highest, around.centre);
    }
    // The edge's normal at twice its angle. Its length tells an edge (1) from texture (0).
    let doubled = vec2f(tensor.x - tensor.y, 2.0 * tensor.z) / (tensor.x + tensor.y + 1e-3);
    let squeeze = 0.6 * length(doubled);

    var sum = vec4f(0.0);
    var total = 0.0;
    for (var k = 0; k < 16; k++) {
        let offset = vec2i(k & 3, k >> 2u) - 1;
        let d = vec2f(offset) - within;
        let turned = dot(doubled, vec2f(d.x * d.x - d.y * d.y, 2.0 * d.x * d.y));
        let along_squared = 0.5 * (length(doubled) * dot(d, d) - turned);
        let weight = two_lobes(dot(d, d) - squeeze * along_squared);
        sum += weight * display_at(corner + offset);
        total += weight;
    }
    textureStore(enlarged_out, pixel, display_texel(clamp(sum / total, lowest, highest)));
}
