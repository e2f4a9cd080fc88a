// What the ground's materials share: a point with its pixel's size, tiles, and their grain as a surface.
#import "render/frame/lights.wgsl"
#import "render/frame/surface.wgsl"
#import "render/terrain/layers.wgsl"
#import "render/terrain/palette.wgsl"

override CLOSE_DETAIL: bool = true;

var detail_sampler: sampler;  // It repeats.

// A point on the ground, and the metres that its pixel covers.
struct Spot {
    position: vec3f,
    normal: vec3f,
    pixel: f32,  // Across the line of sight.
    blur: f32,  // On the ground, as the mean of both ways.
    smear: vec3f,  // What the pixel's slant adds, away from the eye.
    rock: Bedrock,
}

fn spot_at(position: vec3f, normal: vec3f, to_eye: vec3f, pixel: f32) -> Spot {
    let facing = max(abs(dot(normal, to_eye)), 0.04);
    let smear = (to_eye - normal * dot(normal, to_eye)) * pixel / facing;
    return Spot(position, normal, pixel, pixel * inverseSqrt(facing), smear, bedrock_at(position.xz));
}

const UPWARDS = mat3x3f(0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);

// How much each of three coordinates, `position * axes`, changes across the pixel.
fn pixel_spans(spot: Spot, axes: mat3x3f) -> vec3f {
    let smeared = spot.smear * axes;
    let out = spot.normal * axes;
    let whole = vec3f(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    return sqrt(square(spot.pixel) * (1.05 * whole - out * out) + smeared * smeared + 1e-12);
}

// `lean` is added to the normal. `proud` and `tone` are about 0 on average.
struct Grain {
    lean: vec3f,
    proud: f32,
    tone: f32,
}

fn scaled(grain: Grain, factor: f32) -> Grain {
    return Grain(factor * grain.lean, factor * grain.proud, factor * grain.tone);
}

fn joined(a: Grain, b: Grain) -> Grain {
    return Grain(a.lean + b.lean, a.proud + b.proud, a.tone + b.tone);
}

// From -0.5 to 0.5, for a tile that is `metres` wide.
fn tile_at(tile: texture_2d<f32>, p: vec2f, metres: f32, blur: f32) -> vec4f {
    let mip = log2(blur * f32(textureDimensions(tile).x) / metres) - 0.6;
    return textureSampleLevel(tile, detail_sampler, p / metres, brilinear(mip)) - 0.5;
}

// Taps of the mottled tile, kilometres, hundreds of metres and metres across their patches.
struct Mottles { vast: vec4f, broad: vec4f, fine: vec4f }

fn mottles_at(spot: Spot) -> Mottles {
    let slanted = spot.position.xz + spot.position.y * vec2f(0.5, 0.3);
    return Mottles(
        tile_at(mottle_tile, slanted.yx, 5300.0, 60.0),
        tile_at(mottle_tile, slanted, 1130.0, spot.blur),
        tile_at(mottle_tile, fray_place(spot.position), FRAY_METRES, spot.blur),
    );
}

fn grained(spot: Spot, grain: Grain, albedo: vec3f, label: u32) -> Surface {
    let lean = grain.lean - spot.normal * dot(grain.lean, spot.normal);
    let tone = exp2(2.2 * grain.tone + 1.6 * min(grain.proud, 0.1));
    var surface = plain_surface(albedo * tone, normalize(spot.normal + lean), 0.85, label);
    surface.occlusion = saturate(0.97 + 1.6 * min(grain.proud, 0.03));
    // Hollows fall into shade as the light grazes the surface.
    surface.sunlight = saturate(0.9 + 2.3 * dot(spot.normal, lights.each[0].direction) + 10.0 * grain.proud);
    surface.specular = 0.25;
    return surface;
}

fn overlay(under: Surface, over: Surface, share: f32) -> Surface {
    var surface = under;
    surface.albedo = mix(under.albedo, over.albedo, share);
    surface.normal = mix(under.normal, over.normal, share);
    surface.roughness = mix(under.roughness, over.roughness, share);
    surface.specular = mix(under.specular, over.specular, share);
    surface.occlusion = mix(under.occlusion, over.occlusion, share);
    surface.sunlight = mix(under.sunlight, over.sunlight, share);
    surface.scatter = mix(under.scatter, over.scatter, share);
    surface.label = select(under.label, over.label, share > 0.5);
    surface.shading = select(under.shading, over.shading, share > 0.5);
    return surface;
}
