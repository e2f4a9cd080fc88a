// Ambient occlusion from the depth map. Each pair of opposite taps measures how far the surface
// folds up round the pixel, which is nothing for any plane, so no normals are needed.
#import "render/frame/surface.wgsl"
#import "render/lighting/light.wgsl"

override PAIRS: u32 = 4u;
const OCCLUSION_REACH = 0.6; // Metres, within limits on its share of the picture.

var nearby_map: texture_2d<u32>;
var nearby_out: texture_storage_2d<r32uint, write>;

// The sine of a tap's rise towards the eye, and how much it counts.
fn tap_rise(pixel: vec2f, centre: vec3f, to_eye: vec3f, reach: f32) -> vec2f {
    let at = vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0));
    let offset = textureLoad(depth_map, at, 0).x * pixel_ray(vec2f(at) + 0.5) - centre;
    let length = max(length(offset), 1e-9);
    return vec2f(dot(offset, to_eye) / length, ramp(4.0 * reach, 1.5 * reach, length));
}

// The taps turn through a 2 × 2 pattern, which `nearby_shade` averages away.
@compute @workgroup_size(8, 8)
fn find_occlusion(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2f(id.xy) + 0.5;
    let depth = textureLoad(depth_map, min(id.xy, vec2u(view.size) - 1u), 0).x;
    let centre = depth * pixel_ray(pixel);
    let to_eye = -normalize(centre);
    let pixels = clamp(OCCLUSION_REACH * view.focal / depth, 0.008 * view.size.y, 0.08 * view.size.y);
    let reach = pixels * depth / view.focal;
    let phase = f32(((id.x & 1u) * 2u + (id.y & 1u) * 3u) & 3u);
    var folded = 0.0;
    for (var pair = 0u; pair < PAIRS; pair++) {
        let index = f32(pair) + 0.25 * phase;
        let angle = PI * fract(0.618034 * 4.0 * index);
        let step = round(vec2f(cos(angle), sin(angle)) * (1.0 + pixels * (index + 0.125) / f32(PAIRS)));
        let one = tap_rise(pixel + step, centre, to_eye, reach);
        let other = tap_rise(pixel - step, centre, to_eye, reach);
        let within = all(abs(step) < min(pixel, view.size - pixel));
        folded += saturate(0.8 * (one.x + other.x) - 0.05) * select(other.y, one.y, one.x > other.x) * f32(within);
    }
    // The depth keeps its top 24 bits, and the open share takes the last 8.
    let open = u32(round(255.0 * (1.0 - folded / f32(PAIRS))));
    if all(pixel < view.size) {
        textureStore(nearby_out, id.xy, vec4u((bitcast<u32>(depth) & 0xffffff00u) | open));
    }
}

@hook fn nearby_shade(pixel: vec2u, depth: f32) -> f32 {
    var sums = vec2f(1e-6);
    for (var corner = 0u; corner < 4u; corner++) {
        let at = min(pixel + vec2u(corner & 1u, corner >> 1u), vec2u(view.size) - 1u);
        let word = textureLoad(nearby_map, at, 0).x;
        let alike = ramp(0.05, 0.01, abs(bitcast<f32>(word) / depth - 1.0));
        sums += alike * vec2f(f32(word & 255u) / 255.0, 1.0);
    }
    return sums.x / sums.y;
}
