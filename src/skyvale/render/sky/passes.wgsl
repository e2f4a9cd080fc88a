// What every pass of a sky shader shares: its inputs, and what Godot does to its outputs.
//
// A canvas file says where the texels look. It defines `fn shade(texel: vec2u) -> Texel`, and
// `fn read_reduced(picture, ray) -> vec4f` if it has half and quarter passes. `sky_main` comes from
// the translated shader, or from flat.wgsl.

#import "gpu/library/math.wgsl"
#import "render/frame/color.wgsl"
#import "render/frame/horizon.wgsl"
#import "render/sky/inputs.wgsl"
#import "render/sky/octahedron.wgsl"

override SKY_SCALE: u32 = 1;  // 2 in the half pass, 4 in the quarter pass.
override SKY_CUBEMAP: bool = false;
override SKY_FOG: bool = false;  // The environment's.
override SKY_FOG_OUTPUT: bool = false;  // The shader's.
override SKY_DEBANDING: bool = false;
override NAN_IN_ALPHA: bool = false;  // Whether ALPHA is read, so that a NaN in it matters.
@varied override HIDDEN_SUNS: u32 = 0;

struct SkyCanvas {
    rays: mat3x4f,
    gain: vec3f,
    unit: f32,  // The light that a stored 1 stands for.
    fog_color: vec3f,
    fog_share: f32,
    fog_perspective: f32,
    fog_scatter: f32,
    dither: f32,  // The share of Godot's debanding noise.
    has_ground: f32,  // 1 if lights set, or 0.
    suns: array<vec4f, 4>,  // Directions, with the cosine of the radius to hide.
}

// The texels to draw, from `first` up to `end`, of an image of `size`.
struct SkyArea { first: vec2u, end: vec2u, size: vec2f }

var<uniform> sky_canvas: SkyCanvas;
var<uniform> sky_area: SkyArea;
var linear_clamp: sampler;

struct SkyRay {
    direction: vec3f,
    screen_uv: vec2f,
    pixel: vec2f,
    spot: vec2f,  // Where the reduced passes are read, in the canvas's own terms.
}

@default var half_res_image: texture_2d<f32>;
@default var quarter_res_image: texture_2d<f32>;

fn unread_pass() -> vec4f {
    return vec4f(vec3f(select(1.0, 0.0, SKY_CUBEMAP)), 1.0);
}

@default fn half_res_at(ray: SkyRay) -> vec4f { return unread_pass(); }
@default fn quarter_res_at(ray: SkyRay) -> vec4f { return unread_pass(); }

// Godot's polynomials for atan2 and acos, whose errors show in any panorama.
fn sky_coordinates(direction: vec3f) -> vec2f {
    let sides = abs(direction.xz);
    let slope = min(sides.x, sides.y) / max(max(sides.x, sides.y), 1e-30);
    let slope2 = slope * slope;
    var turn = slope * (1.0 + slope2 * (-0.301895 + 0.0872929 * slope2));
    turn = select(turn, 0.5 * PI - turn, sides.x > sides.y);
    turn = select(turn, PI - turn, direction.z > 0.0);
    turn = select(turn, 2.0 * PI - turn, direction.x < 0.0);
    let height = min(abs(direction.y), 1.0);
    let tilt = (0.5 * PI - 0.156583 * height) * sqrt(1.0 - height);
    return vec2f(0.5 * turn, select(tilt, PI - tilt, direction.y < 0.0)) / PI;
}

// The exact direction of a point of a panorama.
fn panorama_direction(uv: vec2f) -> vec3f {
    let turn = 2.0 * PI * uv.x;
    let tilt = PI * uv.y;
    return normalize(vec3f(sin(turn) * sin(tilt), cos(tilt), -cos(turn) * sin(tilt)));
}

fn canvas_direction(toward: vec3f) -> vec3f {
    return normalize((sky_canvas.rays * toward).xyz);
}

// A sun that lights the world must not light it again as a disc, so rays towards it are turned
// to the rim of a small cone round it.
fn beside_suns(toward: vec3f) -> vec3f {
    var direction = toward;
    for (var index = 0u; index < HIDDEN_SUNS; index++) {
        let sun = sky_canvas.suns[index];
        let nudged = direction + vec3f(3e-6, 5e-6, 7e-6);
        let outwards = normalize(nudged - sun.xyz * dot(nudged, sun.xyz));
        let rim = sun.xyz * sun.w + outwards * sqrt(max(1.0 - sun.w * sun.w, 0.0));
        direction = select(direction, rim, dot(direction, sun.xyz) > sun.w);
    }
    return direction;
}

