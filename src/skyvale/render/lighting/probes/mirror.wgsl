// What a mesh mirrors, from the nearest probe. The sky comes from its own, finer map.
#import "render/lighting/light.wgsl"
#import "render/lighting/probes/layout.wgsl"

override PROBE_STEPS: u32 = 16u;
const PROBE_HALVINGS = 4u;
const PROBE_REACH = vec2f(3.0, 6.0); // Sizes of its object, over which a probe stops serving others.
const PROBE_ROUGHNESS = vec2f(0.5, 0.7); // Over which the land's mean light serves as well.
const LOBE_TEXELS = 1.65; // A level's side that suits GGX's alpha of 1.

var<storage, read> probe_texels: array<vec2u>;

fn probe_distance(probe: u32, direction: vec3f) -> f32 {
    let side = probes.side;
    let texel = min(vec2u((0.5 + 0.5 * direction_to_octahedron(direction)) * f32(side)), vec2u(side - 1u));
    return bitcast<f32>(probe_texels[probe_distances(probe) + texel.y * side + texel.x].x);
}

fn probe_light(probe: u32, level: u32, direction: vec3f) -> vec4f {
    let place = (0.5 + 0.5 * direction_to_octahedron(direction)) * f32(probes.side >> level) - 0.5;
    var light = vec4f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let texel = floor(place) + vec2f(vec2i(corner & 1, corner >> 1u));
        let weights = 1.0 - abs(texel - place);
        light += weights.x * weights.y * unpack_light(probe_texels[probe_texel(probe, level, vec2i(texel))]);
    }
    return light;
}

// Where the probe sees what a ray from `start` meets. The ray is followed through the probe's
// distances (Szirmay-Kalos et al. 2005): as `share` runs from 0 to 1, it runs out to infinity.
fn probe_parallax(probe: u32, start: vec3f, direction: vec3f, steps: u32) -> vec3f {
    let unit = max(length(start), 1e-6);
    var span = vec2f(0.0, 1.0);
    var before = unit;
    var is_met = false;
    var last_clear = 0.0;
    for (var step = 1u; step <= steps && !is_met; step++) {
        let share = f32(step) / (f32(steps) + 0.01);
        let point = start + direction * (unit * share / (1.0 - share));
        let seen = probe_distance(probe, point);
        // A ray that was already far behind a thing passes it by.
        is_met = length(point) > seen && before < 1.3 * seen;
        span = select(vec2f(share, 1.0), vec2f(span.x, share), is_met);
        before = length(point);
        last_clear = select(share, last_clear, before > seen);
    }
    for (var halving = 0u; halving < select(0u, PROBE_HALVINGS, is_met); halving++) {
        let share = 0.5 * (span.x + span.y);
        let point = start + direction * (unit * share / (1.0 - share));
        span = select(vec2f(share, span.y), vec2f(span.x, share), length(point) > probe_distance(probe, point));
    }
    // What lies behind a thing is unknown, so a ray that ends there takes what it last saw beside it.
    return mix(start / unit, direction, select(last_clear, span.y, is_met || last_clear == 0.0));
}

@hook fn mesh_mirrors(otherwise: vec3f, around: Surroundings, direction: vec3f, roughness: f32, open: f32) -> vec3f {
    let position = around.position;
    var probe = 0u;
    var least = vec2f(FAR, 1.0); // Metres to the nearest box, and its size.
    for (var index = 0u; index < probes.count; index++) {
        let each = probes.each[index];
        let found = vec2f(distance(position, clamp(position, each.low, each.high)), distance(each.low, each.high));
        // Of boxes that overlap, the smaller one serves.
        let is_nearer = found.x + 0.01 * found.y < least.x + 0.01 * least.y;
        probe = select(probe, index, is_nearer);
        least = select(least, found, is_nearer);
    }
    let serves = ramp(PROBE_REACH.y, PROBE_REACH.x, least.x / least.y) * ramp(PROBE_ROUGHNESS.y, PROBE_ROUGHNESS.x, roughness);
    if serves == 0.0 {
        return otherwise;
    }
    let start = position - probes.each[probe].position;
    let seen = probe_parallax(probe, start, direction, select(0u, PROBE_STEPS, serves > 0.0));
    // A pixel of a ball of the object's size mirrors a cone of about this radius.
    let pixel_cone = 1.0 / (least.y * pixels_per_metre(position));
    let coarsest = f32(firstLeadingBit(probes.side / SMALLEST_PROBE));
    let level = clamp(log2(f32(probes.side) * max(square(roughness), pixel_cone) / LOBE_TEXELS), 0.0, coarsest - 0.01);
    let land = mix(probe_light(probe, u32(level), seen), probe_light(probe, u32(level) + 1u, seen), fract(level));
    var sky = around;
    sky.has_land = false;
    // The probe does not hold its own object, whose deep recesses would then mirror the outdoors.
    let mirrored = (land.rgb + (1.0 - land.a) * glossy_light(sky, direction, roughness)) * mix(0.2, 1.0, ramp(0.05, 0.12, open));
    return mix(otherwise, mirrored, serves);
}
