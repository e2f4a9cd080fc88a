// What a feature knows about a pixel, for the one kernel that lights them all.
#import "render/common/math.wgsl"
#import "render/common/pixels.wgsl"

// The classes of `frame.labels`. Users store these numbers, so new ones go last.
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

// Whether `motion` is wanted. `View.shade` sets it: compute motion under `if FLOW`.
override FLOW: bool = false;

struct Surface {
    albedo: vec3f,
    normal: vec3f, // Unit. It is used as given: turn a two-sided one towards the view first.
    roughness: f32,
    specular: f32, // Scales a dielectric's reflection: 1 is F0 = 0.04, and 0 is matte.
    metallic: f32,
    occlusion: f32, // The share of the sky's light that arrives.
    sunlight: f32, // The share of direct light that detail too fine for shadow maps lets by.
    // Of the next three, a tree or shrub keeps the first, a mesh the last, and others `scatter`.
    transmission: vec3f, // Albedo for light from behind.
    scatter: vec3f, // Added to the answer to the first light: a sward's is not Lambert's. Signed.
    emission: vec3f,
    label: u32,
    motion: vec3f, // Metres moved since `winds.before`.
}

fn plain_surface(albedo: vec3f, normal: vec3f, roughness: f32, label: u32) -> Surface {
    return Surface(albedo, normal, roughness, 1.0, 0.0, 1.0, 1.0, vec3f(0.0), vec3f(0.0), vec3f(0.0), label, vec3f(0.0));
}

var surfaces: texture_2d<u32>;
var surfaces_out: texture_storage_2d<rgba32uint, write>;
var motion_out: texture_storage_2d<rgba32float, write>;

// Colours are stored as square roots, which spends 8 bits where dark foliage needs them.
fn store_surface(pixel: Pixel, surface: Surface) {
    let normal = vec2u(round(direction_to_octahedron(surface.normal) * 2047.0 + 2047.0));
    let specular = u32(round(saturate(surface.specular) * 15.0));
    let extra = select(surface.transmission + surface.scatter, min(surface.emission, vec3f(HALF_MAX)), surface.label == LABEL_MESH);
    let third = select(surface.sunlight, surface.metallic, surface.label == LABEL_MESH);
    let words = vec4u(
        pack4x8unorm(vec4f(sqrt(saturate(surface.albedo)), surface.roughness)),
        normal.x | (normal.y << 12u) | (specular << 24u) | (surface.label << 28u),
        pack2x16float(extra.rg),
        pack2x16float(vec2f(extra.b, 0.0)) | pack4x8unorm(vec4f(0.0, 0.0, surface.occlusion, third)),
    );
    store_surface_words(pixel, words);
    if pixel.live {
        store_motion(pixel.at, surface.motion);
    }
}

@default fn store_surface_words(pixel: Pixel, words: vec4u) {
    if pixel.live {
        textureStore(surfaces_out, pixel.at, words);
    }
}

@default fn store_motion(pixel: vec2u, motion: vec3f) {}

fn load_surface(pixel: vec2u) -> Surface {
    return unpack_surface(textureLoad(surfaces, pixel, 0));
}

fn unpack_surface(words: vec4u) -> Surface {
    let color = unpack4x8unorm(words.x);
    let shares = unpack4x8unorm(words.w);
    let normal = (vec2f(vec2u(words.y, words.y >> 12u) & vec2u(4095u)) - 2047.0) / 2047.0;
    let extra = vec3f(unpack2x16float(words.z), unpack2x16float(words.w).x);
    var surface = plain_surface(color.rgb * color.rgb, octahedron_to_direction(normal), color.a, words.y >> 28u);
    let is_mesh = surface.label == LABEL_MESH;
    surface.specular = f32((words.y >> 24u) & 15u) / 15.0;
    surface.occlusion = shares.z;
    surface.metallic = select(0.0, shares.w, is_mesh);
    surface.sunlight = select(shares.w, 1.0, is_mesh);
    surface.emission = select(vec3f(0.0), extra, is_mesh);
    let is_foliage = surface.label == LABEL_TREE || surface.label == LABEL_SHRUB;
    surface.transmission = select(vec3f(0.0), extra, is_foliage);
    surface.scatter = select(extra, vec3f(0.0), is_mesh || is_foliage);
    return surface;
}
