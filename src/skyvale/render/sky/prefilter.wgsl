// GGX prefiltering with no random samples, and so no speckle.
//
// With the view along the normal, a GGX lobe depends on one angle, and is close to a sum of a few
// round blurs. Each blur of the sky is made once, as a "basis" image, and every level is a weighted
// sum of the same images. Their colours are premultiplied by their alpha.

#import "gpu/library/math.wgsl"
#import "render/sky/octahedron.wgsl"

struct FilterStep {
    corner: vec2u,  // Of the result in `bases_out`.
    side: f32,
    spacing: f32,  // Between the taps of `blur`, in radians.
}

var<uniform> filter_step: FilterStep;
var source: texture_2d<f32>;
var linear_clamp: sampler;
var result: texture_storage_2d<rgba16float, write>;
var bases_out: texture_storage_2d<rgba16float, write>;

fn is_past_image(texel: vec2u) -> bool {
    return f32(max(texel.x, texel.y)) >= filter_step.side + 2.0 * MAP_BORDER;
}

fn step_point(texel: vec2u) -> vec2f {
    return wrapped_point(texel_point(vec2f(texel) + 0.5, filter_step.side));
}

// The next step reads `result`, since no kernel may read the texture that it writes.
fn store_basis(texel: vec2u, value: vec4f) {
    let rounded = nearest_half(value);
    textureStore(result, texel, rounded);
    textureStore(bases_out, filter_step.corner + texel, rounded);
}

// Unlike a copy command, this does not end the compute pass.
@compute @workgroup_size(8, 8)
fn copy_sky(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(source)) {
        textureStore(result, id.xy, textureLoad(source, id.xy, 0));
    }
}

override FROM_SKY: bool = false;

fn reduction_tap(point: vec2f) -> vec4f {
    let value = tap_image(source, linear_clamp, point);
    if FROM_SKY {
        return vec4f(value.rgb, 1.0) * patch_weight(point);
    }
    return value;
}

// Halves the side with the weights 1 3 3 1, which keep a small sun's energy and its centre.
// Alpha is the texel's solid angle.
@compute @workgroup_size(8, 8)
fn reduce(@builtin(global_invocation_id) id: vec3u) {
    if is_past_image(id.xy) {
        return;
    }
    let point = step_point(id.xy);
    let away = vec2f(0.75, -0.75) / filter_step.side;
    let sum = reduction_tap(point + away.xx) + reduction_tap(point + away.xy)
        + reduction_tap(point + away.yx) + reduction_tap(point + away.yy);
    store_basis(id.xy, 0.25 * sum);
}

// A Gaussian of deviation `spacing`, from 37 taps on a hexagonal grid that touches the sphere.
@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) id: vec3u) {
    if is_past_image(id.xy) {
        return;
    }
    let centre = square_direction(step_point(id.xy));
    let aside = select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(centre.y) > 0.9);
    let across = normalize(cross(aside, centre)) * filter_step.spacing;
    let along = cross(centre, across);
    var sum = vec4f(0.0);
    for (var row = -3; row <= 3; row++) {
        let last = 6 - abs(row);
        for (var column = -last; column <= last; column += 2) {
            let offset = vec2f(0.5 * f32(column), 0.8660254 * f32(row));
            let direction = centre + offset.x * across + offset.y * along;
            let value = tap_image(source, linear_clamp, square_point(direction));
            sum += value * (exp(-0.5 * dot(offset, offset)) / value.a);
        }
    }
    store_basis(id.xy, sum / sum.a);
}

