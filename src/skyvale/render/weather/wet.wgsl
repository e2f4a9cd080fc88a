// What is wet is darker and shines, and where it is level, water stands on it.
#import "gpu/library/noise.wgsl"
#import "render/frame/ground.wgsl"
#import "render/frame/shelter.wgsl"
#import "render/frame/weather.wgsl"
#import "render/frame/wet.wgsl"

const TURNED_BACK = 0.55; // The share of a surface's light that a film reflects onto it again.
const FILM_ROUGHNESS = 0.33;
const FILM_SPECULAR = 0.5; // Water's F0 is 0.02.
const PUDDLES_FROM = 0.3; // Of `soaking`.
const SILT = vec3f(0.045, 0.035, 0.022); // The albedo of muddy water, which hides the gravel in it.
const PUDDLE_ROUGHNESS = 0.04;

struct Wet { soaking: f32 }
var<uniform> wet: Wet;

// How far the water stands over the ground's small unevenness: above 0 in a puddle.
fn puddle_level(position: vec3f, normal: vec3f, is_terrain: bool, soaking: f32) -> f32 {
    let xz = position.xz;
    let turned = mat2x2f(0.8, 0.6, -0.6, 0.8) * xz;
    let unevenness = 0.6 * value_noise(xz / 2.3, 31u) + 0.28 * value_noise(turned / 0.8, 32u) + 0.12 * value_noise(xz / 0.19, 33u);
    let cover = ground_cover(xz);
    let on_path = 1.0 - path_wear(xz).turf;
    let gathers = select(0.36, max(0.1 + 0.42 * cover.wetness, 0.6 * on_path), is_terrain);
    let slope = length(select(normal, ground_normal(xz), is_terrain).xz);
    // Ruts and steps hold water on a hillside, where a made floor would shed it.
    let drains = slope * select(12.0, mix(3.0, 0.9, on_path), is_terrain) + f32(normal.y < 0.0);
    return gathers * ramp(PUDDLES_FROM, 1.0, soaking) - drains - unevenness - 0.6 * length(normal.xz) * f32(is_terrain) * (1.0 - on_path);
}

@hook fn rain_wetted(dry: Surface, position: vec3f, pixel: vec2u) -> Surface {
    let kind = id_at(pixel_index(pixel)).x >> ID_BITS;
    let is_leaf = any(dry.transmission > vec3f(0.0)) || dry.shading == SHADING_SWARD;
    // Rain wets what faces up, runs down walls, and leaves what overhangs dry.
    let facing = select(mix(0.75, 1.0, saturate(dry.normal.y)) * ramp(-0.5, -0.1, dry.normal.y), 1.0, is_leaf);
    let soaking = wet.soaking * facing * open_above(position + 0.2 * dry.normal * f32(!is_leaf));

    // Pores darken most, and leaves, metal and what is polished have none (Lekner and Dorf 1988).
    let porous = select(ramp(0.1, 0.6, dry.roughness), 0.35, is_leaf) * (1.0 - dry.metallic);
    let turned = TURNED_BACK * porous * sqrt(soaking);
    let darker = (1.0 - turned) / (1.0 - turned * dry.albedo);
    var surface = dry;
    surface.albedo *= darker;
    surface.scatter *= darker;
    // Turf has no film, since that lies on its blades.
    let film = soaking * select(1.0, 0.4, is_leaf) * dry.occlusion;
    surface.roughness = mix(dry.roughness, min(dry.roughness, FILM_ROUGHNESS), film);
    surface.specular = mix(dry.specular, max(dry.specular, FILM_SPECULAR), film * f32(!is_leaf));

    // Too far off to show their shapes, puddles are left to the film.
    let offset = position - view.position;
    let metres = length(offset) / view.focal;
    let near = ramp(0.6, 0.15, metres);
    // Snow, the only bright ground, drinks what falls on it.
    let holds = kind == KIND_MESH || (kind == KIND_TERRAIN && dry.albedo.b < 0.5);
    if !holds || near == 0.0 || soaking <= PUDDLES_FROM {
        return surface;
    }
    let level = puddle_level(position, dry.normal, kind == KIND_TERRAIN, soaking);
    surface.albedo *= 1.0 - 0.45 * smooth_ramp(-0.08, 0.02, level) * near * porous;
    let puddle = smooth_ramp(0.0, 0.025, level) * near;
    if puddle > 0.0 {
        let along = metres * length(offset) / max(abs(offset.y), 1e-3);
        let rings = rain_rings(position, mix(metres, along, 0.3));
        surface.albedo = mix(surface.albedo, min(surface.albedo, SILT), 0.9 * ramp(0.0, 0.08, level) * f32(kind == KIND_TERRAIN));
        surface.scatter *= 1.0 - 0.6 * puddle;
        surface.normal = normalize(mix(dry.normal, vec3f(-rings.x, 1.0, -rings.y), puddle));
        surface.roughness = mix(surface.roughness, PUDDLE_ROUGHNESS + 0.6 * sqrt(sqrt(rings.z)), puddle);
        surface.specular = mix(surface.specular, 1.0, puddle);
        surface.occlusion = mix(dry.occlusion, sqrt(dry.occlusion), puddle);
    }
    return surface;
}
