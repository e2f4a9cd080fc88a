// How a point of a part looks.
#import "render/scatter/parts.wgsl"

var foliage_colors: texture_2d<f32>;
var foliage_forms: texture_2d<f32>;
var bark_textures: texture_2d_array<f32>;

const CROWN_SHARE = 0.55; // Of a leaf's normal, that is the direction out of the crown.
const CRUST = vec3f(0.062, 0.06, 0.055); // These two are how stone weathers.
const RUST = vec3f(1.02, 0.92, 0.72);

// Brightness about 1, the slope of the relief, and a field of patches about 0.5.
struct Grain { value: f32, slope: vec3f, patches: f32 }

// A texture seen along the three axes, repeated every `size` metres. `pixel` is in metres too.
fn grain_at(layer: u32, point: vec3f, normal: vec3f, size: f32, pixel: f32) -> Grain {
    let p = point / size;
    let mip = log2(pixel * f32(textureDimensions(bark_textures).x) / size) - 0.4;
    let x = textureSampleLevel(bark_textures, linear_repeat, p.zy, layer, mip) - 0.5;
    let y = textureSampleLevel(bark_textures, linear_repeat, p.xz + 0.3, layer, mip) - 0.5;
    let z = textureSampleLevel(bark_textures, linear_repeat, p.xy + 0.6, layer, mip) - 0.5;
    let squares = normal * normal;
    let sharp = squares * squares * squares;
    let w = sharp / (sharp.x + sharp.y + sharp.z + 1e-9);
    let blend = w.x * x + w.y * y + w.z * z + 0.5;
    let slope = w.x * vec3f(0.0, x.z, x.y) + w.y * vec3f(y.y, 0.0, y.z) + w.z * vec3f(z.y, z.z, 0.0);
    return Grain(2.5 * blend.r, 4.0 * slope, blend.a);
}

fn albedo_of(roots: u32) -> vec3f {
    let root = unpack4x8unorm(roots).rgb;
    return root * root;
}

// Bark, stone or moss at a `point` of the model, with its `normal` there.
fn hard_look(part: Part, tree: Tree, point: vec3f, normal: vec3f, openness: f32, pixel: f32) -> Look {
    let layer = layer_of(part);
    let stains = models.each[tree.model].stains;
    let solid = f32(kind_of(part) == PART_FACET);
    let stone = f32(layer == models.stone_layer);
    let cushion = f32(layer == models.moss_layer);
    let metres = point * tree.height + 7.0 * to_unit(tree.seed);
    let fine = grain_at(layer, metres, normal, 1.0, pixel);
    let broad = grain_at(select(models.moss_layer, layer, solid > 0.0), metres, normal, 3.7, pixel); // Moss mottles any stem.
    let tint = albedo_of(part.tint);
    let patches = 0.5 * (fine.patches + broad.patches);
    // Rain streaks it, and a dark crust grows where it stays damp.
    let streaks = value_noise(vec2f((2.2 + 7.0 * (1.0 - solid)) * (metres.x + 0.7 * metres.z), 0.9 * metres.y), 3u);
    var albedo = tint * (0.72 + 0.56 * streaks);
    albedo *= mix(vec3f(1.0), RUST, stone * smooth_ramp(0.55, 0.9, streaks));
    let crusted = 0.6 * patches + 0.3 * streaks + 0.1 * broad.value - 0.25 * ramp(0.55, 0.1, point.y);
    albedo = mix(albedo, CRUST, smooth_ramp(0.585, 0.53, crusted) * 0.55 * stone);
    let colonies = mix(fine.patches, broad.patches, 0.3 * stone) + 0.55 * (broad.patches - 0.5) + 0.15 * (streaks - 0.5);
    let lichen = mix(albedo_of(stains.y), albedo_of(stains.z), stone * smooth_ramp(0.56, 0.5, broad.patches));
    albedo = mix(albedo, lichen, smooth_ramp(0.65, 0.66, colonies) * (0.2 + 0.6 * stone));
    albedo = mix(albedo, CRUST, smooth_ramp(0.3, 0.27, colonies) * 0.8 * stone);
    let low = ramp(1.3, 0.0, point.y * tree.height) * (1.0 - solid) * ramp(1.0, 3.0, tree.height);
    let damp = (0.12 + tree.crowding) * (solid * (0.3 + normal.y) + low);
    // Even in the open, it takes hold in a stone's cracks and hollows, where they face the sky.
    let sheltered = stone * (1.6 * (1.0 - openness) * saturate(0.4 + normal.y) + 0.9 * (0.5 - streaks));
    let mossy = smooth_ramp(0.5 + 0.1 * stone, 0.95 - 0.2 * stone, damp + sheltered + 2.5 * patches - 0.95 - 0.3 * fine.value);
    albedo = mix(albedo, albedo_of(stains.x) * (0.6 + 0.9 * colonies), mossy);
    // Fallen needles gather round a cushion of moss.
    let cushioned = mix(albedo_of(stains.w), tint * (0.7 + 0.6 * streaks), smooth_ramp(0.35, 0.6, patches + 0.5 * point.y - 0.05));
    albedo = mix(albedo, cushioned, cushion) * fine.value * mix(1.0, broad.value, 0.2 + 0.5 * solid);
    albedo *= 1.0 + models.each[tree.model].tint;
    let slope = fine.slope + broad.slope * (0.3 + 0.4 * stone);
    let bumped = normalize(normal - slope + normal * dot(normal, slope));
    return Look(albedo, 0.0, tree.axes * bumped, min(0.45 + 0.55 * fine.value, 1.0));
}

