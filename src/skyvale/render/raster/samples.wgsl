// Several samples a pixel, each from its own drawing of the view.
#import "render/frame/color.wgsl"
#import "render/frame/pixels.wgsl"
#import "render/raster/classify.wgsl"

struct Sample { index: u32, count: u32 }
var<uniform> sample: Sample;

// msaa4: a hash of the surface that each of a pixel's four samples met, and their colours.
var<storage, read_write> sample_names: array<vec4u>;
var sample_0: texture_2d<f32>;
var sample_1: texture_2d<f32>;
var sample_2: texture_2d<f32>;
var sample_3: texture_2d<f32>;

@hook fn is_new_surface(pixel: vec2u, name: u32) -> bool {
    let earlier = vec4u(0u, 1u, 2u, 3u) < vec4u(sample.index);
    let names = select(vec4u(name), sample_names[pixel_index(pixel)], earlier);
    sample_names[pixel_index(pixel)] = names;
    return !any(earlier & (names == vec4u(name)));
}

fn finite_sample(colors: texture_2d<f32>, pixel: vec2u) -> vec4f {
    return finite_color(textureLoad(colors, pixel, 0));
}

// Each surface was shaded by the first sample that met it, and counts for all that did.
@compute @workgroup_size(8, 8)
fn blend_surfaces(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2f(id.xy) < view.size) {
        let names = sample_names[pixel_index(id.xy)];
        let first = finite_sample(sample_0, id.xy);
        let second = select(finite_sample(sample_1, id.xy), first, names.y == names.x);
        var third = select(finite_sample(sample_2, id.xy), first, names.z == names.x);
        third = select(third, second, names.z == names.y);
        var fourth = select(finite_sample(sample_3, id.xy), first, names.w == names.x);
        fourth = select(select(fourth, second, names.w == names.y), third, names.w == names.z);
        textureStore(color_out, id.xy, 0.25 * (first + second + third + fourth));
    }
}

// Supersampling: the running sum is kept in float32.
var sums: texture_2d<f32>;
var sums_out: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(8, 8)
fn add_sample(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2f(id.xy) < view.size) {
        let before = select(vec4f(0.0), textureLoad(sums, id.xy, 0), sample.index > 0u);
        let sum = before + finite_sample(sample_0, id.xy);
        textureStore(sums_out, id.xy, sum);
        textureStore(color_out, id.xy, sum / f32(sample.count));
    }
}
