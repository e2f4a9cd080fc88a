// The light that fog scatters once, from the lamps to the view: halos and beams.
#import "render/frame/pixels.wgsl"
#import "render/lighting/lamps/table.wgsl"

override SHADOWED_STEPS: u32 = 24u; // Along a ray, for a lamp that may have shafts.
const PLAIN_STEPS = 8u;
const GLOW_TILE = 16u; // Pixels.

struct GlowPlan { shadowed: array<vec4u, 2> } // The lamps that have maps.

var<uniform> glow_plan: GlowPlan;
var<storage, read_write> glow_tiles: array<u32>; // For each tile, a bit for each lamp.
var<storage, read_write> lamp_fogs: array<f32>; // The extinction a metre round each lamp.
var color_before: texture_2d<f32>;

// Whatever kinds of fog the scene has, this is the mean of them between the view and a lamp.
@compute @workgroup_size(64)
fn measure_fog(@builtin(global_invocation_id) id: vec3u) {
    let offset = lamps[min(id.x, lamp_grid.count - 1u)].position - view.eye + vec3f(0.0, 1e-3, 0.0);
    let position = view.eye + offset + normalize(offset);
    let probe = 1e3; // Far more than the air's own light, which would take the digits.
    let passed = (through_air(vec3f(probe), position).g - through_air(vec3f(0.0), position).g) / probe;
    if id.x < lamp_grid.count {
        lamp_fogs[id.x] = -log(clamp(passed, 1e-5, 1.0)) / length(line_of_sight(position));
    }
}

fn tile_words(tile: vec2u) -> u32 {
    return (tile.y * ((u32(view.size.x) + GLOW_TILE - 1u) / GLOW_TILE) + tile.x) * lamp_grid.words;
}

// z counts the words.
@compute @workgroup_size(8, 8)
fn list_glows(@builtin(global_invocation_id) id: vec3u) {
    let ray = normalize(pixel_ray((vec2f(id.xy) + 0.5) * f32(GLOW_TILE)));
    let spread = f32(GLOW_TILE) / view.focal;
    var bits = 0u;
    for (var index = 32u * id.z; index < min(32u * id.z + 32u, lamp_grid.count); index++) {
        let offset = lamps[index].bounds - view.position;
        let along = max(dot(offset, ray), 0.0);
        let meets = distance(offset, along * ray) < lamps[index].reach + spread * length(offset);
        bits |= u32(meets) << (index & 31u);
    }
    if all(vec2f(id.xy * GLOW_TILE) < view.size) {
        glow_tiles[tile_words(id.xy) + id.z] = bits;
    }
}

// Steps are equal angles as the lamp sees them, which cancels the inverse square (Kulla and Fajardo
// 2012). They span only what lies in its range and its cone, so a beam has a clean edge.
fn glow_of(index: u32, ray: vec3f, span: vec2f, dither: f32) -> vec3f {
    let lamp = lamps[index];
    let along = dot(lamp.position - view.position, ray);
    let across = view.position + along * ray - lamp.position;
    let gap = sqrt(dot(across, across) + square(0.5 * lamp.radius));
    let half_chord = sqrt(max(square(lamp.range) - square(gap), 0.0));
    var ends = atan(clamp(span - along, vec2f(-half_chord), vec2f(half_chord)) / gap);
    let axis = vec2f(dot(across, lamp.axis) / gap, dot(ray, lamp.axis));
    let cone = atan2(axis.y, axis.x + 1e-9) + vec2f(-1.0, 1.0) * acos(clamp(lamp.rim / max(length(axis), 1e-6), 0.0, 1.0));
    ends = select(vec2f(max(ends.x, cone.x), min(ends.y, cone.y)), ends, lamp.rim < -1.0);

    let is_shadowed = any(glow_plan.shadowed[0] == vec4u(index)) || any(glow_plan.shadowed[1] == vec4u(index));
    let steps = select(0u, select(PLAIN_STEPS, SHADOWED_STEPS, is_shadowed), ends.y > ends.x);
    let stride = max(ends.y - ends.x, 0.0) / f32(max(steps, 1u));
    let fog = lamp_fogs[index];
    var sum = 0.0;
    for (var step = 0u; step < steps; step++) {
        let angle = ends.x + stride * (f32(step) + 0.5);
        let away = gap / max(cos(angle), 1e-6);
        let outwards = across / away + ray * sin(angle);
        let passed = exp(-fog * (away + along + away * sin(angle) - span.x));
        // Only the shadow is dithered, so that open air has no grain.
        let tapped = lamp.position + across + ray * gap * tan(angle + stride * (dither - 0.5));
        let lit = lamp_share(lamp, outwards, square(away)) * lamp_shadow_in_air(index, tapped);
        sum += lit * passed * (0.6 * scattering_lobe(-sin(angle), 0.7) + 0.4); // As in the sun's mist.
    }
    return lamp.color * (0.25 * fog * sum * stride / gap);
}

@uneven @compute @workgroup_size(8, 8)
fn add_glow(@builtin(global_invocation_id) id: vec3u) {
    let at = min(id.xy, vec2u(view.size) - 1u);
    let pixel = vec2f(at) + 0.5;
    let ray = pixel_ray(pixel);
    let first = view.near / clamp(dot(view.nearest, vec3f(pixel, 1.0)), 1e-9, 1.0);
    let span = vec2f(first, textureLoad(depth_map, at, 0).x) * length(ray);
    // Interleaved gradient noise (Jimenez 2014), which differs for each sample of a pixel.
    let dither = fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))) + view.centre.x);
    var color = textureLoad(color_before, at, 0);
    let words = tile_words(at / GLOW_TILE);
    for (var word = 0u; word < lamp_grid.words; word++) {
        for (var bits = glow_tiles[words + word]; bits != 0u; bits &= bits - 1u) {
            color += vec4f(glow_of(32u * word + firstTrailingBit(bits), normalize(ray), span, dither), 0.0);
        }
    }
    if all(id.xy == at) {
        textureStore(color_out, at, min(color, vec4f(HALF_MAX)));
    }
}