// `position` is where the view's ray met the part, and `pixel` the metres that a pixel spans there.
fn part_look(part: Part, card: Card, tree: Tree, position: vec3f, to_view: vec3f, pixel: f32) -> Look {
    let face = cross(card.across, card.along);
    let offset = position - card.corner;
    let uv = card_uv(card, position, to_view);
    let is_wood = kind_of(part) == PART_WOOD;
    let is_facet = kind_of(part) == PART_FACET;
    let base = unpack4x8snorm(part.light.x);
    let side = select(vec4f(0.0), unpack4x8snorm(part.light.z) - base, is_facet || is_skin(kind_of(part)));
    let light = base + uv.y * (unpack4x8snorm(part.light.y) - base) + uv.x * side;
    let across = normalize(card.across + 1e-12);
    let along = normalize(card.along + 1e-12);
    let facing = normalize(face + 1e-20) * select(-1.0, 1.0, dot(face, to_view) > 0.0);

    let radius = mix(part.across.x, part.across.y, uv.y);
    let x = clamp((2.0 * uv.x - 1.0) * part.across.x / max(radius, 1e-9), -1.0, 1.0);
    let outward = (across * x + facing * sqrt(1.0 - x * x)) * tree.axes;
    let axial = (dot(offset, along) - 0.125 * length(card.across)) / tree.height;
    let on_wood = part.base + normalize(part.along) * axial + outward * radius;
    let flare = normalize(part.along) * (part.across.x - part.across.y) / length(part.along);
    let on_facet = part.base + uv.x * part.across + uv.y * part.along;
    let normal = normalize(select(light.xyz, outward + flare, is_wood));
    var look = hard_look(part, tree, select(on_facet, on_wood, is_wood), normal, light.w, pixel);

    let at = picture_uv(textureDimensions(foliage_colors), FOLIAGE_TILE, foliage_tile(kind_of(part)), uv, card.mip);
    var leaf = decode_look(
        textureSampleLevel(foliage_colors, mip_sampler, at, f32(card.mip)),
        textureSampleLevel(foliage_forms, mip_sampler, at, f32(card.mip)),
    );
    leaf.albedo *= 4.0 * albedo_of(part.tint);
    leaf.normal = mix(mat3x3f(across, along, facing) * leaf.normal, tree.axes * light.xyz, CROWN_SHARE);
    if kind_of(part) < PART_WOOD {
        look = leaf;
    }
    if is_skin(kind_of(part)) {
        let root = skin_texel(part.flex, layer_of(part), uv, card.mip).rgb;
        // What is not a leaf is lit on the side that shows.
        let turned = tree.axes * light.xyz;
        let side = select(1.0, -1.0, part.phase == 0.0 && dot(turned, facing) < 0.0);
        let albedo = root * root * albedo_of(part.tint);
        // A leaf that is painted bright has little light left to let through.
        look = Look(albedo, part.phase * (1.0 - albedo.g), side * turned, 1.0);
    }
    look.normal = normalize(look.normal + 1e-6);
    look.openness *= select(light.w, sqrt(light.w), is_facet);
    look.albedo *= select(1.0, sqrt(light.w), is_facet); // Dirt gathers in a stone's cracks.
    return look;
}
