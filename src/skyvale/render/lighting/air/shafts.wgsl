// Light shafts. Along a coarse grid of the camera's rays, at distances that grow by a constant
// factor, a table holds how much of the air so far is sunlit. Its slices lie side by side.
#import "render/frame/shade.wgsl"
#import "render/lighting/air/haze.wgsl"
#import "render/lighting/air/layers.wgsl"

const NEAREST_SLICE = 3.0; // Metres.
const FARTHEST_SLICE = 24000.0;
const SLICES_A_ROW = 8u;

struct Shafts { rays: vec2f, slices: f32 }
var<uniform> shafts: Shafts;
var<uniform> shaft_view: View; // The camera's, with a pixel for each ray.
var shaft_table: texture_2d<f32>;
var shaft_table_out: texture_storage_2d<rgba8unorm, write>;
var linear_clamp: sampler;

fn slice_corner(slice: u32) -> vec2f {
    return vec2f(vec2u(slice % SLICES_A_ROW, slice / SLICES_A_ROW)) * shafts.rays;
}

@hook fn sunlit_air(position: vec3f) -> vec2f {
    let offset = position - shaft_view.position;
    let ray = clamp(pixel_in(shaft_view, offset, 1e-3), vec2f(0.5), shafts.rays - 0.5);
    let along = log2(max(length(offset), 1e-3) / NEAREST_SLICE) / log2(FARTHEST_SLICE / NEAREST_SLICE);
    let slice = saturate(along) * (shafts.slices - 1.0);
    let uv = (slice_corner(u32(slice)) + ray) / vec2f(textureDimensions(shaft_table));
    let both = textureSampleLevel(shaft_table, linear_clamp, uv, 0.0); // This slice and the next.
    return mix(both.xy, both.zw, fract(slice));
}

@compute @workgroup_size(8, 4)
fn trace_shafts(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2f(id.xy) >= shafts.rays) {
        return;
    }
    let direction = normalize(pixel_ray(vec2f(id.xy) + 0.5));
    let growth = pow(FARTHEST_SLICE / NEAREST_SLICE, 1.0 / (shafts.slices - 1.0));
    var start = 0.0;
    var end = NEAREST_SLICE;
    var sunlit = vec2f(0.0);
    var all_air = vec2f(1e-20);
    var before = vec2f(0.0);
    var clear = vec2f(1.0);
    for (var slice = 0u; slice <= u32(shafts.slices); slice++) {
        var middle = view.position + direction * 0.5 * (start + end);
        // Air under the ground is never seen, but would be blended with that just above it.
        middle.y = max(middle.y, ground_height(middle.xz) + 1.0);
        let density = air_density(middle.y);
        let amount = vec2f(density.x, density.y * haze.mist_extinction + veil_extinction(middle.y)) * (end - start);
        // Haze takes its light from the sky, which knows of sunsets. Mist takes the light's own.
        sunlit += clear * amount * vec2f(1.0, not_set_at(0u, middle)) * cascade_shadow_in_air(middle) * terrain_shadow(middle) * cloud_shadow_at(middle);
        all_air += clear * amount;
        clear *= exp(-amount * vec2f(haze.extinction.g, 1.0));
        if slice > 0u {
            textureStore(shaft_table_out, vec2u(slice_corner(slice - 1u)) + id.xy, vec4f(before, sunlit / all_air));
        }
        before = sunlit / all_air;
        start = end;
        end *= growth;
    }
}
