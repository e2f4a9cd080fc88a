// The canvas of a view's background.

#import "render/frame/color.wgsl"
#import "render/frame/pixels.wgsl"
#import "render/sky/passes.wgsl"

override SKY_OPACITY: f32 = 1.0;
override SHOWS_NAN: bool = false;

fn read_reduced(picture: texture_2d<f32>, ray: SkyRay) -> vec4f {
    return textureSampleLevel(picture, linear_clamp, ray.spot, 0.0);
}

// Metal's fast maths may reorder sums, but not across an operation on bits.
fn rounded_here(value: vec2f) -> vec2f {
    let zero = bitcast<vec2u>(sky_area.size) >> vec2u(31u);  // A sign that no compiler knows.
    return bitcast<vec2f>(bitcast<vec2u>(value) | zero);
}

// The pixel's centre, rounded as a rasteriser's interpolation from -1 to 1 rounds it, so that an
// edge through the centre falls on the same side as in Godot. That is one fused multiply-add, which
// `fma` does not promise; with the step in two halves only the last sum rounds.
fn interpolated_uv(texel: vec2f) -> vec2f {
    let step = 2.0 / sky_area.size;
    let high = bitcast<vec2f>(bitcast<vec2u>(step) & vec2u(0xfffff000u));
    let coarse = rounded_here(texel * high + rounded_here(0.5 * step - 1.0));
    return 0.5 * rounded_here(coarse + texel * rounded_here(step - high)) + 0.5;
}

@hook fn host_pixel_angle() -> f32 {
    let middle = 0.5 * view.size;
    let below = middle + vec2f(0.0, view.size.y / sky_area.size.y);
    return distance(canvas_direction(pixel_ray(middle)), canvas_direction(pixel_ray(below)));
}

fn shade(texel: vec2u) -> vec4f {
    let pixel = vec2f(texel) + 0.5;
    let uv = pixel / sky_area.size;
    let direction = canvas_direction(pixel_ray(uv * view.size));
    let ray = SkyRay(direction, interpolated_uv(vec2f(texel)), pixel, uv);
    let given = sky_light(ray);
    var light = finite_color(given);
    if SHOWS_NAN {
        // A reduced pass hands its NaN on, so that it shows wherever it does harm.
        let marked = select(vec3f(luminance(light.rgb)), vec3f(1.0, 0.0, 1.0), gave_nan);
        light = select(select(light, given, gave_nan), vec4f(marked, 1.0), SKY_SCALE == 1u);
    }
    return vec4f(light.rgb, select(light.a, SKY_OPACITY, SKY_SCALE == 1u));
}

@uneven @compute @workgroup_size(64)
fn draw_pixels(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    // Outside any branch, a software driver reads the lights once for eight pixels.
    let color = shade(min(pixel.at, vec2u(view.size) - 1u));
    if pixel.live {
        textureStore(color_out, pixel.at, color);
    }
    count_nan(gave_nan & pixel.live);
}
