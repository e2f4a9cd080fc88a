// One pixel's way from scene light to display light. Each optional effect is a default here,
// which the effect's own file replaces.

#import "render/frame/color.wgsl"
#import "render/post/display.wgsl"
#import "render/post/tone.wgsl"

var scene_light: texture_2d<f32>;  // With premultiplied alpha.
var developed_out: texture_storage_2d<rgba16float, write>;

@default fn with_bloom(light: vec4f, pixel: vec2i) -> vec4f { return light; }
@default fn metered(light: vec3f) -> vec3f { return light; }
@default fn with_grain(light: vec3f, pixel: vec2i) -> vec3f { return light; }
@default fn tone_mapped_with_glow(light: vec3f, pixel: vec2i) -> vec3f { return tone_mapped(light); }
@default fn adjusted(color: vec3f) -> vec3f { return color; }

fn exposed(light: vec3f) -> vec3f {
    return metered(light) * tone.exposure;
}

// Linear display colour from 0 to 1, and straight alpha.
fn developed(pixel: vec2i) -> vec4f {
    let light = with_bloom(finite_color(textureLoad(scene_light, pixel, 0)), pixel);
    let alpha = select(1.0, saturate(light.a), TRANSPARENT);
    let color = tone_mapped_with_glow(with_grain(exposed(light.rgb / max(alpha, 1e-4)), pixel), pixel);
    return vec4f(saturate(adjusted(color)), alpha);
}

// A thread takes four rows, since on a software driver starting one costs as much as a pixel.
@compute @workgroup_size(64, 2)
fn develop(@builtin(global_invocation_id) id: vec3u) {
    for (var row = 0u; row < 4u; row++) {
        let pixel = vec2i(min(vec2u(id.x, 4u * id.y + row), textureDimensions(scene_light) - 1u));
        textureStore(developed_out, pixel, display_texel(premultiplied(developed(pixel))));
    }
}

// All of post-processing, when nothing needs a pixel's neighbours.
@compute @workgroup_size(16, 8)
fn develop_to_bytes(@builtin(global_invocation_id) id: vec3u) {
    let quad = quad_of(id.xy);
    var codes = vec4u();
    for (var k = 0; k < 4; k++) {
        let pixel = pixel_in(quad, k);
        codes = vec4u(codes.yzw, pixel_code(developed(pixel), pixel));
    }
    store_quad(quad, codes);
}
