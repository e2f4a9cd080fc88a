// Works out what light the ground gets from the land that it sees, for a first light and a sky that
// are each of strength 1 (after Nowrouzezahrai and Snyder 2009).
#import "render/frame/ground.wgsl"
#import "render/frame/lights.wgsl"
#import "render/lighting/land/layout.wgsl"

const BEARINGS = 8u;
const STEPS = 16u;
const GROWTH = 1.3; // Of the reach with each step, which then ends 130 texels away.
const LEAST_SEEN = 0.004; // On a plain, this share of the view counts as ground like that underfoot.
const SOME_SHADOW = 0.95; // Of the sun, past the crags and plants that are too small for the map.

// The light that the ground returns of the first light and of the sky.
struct Answer { to_sun: vec3f, to_sky: vec3f }

var lit_land: texture_2d<u32>; // An `Answer` as halves, and the height.
var lit_land_out: texture_storage_2d<rgba32uint, write>;
var land_light_out: texture_storage_2d<rgba16float, write>;

fn answer_of(words: vec4u) -> Answer {
    let reds = unpack2x16float(words.x);
    let greens = unpack2x16float(words.y);
    let blues = unpack2x16float(words.z);
    return Answer(vec3f(reds.x, greens.x, blues.x), vec3f(reds.y, greens.y, blues.y));
}

fn lit_texel(texel: vec2i) -> vec4u {
    return textureLoad(lit_land, clamp(texel, vec2i(0), vec2i(i32(land_map.side) - 1)), 0);
}

fn place_of(texel: vec2i) -> vec3f {
    let xz = land_place(clamp(vec2f(texel), vec2f(0.0), vec2f(land_map.side - 1.0)) + 0.5);
    return vec3f(xz.x, bitcast<f32>(lit_texel(texel).w), xz.y);
}

@compute @workgroup_size(8, 8)
fn light_land(@builtin(global_invocation_id) id: vec3u) {
    let xz = land_place(vec2f(id.xy) + 0.5);
    let metres = land_place(vec2f(id.xy) + 1.0) - land_place(vec2f(id.xy));
    var albedo = vec3f(0.0);
    var shares = vec2f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let spot = xz + metres * (0.5 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 0.25);
        let position = vec3f(spot.x, ground_height(spot), spot.y);
        let normal = ground_normal(spot);
        let sun = saturate(dot(normal, lights.each[0].direction)) * terrain_shadow(position) * SOME_SHADOW;
        albedo += 0.25 * ground_albedo(spot);
        shares += 0.25 * vec2f(sun, terrain_openness(position) * (0.5 + 0.5 * normal.y));
    }
    // Where land hides the sky, light goes to and fro between slopes of about one albedo.
    let kept = albedo / (1.0 - min(albedo, vec3f(0.9)) * (1.0 - shares.y));
    let words = vec3u(pack2x16float(kept.r * shares), pack2x16float(kept.g * shares), pack2x16float(kept.b * shares));
    textureStore(lit_land_out, id.xy, vec4u(words, bitcast<u32>(ground_height(xz))));
}

@compute @workgroup_size(8, 8)
fn gather_light(@builtin(global_invocation_id) id: vec3u) {
    let texel = vec2i(id.xy);
    let here = place_of(texel);
    let normal = normalize(cross(place_of(texel + vec2i(0, 1)) - place_of(texel - vec2i(0, 1)), place_of(texel + vec2i(1, 0)) - place_of(texel - vec2i(1, 0))));
    let own = answer_of(lit_texel(texel));
    var sum = Answer(LEAST_SEEN * own.to_sun, LEAST_SEEN * own.to_sky);
    var seen = LEAST_SEEN;
    var towards = vec2f(0.0);
    for (var bearing = 0u; bearing < BEARINGS; bearing++) {
        let angle = TAU * f32(bearing) / f32(BEARINGS);
        let way = vec2f(cos(angle), sin(angle));
        let tilt = dot(normal.xz, way);
        var horizon = normalize(vec2f(normal.y, -tilt)); // Its run and its rise.
        var reach = 1.0;
        for (var step = 0u; step < STEPS; step++) {
            let far = texel + vec2i(round(reach * way));
            let offset = place_of(far) - here;
            // Far land fills all that lies under the horizontal.
            let rise = max(offset.y, select(-1e9, 0.0, step == STEPS - 1u));
            let next = normalize(vec2f(length(offset.xz) + 1e-3, rise));
            // What shows over the nearer land fills this solid angle ÷ π, weighted by its cosine.
            let cosine = saturate(dot(normalize(horizon + next), vec2f(tilt, normal.y)));
            let weight = max(next.y - horizon.y, 0.0) * cosine * 2.0 / f32(BEARINGS);
            let there = answer_of(lit_texel(far));
            sum = Answer(sum.to_sun + weight * there.to_sun, sum.to_sky + weight * there.to_sky);
            seen += weight;
            towards += weight * there.to_sun.g * way;
            horizon = select(horizon, next, next.y > horizon.y);
            reach = max(reach * GROWTH, reach + 1.0);
        }
    }
    towards /= max(sum.to_sun.g, 1e-6);
    let side = u32(land_map.side);
    textureStore(land_light_out, id.xy, vec4f(sum.to_sun / seen, towards.x));
    textureStore(land_light_out, id.xy + vec2u(0u, side), vec4f(sum.to_sky / seen, towards.y));
    textureStore(land_light_out, id.xy + vec2u(0u, 2u * side), vec4f(own.to_sky, own.to_sun.g / max(own.to_sky.g, 1e-4)));
}
