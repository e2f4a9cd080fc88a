// What glTF's extensions add to a mesh's `Surface`. Only a scene with such a material stores it.
#import "gpu/library/math.wgsl"

override FINISHES: bool = false; // Whether the view's meshes have stored theirs.

const DIELECTRIC_F0 = 0.04; // Of a refractive index of 1.5, as in glTF.

struct Finish {
    f0: vec3f, // What a non-metal mirrors head-on, before `Surface.specular`.
    transmission: f32, // The share of the light under its gloss that passes through.
    coat: f32,
    coat_roughness: f32,
    coat_normal: vec3f,
    sheen: vec3f,
    sheen_roughness: f32,
}

// What a see-through surface does to the picture behind it.
struct Pane {
    alpha: f32,
    tint: vec3f, // What is left of the light that crosses its volume.
    shift: vec2f, // Pixels to what the refracted ray meets.
    frost: f32, // Radians over which it spreads that ray.
}

var finishes: texture_2d<u32>;
var panes: texture_2d<u32>;

fn plain_finish() -> Finish {
    return Finish(vec3f(DIELECTRIC_F0), 0.0, 0.0, 0.0, vec3f(0.0, 1.0, 0.0), vec3f(0.0), 1.0);
}

@default fn load_finish(pixel: vec2u) -> Finish {
    return plain_finish();
}

fn pack_finish(finish: Finish) -> vec4u {
    return vec4u(
        pack4x8unorm(vec4f(sqrt(saturate(finish.f0)), finish.transmission)),
        pack4x8unorm(vec4f(sqrt(saturate(finish.sheen)), finish.sheen_roughness)),
        pack2x16unorm(vec2f(finish.coat, finish.coat_roughness)),
        pack2x16snorm(direction_to_octahedron(finish.coat_normal)),
    );
}

fn unpack_finish(words: vec4u) -> Finish {
    let base = unpack4x8unorm(words.x);
    let sheen = unpack4x8unorm(words.y);
    let coat = unpack2x16unorm(words.z);
    let normal = octahedron_to_direction(unpack2x16snorm(words.w));
    return Finish(base.rgb * base.rgb, base.a, coat.x, coat.y, normal, sheen.rgb * sheen.rgb, sheen.a);
}

fn pack_pane(pane: Pane) -> vec4u {
    let tint = pack2x16unorm(pane.tint.rg);
    return vec4u(tint, pack2x16unorm(vec2f(pane.tint.b, pane.alpha)), pack2x16float(pane.shift), bitcast<u32>(pane.frost));
}

fn load_pane(pixel: vec2u) -> Pane {
    let words = textureLoad(panes, pixel, 0);
    let more = unpack2x16unorm(words.y);
    return Pane(more.y, vec3f(unpack2x16unorm(words.x), more.x), unpack2x16float(words.z), bitcast<f32>(words.w));
}
