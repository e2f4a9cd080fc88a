// Reading the materials' textures: see images.py.
#import "render/meshes/data.wgsl"

override TEXTURE_SLOTS: u32 = 0u; // A bit for each slot that any material fills.
override MAPPINGS: bool = false; // Whether any texture has a `TextureMapping`.
override CUTS_OUT: bool = false; // Whether any surface has holes.

const SLOT_ALBEDO = 0u;
const SLOT_EMISSION = 1u;
const SLOT_METALLIC_ROUGHNESS = 2u;
const SLOT_NORMAL = 3u;
const SLOT_OCCLUSION = 4u;
const SLOT_TRANSMISSION = 5u;
const SLOT_THICKNESS = 6u;
const SLOT_CLEARCOAT = 7u;
const SLOT_CLEARCOAT_ROUGHNESS = 8u;
const SLOT_CLEARCOAT_NORMAL = 9u;
const SLOT_SHEEN = 10u;
const SLOT_SHEEN_ROUGHNESS = 11u;
const SLOT_SPECULAR = 12u;
const SLOT_SPECULAR_COLOR = 13u;
const COLOR_SLOTS = 9219u; // A bit for each that holds sRGB: albedo, emission, sheen, specular colour.
const IMAGE_RECORDS = 3u; // For each slot: the image, then the two rows of its mapping.

const WRAP_REPEAT = 0u;
const WRAP_CLAMP = 1u;
const WRAP_MIRROR = 2u;
const LEAST_WEIGHT = 0.000001; // Of a texel with no alpha, which counts only among its like.

var mesh_texels: texture_2d<f32>; // Every mip of every texture, end to end.

struct Image {
    first: u32,
    size: vec2u,
    mips: u32, // 0 if the material has no texture in the slot.
    is_color: bool,
    by_alpha: bool, // Whether a texel's colour counts as much as its alpha.
    uvs: mat3x2f, // Where a face's corners lie in it.
    wrap: vec2u,
    nearest: vec3<bool>, // When it is magnified, when it is minified, and among mips.
}

fn is_filled(slot: u32) -> bool {
    return (TEXTURE_SLOTS & (1u << slot)) != 0u;
}

fn has_alpha_texture(mesh: u32) -> bool {
    return is_filled(SLOT_ALBEDO) && mesh_record(mesh, MATERIAL_RECORDS).w > 0xffu;
}

// As it lies on a face whose first set of coordinates is `uvs`.
fn load_image(mesh: u32, slot: u32, face: vec3u, uvs: mat3x2f) -> Image {
    let at = MATERIAL_RECORDS + IMAGE_RECORDS * slot;
    let own = mesh_record(mesh, at);
    let is_color = (COLOR_SLOTS & (1u << slot)) != 0u;
    let by_alpha = CUTS_OUT && is_color && own.w > 0xffu;
    var image = Image(own.x, max(own.yz, vec2u(1u)), own.w & 0xffu, is_color, by_alpha, uvs, vec2u(WRAP_REPEAT), vec3(false));
    if MAPPINGS {
        let u = mesh_record(mesh, at + 1u);
        let v = mesh_record(mesh, at + 2u);
        let choices = ((vec4u(u.w) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u)) != vec4u(0u);
        if choices.w {
            image.uvs = load_attributes(face, 2u).uvs;
        }
        let rows = mat2x3f(bitcast<vec3f>(u.xyz), bitcast<vec3f>(v.xyz));
        image.uvs = mat3x2f(vec3f(image.uvs[0], 1.0) * rows, vec3f(image.uvs[1], 1.0) * rows, vec3f(image.uvs[2], 1.0) * rows);
        image.wrap = vec2u(v.w & 3u, v.w >> 2u);
        image.nearest = choices.xyz;
    }
    return image;
}

fn wrapped(cell: vec2f, size: vec2f, wrap: vec2u) -> vec2u {
    let period = select(size, 2.0 * size, wrap == vec2u(WRAP_MIRROR));
    let repeated = cell - period * floor((cell + 0.5) / period);
    let inside = select(min(repeated, 2.0 * size - 1.0 - repeated), cell, wrap == vec2u(WRAP_CLAMP));
    return vec2u(clamp(inside, vec2f(0.0), size - 1.0));
}

// `linear_from_srgb` within 0.08%, a tenth of a byte's step. A pixel decodes eight texels of each
// image, so the power 2.4 is a square times a cubic in the root.
fn decode_texel(color: vec3f) -> vec3f {
    let base = (color + 0.055) * (1.0 / 1.055);
    let root = sqrt(base);
    let curved = base * base * (0.05563 + root * (1.1774 + root * (0.09371 * root - 0.32674)));
    return select(curved, color * (1.0 / 12.92), color < vec3f(0.04045));
}

// Ready to be averaged: in linear light, and times its alpha if that is its weight.
fn load_texel(image: Image, index: u32) -> vec4f {
    let bits = mesh_layout.image_row_bits;
    let texel = textureLoad(mesh_texels, vec2u(index & ((1u << bits) - 1u), index >> bits), 0);
    let weight = select(1.0, max(texel.a, LEAST_WEIGHT), image.by_alpha);
    return vec4f(select(texel.rgb, decode_texel(texel.rgb), image.is_color), 1.0) * weight;
}

// The image's first mip, between four of `load_texel`.
fn tap_mip(image: Image, uv: vec2f, nearest: bool) -> vec4f {
    let size = vec2f(image.size);
    let p = uv * size - 0.5;
    let cell = floor(p);
    let t = select(p - cell, step(vec2f(0.5), p - cell), nearest);
    let low = wrapped(cell, size, image.wrap);
    let high = wrapped(cell + 1.0, size, image.wrap);
    let rows = image.first + vec2u(low.y, high.y) * image.size.x;
    let top = mix(load_texel(image, rows.x + low.x), load_texel(image, rows.x + high.x), t.x);
    let bottom = mix(load_texel(image, rows.y + low.x), load_texel(image, rows.y + high.x), t.x);
    return mix(top, bottom, t.y);
}

// The image without its first mip, unless that is its last.
fn next_mip(image: Image) -> Image {
    let step = u32(image.mips > 1u);
    var next = image;
    next.first += step * image.size.x * image.size.y;
    next.size = max(image.size >> vec2u(step), vec2u(1u));
    next.mips -= step;
    return next;
}

// White where there is no image. `footprint` holds a pixel's weights of the face's corners, and how
// they change to the next pixel across and down.
fn sample_image(image: Image, footprint: mat3x3f) -> vec4f {
    let uv = image.uvs * footprint;
    let steps = vec2f(length(uv[1] * vec2f(image.size)), length(uv[2] * vec2f(image.size)));
    // Between the two axes of the footprint: a floor at a glancing angle keeps some detail.
    let texels = max(sqrt(steps.x * steps.y), 0.5 * max(steps.x, steps.y));
    let exact = log2(clamp(texels, 1.0, 65536.0));
    let mip = select(exact, round(exact), image.nearest.z);
    var finer = image;
    for (var level = 1u; level <= u32(mip); level++) {
        finer = next_mip(finer);
    }
    let nearest = select(image.nearest.x, image.nearest.y, texels > 1.0);
    let sum = mix(tap_mip(finer, uv[0], nearest), tap_mip(next_mip(finer), uv[0], nearest), fract(mip));
    return select(vec4f(1.0), vec4f(sum.rgb / select(1.0, sum.a, image.by_alpha), sum.a), image.mips > 0u);
}
