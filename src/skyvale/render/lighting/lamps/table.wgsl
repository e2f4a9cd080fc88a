// The lamps of a world, and which of them may reach a place.
//
// The ground is cut into strips along x, and again along z. Each strip has a bit for each lamp that
// reaches it, so those of a place are the bits that its two strips share. No view is involved.
#import "gpu/library/math.wgsl"
#import "render/frame/air.wgsl"
#import "render/frame/lamps.wgsl"

const LAMP_STRIPS = 256u;

struct Lamp {
    position: vec3f,
    range: f32,
    color: vec3f, // What a white matte surface that faces it from 1 m returns.
    radius: f32,
    axis: vec3f,
    rim: f32, // The cosine of the cone's edge, or -2 for no cone.
    bounds: vec3f, // The centre of a sphere round all that it lights,
    reach: f32, // and its radius.
    sharpness: f32, // 1 over the span of cosines in which the cone fades.
}
struct LampGrid { corner: vec2f, strips_a_metre: vec2f, words: u32, count: u32 }

var<storage, read> lamps: array<Lamp>;
var<storage, read> lamp_strips: array<u32>;
var<uniform> lamp_grid: LampGrid;

// The share of a lamp's light that passes its shadow map, from one tap.
@default fn lamp_shadow_in_air(index: u32, position: vec3f) -> f32 {
    return 1.0;
}

@hook fn lamps_near(position: vec3f) -> LampWalk {
    let strip = (position.xz - lamp_grid.corner) * lamp_grid.strips_a_metre;
    let inside = all(strip >= vec2f(0.0)) && all(strip < vec2f(f32(LAMP_STRIPS)));
    let columns = (vec2u(select(vec2f(0.0), strip, inside)) + vec2u(0u, LAMP_STRIPS)) * lamp_grid.words;
    return LampWalk(0u, columns, select(lamp_grid.words, 0u, inside), 0u);
}

@hook fn next_lamp(walk: ptr<function, LampWalk>) -> bool {
    var now = *walk;
    while now.bits == 0u && now.word < lamp_grid.words {
        now.bits = lamp_strips[now.columns.x + now.word] & lamp_strips[now.columns.y + now.word];
        now.word++;
    }
    let found = now.bits != 0u;
    now.index = select(0u, 32u * (now.word - 1u) + firstTrailingBit(now.bits), found);
    now.bits &= now.bits - 1u;
    *walk = now;
    return found;
}

// The share of the inverse square that is left by the cone and the range, as in KHR_lights_punctual.
fn lamp_share(lamp: Lamp, outwards: vec3f, squared: f32) -> f32 {
    let within = saturate(1.0 - square(squared / square(lamp.range)));
    return within * square(saturate((dot(outwards, lamp.axis) - lamp.rim) * lamp.sharpness));
}

// A lamp as a point sees it.
fn lamp_light(lamp: Lamp, position: vec3f) -> Light {
    let offset = lamp.position - position;
    let squared = max(dot(offset, offset), 1e-12);
    let nearness = inverseSqrt(squared);
    let share = lamp_share(lamp, -offset * nearness, squared) / max(squared, square(lamp.radius));
    return Light(offset * nearness, min(lamp.radius * nearness, 1.0), lamp.color * share);
}

@hook fn lamp_past_shadows(index: u32, position: vec3f) -> Light {
    var light = lamp_light(lamps[index], position);
    light.color *= lamp_shadow_in_air(index, position);
    return light;
}

@hook fn lamplight_in_air(position: vec3f, V: vec3f, forwards: f32) -> vec3f {
    var sum = vec3f(0.0);
    var walk = lamps_near(position);
    while next_lamp(&walk) {
        let light = lamp_past_shadows(walk.index, position);
        sum += light.color * 0.25 * scattering_lobe(-dot(light.direction, V), forwards);
    }
    return sum;
}