fn fogged(color: vec3f, direction: vec3f) -> vec3f {
    var fog = mix(sky_canvas.fog_color, color, sky_canvas.fog_perspective);
    for (var slot = 0; slot < 4; slot++) {
        let facing = max(dot(direction, host_light_direction(slot)), 0.0);
        let risen = mix(1.0, over_horizon(host_light_direction(slot).y, 0.0), sky_canvas.has_ground);
        let scatter = sky_canvas.fog_scatter * risen * PI * square(square(square(facing)));
        fog += host_light_color(slot) * (host_light_energy(slot) * scatter);
    }
    return mix(color, fog, sky_canvas.fog_share);
}

// Interleaved gradient noise (Jimenez 2014), one 8-bit step either way.
fn debanding_noise(pixel: vec2f) -> vec3f {
    let noise = fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
    return vec3f(1.0, -1.0, 1.0) * ((2.0 * noise - 1.0) / 255.0);
}

// Whether `sky_light` gave NaN for this thread's texel. Only texels that are stored are counted.
var<private> gave_nan: bool;

// COLOR after gain, fog and debanding, with ALPHA. It may not be finite.
fn sky_light(ray: SkyRay) -> vec4f {
    let direction = beside_suns(ray.direction);
    let output = sky_main(SkyInput(
        direction, sky_coordinates(direction), ray.screen_uv, vec4f(ray.pixel, 0.0, 1.0),
        half_res_at(ray), quarter_res_at(ray),
    ));
    var color = output.color * sky_canvas.gain;
    if SKY_FOG {
        color = fogged(color, direction);
    }
    if SKY_FOG_OUTPUT {
        color = select(color, mix(color, output.fog.rgb, output.fog.a), output.fog.a > 0.0);
    }
    if SKY_DEBANDING {
        // What a later pass reads gets the gain again, which must not magnify the noise.
        let later_gain = select(1.0, max(abs(sky_canvas.gain.x), 1.0), SKY_SCALE > 1u || SKY_CUBEMAP);
        color += debanding_noise(ray.pixel) * (sky_canvas.dither / square(later_gain));
    }
    let nans = nan_channels(vec4f(color, output.alpha));
    gave_nan |= any(nans.rgb) | (nans.a & NAN_IN_ALPHA);
    return vec4f(color, output.alpha);
}

// The ray of the radiance map, where SCREEN_UV is the place in Godot's own octahedral map.
fn map_ray(direction: vec3f, point: vec2f, side: f32, spot: vec2f) -> SkyRay {
    let uv = 0.5 + 0.4 * point;
    return SkyRay(direction, uv, uv * (1.25 * side), spot);
}

@default alias Texel = vec4f;
@default var sky_image: texture_storage_2d<rgba16float, write>;
@default fn is_needed(texel: vec2u) -> bool { return true; }

// A software driver's eight threads take 4 × 2 texels, which branch more alike than a row does.
@uneven @compute @workgroup_size(8, 8)
fn draw_texels(@builtin(global_invocation_id) id: vec3u) {
    let swap = ((id.x >> 2u) ^ id.y) & 1u;
    let texel = (id.xy ^ vec2u(4u * swap, swap)) + sky_area.first;
    if all(texel < sky_area.end) && is_needed(texel) {
        textureStore(sky_image, texel, shade(texel));
        count_nan(gave_nan);
    }
}

// Two triangles over the area, for shaders that need derivatives.
@vertex
fn cover_area(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let is_far = ((vec2u(0x32u, 0x2Cu) >> vec2u(index)) & vec2u(1u)) == vec2u(1u);
    let uv = vec2f(select(sky_area.first, sky_area.end, is_far)) / sky_area.size;
    return vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0);
}

// Derivatives need all four texels of a quad.
@fragment
fn draw_fragments(@builtin(position) pixel: vec4f) -> @location(0) Texel {
    let texel = vec2u(pixel.xy);
    let wanted = is_needed(texel);
    if !(wanted || is_needed(texel ^ vec2u(1u, 0u)) || is_needed(texel ^ vec2u(0u, 1u))
        || is_needed(texel ^ vec2u(1u))) {
        discard;
    }
    let value = shade(texel);
    if !wanted {
        discard;
    }
    count_nan(gave_nan);
    return value;
}