// The lobes of alpha 1/4, 1/2 and 1 are too wide for taps, so each sums all of a small reduction.
// They are stored from left to right.
@compute @workgroup_size(8, 8)
fn integrate(@builtin(global_invocation_id) id: vec3u) {
    if is_past_image(id.xy) {
        return;
    }
    let normal = square_direction(step_point(id.xy));
    let border = u32(MAP_BORDER);
    let end = textureDimensions(source).x - border;
    // The reductions have blurred the sky already, by a quarter of a texel's area.
    let alphas_squared = vec2f(0.0625, 0.25) - PI / square(f32(end - border));
    var narrow = vec4f(0.0);
    var middle = vec4f(0.0);
    var cosine = vec4f(0.0);
    for (var y = border; y < end; y++) {
        for (var x = border; x < end; x++) {
            let point = texel_point(vec2f(vec2u(x, y)) + 0.5, f32(end - border));
            let facing = dot(normal, normalize(octahedron_point(point)));
            let light = textureLoad(source, vec2u(x, y), 0) * max(facing, 0.0);
            // GGX's distribution, but for its scale; cos² of the half angle is (1 + facing) / 2.
            let root = 1.0 / (1.0 + (alphas_squared - 1.0) * (0.5 + 0.5 * facing));
            narrow += light * (root.x * root.x);
            middle += light * (root.y * root.y);
            cosine += light;
        }
    }
    let texel = filter_step.corner + id.xy;
    let next = vec2u(u32(filter_step.side) + 2u * border, 0u);
    textureStore(bases_out, texel, nearest_half(narrow / narrow.a));
    textureStore(bases_out, texel + next, nearest_half(middle / middle.a));
    textureStore(bases_out, texel + 2u * next, nearest_half(cosine / cosine.a));
}

struct Mixture {
    bases: array<vec4f, MOST_IMAGES>,  // Their places.
    levels: array<vec4u, MOST_IMAGES>,  // Corner, side with borders, and first thread.
    weights: array<vec4f, 64>,  // MOST_IMAGES for each level.
}

override LEVELS: u32;
override TEXELS: u32;
override BASES: u32;
override COARSE_BASES: u32;  // So many come first whose texels would show in a bilinear tap.

var<uniform> mixture: Mixture;
var bases: texture_2d<f32>;

fn basis_uv(basis: u32, point: vec2f) -> vec2f {
    return map_uv(mixture.bases[basis], point);
}

fn basis_weight(level: u32, basis: u32) -> f32 {
    return mixture.weights[4u * level + basis / 4u][basis % 4u];
}

// A cubic B-spline from four bilinear taps (Sigg and Hadwiger 2005).
fn smooth_tap(uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(bases));
    let cell = floor(uv * size - 0.5);
    let t = uv * size - 0.5 - cell;
    let s = 1.0 - t;
    let high = (1.0 + t * (3.0 + t * (3.0 - 2.0 * t))) / 6.0;
    let low = 1.0 - high;
    let before = (cell + 0.5 - s * s * s / (6.0 * low)) / size;
    let after = (cell + 1.5 + t * t * t / (6.0 * high)) / size;
    let top = low.x * textureSampleLevel(bases, linear_clamp, before, 0.0)
        + high.x * textureSampleLevel(bases, linear_clamp, vec2f(after.x, before.y), 0.0);
    let bottom = low.x * textureSampleLevel(bases, linear_clamp, vec2f(before.x, after.y), 0.0)
        + high.x * textureSampleLevel(bases, linear_clamp, after, 0.0);
    return low.y * top + high.y * bottom;
}

// One thread for each texel of every level, in rows of 4096.
@compute @workgroup_size(64)
fn combine(@builtin(global_invocation_id) id: vec3u) {
    let thread = id.x + 4096u * id.y;
    if thread >= TEXELS {
        return;
    }
    var level = 0u;
    for (var later = 1u; later < LEVELS; later++) {
        level += u32(thread >= mixture.levels[later].w);
    }
    let place = mixture.levels[level];
    let row = (thread - place.w) / place.z;
    let texel = vec2u(thread - place.w - row * place.z, row);
    let point = wrapped_point(texel_point(vec2f(texel) + 0.5, f32(place.z) - 2.0 * MAP_BORDER));
    var sum = vec4f(0.0);
    for (var basis = 0u; basis < COARSE_BASES; basis++) {
        let value = smooth_tap(basis_uv(basis, point));
        sum += value * (basis_weight(level, basis) / value.a);
    }
    for (var basis = COARSE_BASES; basis < BASES; basis++) {
        let value = textureSampleLevel(bases, linear_clamp, basis_uv(basis, point), 0.0);
        sum += value * (basis_weight(level, basis) / value.a);
    }
    textureStore(result, place.xy + texel, nearest_half(clamp(sum, vec4f(0.0), vec4f(HALF_MAX))));
}
