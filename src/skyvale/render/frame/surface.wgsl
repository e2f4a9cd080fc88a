// What a feature knows about a pixel, for the one kernel that lights them all.
#import "gpu/library/math.wgsl"
#import "render/frame/pixels.wgsl"

// The built-in classes of `frame.labels`. Users store these numbers, and their own come after.
const LABEL_SKY = 0u;
const LABEL_GROUND = 1u;
const LABEL_ROCK = 2u;
const LABEL_SNOW = 3u;
const LABEL_WATER = 4u;
const LABEL_GRASS = 5u;
const LABEL_TREE = 6u;
const LABEL_SHRUB = 7u;
const LABEL_BOULDER = 8u;
const LABEL_MESH = 9u;

// How a surface is lit, whatever its label.
const SHADING_PLAIN = 0u;
const SHADING_SWARD = 1u; // Blades, which have no side to be shadowed on.
const SHADING_FOLIAGE = 2u; // Plants and stones.
const SHADING_METALLIC = 3u; // glTF's material.

// Whether `motion` is wanted. The sink of `Solids.resolve` sets it: compute motion under `if FLOW`.
override FLOW: bool = false;

struct Surface {
    albedo: vec3f,
    normal: vec3f, // Unit. It is used as given: turn a two-sided one towards the view first.
    roughness: f32,
    specular: f32, // Scales a dielectric's reflection: 1 is F0 = 0.04, and 0 is matte.
    metallic: f32,
    occlusion: f32, // The share of the sky's light that arrives.
    sunlight: f32, // The share of direct light that detail too fine for shadow maps lets by.
    // Of the next three, foliage keeps the first, a metallic surface the last, and others `scatter`.
    transmission: vec3f, // Albedo for light from behind.
    scatter: vec3f, // Added to the answer to the first light: a sward's is not Lambert's. Signed.
    emission: vec3f,
    shading: u32,
    label: u32, // It is stored apart, and only for ground truth.
    motion: vec3f, // Metres moved since `winds.before`.
}

fn plain_surface(albedo: vec3f, normal: vec3f, roughness: f32, label: u32) -> Surface {
    return Surface(albedo, normal, roughness, 1.0, 0.0, 1.0, 1.0, vec3f(0.0), vec3f(0.0), vec3f(0.0), SHADING_PLAIN, label, vec3f(0.0));
}

var surfaces: texture_2d<u32>;
var surfaces_out: texture_storage_2d<rgba32uint, write>;
var motion_out: texture_storage_2d<rgba32float, write>;

// Colours are stored as square roots, which spends 8 bits where dark foliage needs them.
fn store_surface(pixel: Pixel, surface: Surface) {
    let normal = vec2u(round(direction_to_octahedron(surface.normal) * 2047.0 + 2047.0));
    let specular = u32(round(saturate(surface.specular) * 15.0));
    let extra = select(surface.transmission + surface.scatter, min(surface.emission, vec3f(HALF_MAX)), surface.shading == SHADING_METALLIC);
    let third = select(surface.sunlight, surface.metallic, surface.shading == SHADING_METALLIC);
    let words = vec4u(
        pack4x8unorm(vec4f(sqrt(saturate(surface.albedo)), surface.roughness)),
        normal.x | (normal.y << 12u) | (specular << 24u) | (surface.shading << 28u),
        pack2x16float(extra.rg),
        pack2x16float(vec2f(extra.b, 0.0)) | pack4x8unorm(vec4f(0.0, 0.0, surface.occlusion, third)),
    );
    store_surface_words(pixel, words);
    if pixel.live {
        store_label(pixel.at, surface.label);
        store_motion(pixel.at, surface.motion);
    }
}

@default fn store_surface_words(pixel: Pixel, words: vec4u) {
    if pixel.live {
        textureStore(surfaces_out, pixel.at, words);
    }
}

@default fn store_label(pixel: vec2u, label: u32) {}

@default fn store_motion(pixel: vec2u, motion: vec3f) {}

fn load_surface(pixel: vec2u) -> Surface {
    return unpack_surface(textureLoad(surfaces, pixel, 0));
}

fn unpack_surface(words: vec4u) -> Surface {
    let color = unpack4x8unorm(words.x);
    let shares = unpack4x8unorm(words.w);
    let normal = (vec2f(vec2u(words.y, words.y >> 12u) & vec2u(4095u)) - 2047.0) / 2047.0;
    let extra = vec3f(unpack2x16float(words.z), unpack2x16float(words.w).x);
    var surface = plain_surface(color.rgb * color.rgb, octahedron_to_direction(normal), color.a, LABEL_SKY);
    surface.shading = words.y >> 28u;
    let is_metallic = surface.shading == SHADING_METALLIC;
    surface.specular = f32((words.y >> 24u) & 15u) / 15.0;
    surface.occlusion = shares.z;
    surface.metallic = select(0.0, shares.w, is_metallic);
    surface.sunlight = select(shares.w, 1.0, is_metallic);
    surface.emission = select(vec3f(0.0), extra, is_metallic);
    let is_foliage = surface.shading == SHADING_FOLIAGE;
    surface.transmission = select(vec3f(0.0), extra, is_foliage);
    surface.scatter = select(extra, vec3f(0.0), is_metallic || is_foliage);
    return surface;
}
