// Lays see-through surfaces over the picture: see glass.py.
#import "render/frame/air.wgsl"
#import "render/lighting/brdf.wgsl"

const FAR_BENT = 0.08; // Radians.
const FROST_TAPS = 24u;
const FROST_CELL = 6u; // Pixels a side of a texel of `coarse`.
const UNGLAZED = 1e-3; // The weight of a pixel without glass, which counts only among its like.
const FROST_GAP = 0.3; // How far behind frosted glass things are taken to be, at most: a share of its distance.

// What the layers so far do to a pixel. All zero where there are none.
struct Glazing {
    light: vec3f, // That they add.
    stopped: vec3f, // The share of the light from behind that does not get through.
    shift: vec2f,
    frost: f32,
    depth: f32, // Of the first.
}

var<storage, read_write> glazed_light: array<vec4u>;
var<storage, read_write> glazed_rays: array<vec2u>;
var linear_clamp: sampler;
var lit: texture_2d<f32>;
var coarse: texture_2d<f32>;
var coarse_out: texture_storage_2d<rgba16float, write>;

fn load_glazing(index: u32) -> Glazing {
    let words = glazed_light[index];
    let rays = glazed_rays[index];
    let third = unpack2x16float(words.y);
    let last = unpack2x16unorm(words.w);
    return Glazing(vec3f(unpack2x16float(words.x), third.x), vec3f(unpack2x16unorm(words.z), last.x), unpack2x16float(rays.x), third.y, bitcast<f32>(rays.y));
}

// The air before a layer dims it and what lies behind it alike, and both were lit with that. So the
// air's own light counts only for what the two leave of the pixel.
@compute @workgroup_size(64)
fn add_layer(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let depth = solid_depth(pixel.at);
    let V = -normalize(pixel_ray(vec2f(pixel.at) + 0.5));
    let pane = load_pane(pixel.at);
    let clear = lobes_at(pixel.at, load_surface(pixel.at), V).clear * pane.tint * pane.alpha;
    let passing = clear + (1.0 - pane.alpha);
    let air = through_air(vec3f(0.0), pixel_position(pixel.at, depth));
    let own = pane.alpha * textureLoad(lit, pixel.at, 0).rgb - clear * air;

    let index = pixel_index(pixel.at);
    let before = load_glazing(index);
    let light = clamp(before.light + (1.0 - before.stopped) * own, vec3f(-HALF_MAX), vec3f(HALF_MAX));
    let stopped = 1.0 - (1.0 - before.stopped) * passing;
    let bent = luminance(clear) / max(luminance(passing), 1e-6);
    let frost = length(vec2f(before.frost, bent * pane.frost));
    let first = select(before.depth, depth, before.depth == 0.0);
    if pixel.live {
        glazed_light[index] = vec4u(pack2x16float(light.rg), pack2x16float(vec2f(light.b, frost)), pack2x16unorm(stopped.rg), pack2x16unorm(stopped.bb));
        glazed_rays[index] = vec2u(pack2x16float(before.shift + bent * pane.shift), bitcast<u32>(first));
    }
}

// What lies behind glass, in cells from which a wide blur takes its taps. Alpha is its weight.
@compute @workgroup_size(8, 8)
fn shrink(@builtin(global_invocation_id) id: vec3u) {
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < FROST_CELL * FROST_CELL; tap++) {
        let at = min(id.xy * FROST_CELL + vec2u(tap % FROST_CELL, tap / FROST_CELL), vec2u(view.size) - 1u);
        sum += vec4f(textureLoad(lit, at, 0).rgb, 1.0) * select(UNGLAZED, 1.0, glazed_rays[pixel_index(at)].y != 0u);
    }
    if all(id.xy < textureDimensions(coarse_out)) {
        textureStore(coarse_out, id.xy, sum / f32(FROST_CELL * FROST_CELL));
    }
}

fn depth_near(place: vec2f) -> f32 {
    return textureLoad(depth_map, vec2u(clamp(place, vec2f(0.0), view.size - 1.0)), 0).x;
}

// What shows through the glass at a pixel. Nothing that stands before the glass may, unless the ray
// is bent far: the picture then stands in for the surroundings, whose near ground is as good as any.
fn seen_through(pixel: vec2u, glazing: Glazing) -> vec4f {
    let centre = vec2f(pixel) + 0.5;
    let nearest = select(glazing.depth, 0.0, length(glazing.shift) > FAR_BENT * view.focal);
    let place = select(centre, centre + glazing.shift, depth_near(centre + glazing.shift) > nearest);
    let radius = glazing.frost * view.focal * clamp(1.0 - nearest / depth_near(centre), 0.0, FROST_GAP);
    let cells = vec2f(textureDimensions(coarse) * FROST_CELL);
    var sum = 1e-3 * textureSampleLevel(lit, linear_clamp, place / view.size, 0.0);
    var weights = 1e-3;
    for (var tap = 0u; tap < select(0u, FROST_TAPS, radius > 0.25); tap++) {
        let offset = disc_point(tap, FROST_TAPS, 0.0);
        let at = place + 2.0 * radius * offset;
        let weight = exp(-2.0 * dot(offset, offset)) * f32(depth_near(at) > nearest);
        let fine = textureLoad(lit, vec2u(clamp(at, vec2f(0.0), view.size - 1.0)), 0);
        let cell = textureSampleLevel(coarse, linear_clamp, at / cells, 0.0);
        sum += weight * vec4f(mix(fine.rgb, cell.rgb / cell.a, ramp(2.0, 5.0, radius)), fine.a);
        weights += weight;
    }
    return sum / weights;
}

@compute @workgroup_size(8, 8)
fn lay_over(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2f(id.xy) < view.size) {
        var color = textureLoad(lit, id.xy, 0);
        let glazing = load_glazing(pixel_index(id.xy));
        if glazing.depth > 0.0 {
            let behind = seen_through(id.xy, glazing);
            let passing = 1.0 - glazing.stopped;
            let light = clamp(glazing.light + passing * behind.rgb, vec3f(0.0), vec3f(HALF_MAX));
            color = vec4f(light, 1.0 - luminance(passing) * (1.0 - behind.a));
        }
        textureStore(color_out, id.xy, color);
    }
}
