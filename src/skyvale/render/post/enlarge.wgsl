// Edge-aware enlargement: a windowed sinc over 4 × 4 texels, stretched along the local edge so that
// stairs melt, and narrow across it so that it stays crisp. Kernels steered by the structure tensor
// are from Takeda, Farsiu and Milanfar 2007, "Kernel regression for image processing".

#import "render/post/fxaa.wgsl"

var enlarged_out: texture_storage_2d<rgba16float, write>;

// A polynomial with the zeros of Lanczos's two-lobed kernel, of the squared distance in texels.
fn two_lobes(squared: vec4f) -> vec4f {
    let window = max(1.0 - 0.25 * squared, vec4f(0.0));
    return (1.0 - squared) * window * window * window;
}

// Four texels, from the one before `at`.
fn row_at(at: vec2i) -> mat4x4f {
    return mat4x4f(display_at(at - vec2i(1, 0)), display_at(at), display_at(at + vec2i(1, 0)), display_at(at + vec2i(2, 0)));
}

fn lumas(row: mat4x4f) -> vec4f {
    return vec4f(luma(row[0]), luma(row[1]), luma(row[2]), luma(row[3]));
}

// `form` holds the factors of xx, yy and xy in a texel's squared distance.
fn row_weights(form: vec3f, x: vec4f, y: f32) -> vec4f {
    return two_lobes(form.x * x * x + form.y * y * y + (form.z * y) * x);
}

@compute @workgroup_size(16, 8)
fn enlarge(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(enlarged_out);
    let pixel = min(id.xy, size - 1u);
    let place = (vec2f(pixel) + 0.5) * vec2f(textureDimensions(display)) / vec2f(size) - 0.5;
    let corner = vec2i(floor(place));
    let within = fract(place);
    let above = row_at(corner - vec2i(0, 1));
    let upper = row_at(corner);
    let lower = row_at(corner + vec2i(0, 1));
    let below = row_at(corner + vec2i(0, 2));

    // The four nearest texels' gradients, and the range of colour that the result must keep to.
    let across = vec4f(lumas(upper).zw - lumas(upper).xy, lumas(lower).zw - lumas(lower).xy);
    let down = vec4f(lumas(lower).yz - lumas(above).yz, lumas(below).yz - lumas(upper).yz);
    let shares = vec4f(1.0 - within, within);
    let reversed_depth = shares.xzxz * shares.yyww;
    let tensor = vec3f(dot(reversed_depth * across, across), dot(reversed_depth * down, down), dot(reversed_depth * across, down));
    let lowest = min(min(upper[1], upper[2]), min(lower[1], lower[2]));
    let highest = max(max(upper[1], upper[2]), max(lower[1], lower[2]));

    // The edge's normal at twice its angle. Its length tells an edge (1) from texture (0).
    let doubled = vec2f(tensor.x - tensor.y, 2.0 * tensor.z) / (tensor.x + tensor.y + 1e-3);
    let edginess = length(doubled);
    let along = 0.5 * vec3f(edginess - doubled.x, edginess + doubled.x, -2.0 * doubled.y);
    let form = vec3f(1.0, 1.0, 0.0) - 0.6 * edginess * along;

    let x = vec4f(-1.0, 0.0, 1.0, 2.0) - within.x;
    let y = vec4f(-1.0, 0.0, 1.0, 2.0) - within.y;
    let weights = mat4x4f(row_weights(form, x, y.x), row_weights(form, x, y.y), row_weights(form, x, y.z), row_weights(form, x, y.w));
    let sum = above * weights[0] + upper * weights[1] + lower * weights[2] + below * weights[3];
    let total = dot(weights[0] + weights[1] + weights[2] + weights[3], vec4f(1.0));
    textureStore(enlarged_out, pixel, display_texel(clamp(sum / total, lowest, highest)));
}
