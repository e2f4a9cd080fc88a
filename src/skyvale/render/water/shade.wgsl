// The lake's surface: the mirrored world, the sun's glitter, and the bed through the water.
#import "render/frame/air.wgsl"
#import "render/frame/shade.wgsl"
#import "render/frame/surface.wgsl"
#import "render/water/waves.wgsl"

override MIRROR_TAPS: u32 = 8u;
override HAS_SUN: bool = false;

struct Refraction { shift: f32 } // 0 where only this pixel's own bed is sure to be lit.
var<uniform> refraction: Refraction;
var<uniform> mirror_view: View;
var mirror_color: texture_2d<f32>;
var mirror_depth: texture_2d<f32>;
var bed_color: texture_2d<f32>;
var linear_clamp: sampler;

// Unpolarised, from air into an index of 1.333.
fn water_fresnel(cosine: f32) -> f32 {
    let c = saturate(cosine);
    let inside = sqrt(0.777 + c * c); // The index times the refracted ray's cosine.
    return 0.5 * (square((c - inside) / (c + inside)) + square((1.777 * c - inside) / (1.777 * c + inside)));
}

// Where the lake's view shows a point, from 0 to 1 across its picture.
fn to_mirror(position: vec3f) -> vec2f {
    return pixel_in(mirror_view, position - mirror_view.position, 1e-3) / mirror_view.size;
}

// The light reflected towards V, and in alpha its share. Waves too small to see tilt towards and
// away from the eye, which smears the image up and down, and shows more of the near faces.
fn reflection(position: vec3f, V: vec3f, waves: Waves, depth: f32) -> vec4f {
    let texel = vec2u(saturate(to_mirror(position)) * (mirror_view.size - 1.0));
    let beyond = clamp(textureLoad(mirror_depth, texel, 0).x / depth - 1.0, 0.02, 50.0);
    let reach = beyond * distance(position, view.position);
    let towards = vec3f(V.x, 0.0, V.z) * inverseSqrt(max(dot(V.xz, V.xz), 1e-9));
    var sum = vec4f(0.0);
    var weights = 1e-9;
    var outside = 0.0;
    for (var tap = 0u; tap < MIRROR_TAPS; tap++) {
        let sigmas = 4.0 * ((f32(tap) + 0.5) / f32(MIRROR_TAPS) - 0.5);
        let N = normalize(waves.normal + towards * sigmas * waves.blur);
        let cosine = max(dot(N, V), 1e-3);
        let weight = exp(-0.5 * sigmas * sigmas) * cosine;
        let R = reflect(-V, N);
        let uv = to_mirror(position + reach * vec3f(R.x, abs(R.y), R.z));
        let share = weight * water_fresnel(cosine);
        sum += share * vec4f(textureSampleLevel(mirror_color, linear_clamp, uv, 0.0).rgb, 1.0);
        outside += share * ramp(0.5, 0.56, abs(uv.y - 0.5));
        weights += weight;
    }
    // Past the edge of the lake's view there is mostly sky.
    let R = reflect(-V, normalize(waves.normal + towards * waves.blur));
    let sky = sky_radiance(vec3f(R.x, abs(R.y), R.z), 0.15) * sum.a;
    return vec4f(mix(sum.rgb, sky, outside / max(sum.a, 1e-9)), sum.a) / weights;
}

// The sun's image in Gaussian slopes (Cox and Munk 1954), for a light of colour 1.
fn glitter(V: vec3f, waves: Waves) -> f32 {
    let sun = lights.each[0];
    let H = normalize(V + sun.direction + vec3f(0.0, 1e-6, 0.0));
    let variance = square(waves.blur) + square(0.3 * max(sun.radius, 0.004));
    let upright = max(H.y, 0.05);
    let off = H.xz / upright - waves.normal.xz / waves.normal.y;
    let density = exp(-0.5 * dot(off, off) / variance) / (TAU * variance);
    let seen = 4.0 * max(V.y, waves.blur + 1e-3) * square(square(upright));
    return PI * water_fresnel(dot(V, H)) * density / seen * ramp(0.0, 0.01, sun.direction.y);
}

// The bed that a pixel shows, and in alpha the metres of water over it.
fn bed_at(pixel: vec2u) -> vec4f {
    let ray = pixel_ray(vec2f(pixel) + 0.5);
    let over = water_over(ray, textureLoad(depth_map, pixel, 0).x, solid_depth(pixel));
    let lit = select(vec3f(0.0), textureLoad(bed_color, pixel, 0).rgb, over < lake.clear_depth);
    return vec4f(lit, min(over, 1e3));
}

@compute @workgroup_size(64)
fn shade_water(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let depth = textureLoad(depth_map, pixel.at, 0).x;
    let position = pixel_position(pixel.at, depth);
    let V = normalize(view.position - position);
    let waves = waves_under(pixel.at, depth);

    // A slope bends the ray by a quarter of itself, which moves the bed by that times its depth.
    let own = bed_at(pixel.at);
    let bent = vec3f(-waves.normal.x, 0.0, -waves.normal.z) * 0.5 * min(own.a, 3.0) * refraction.shift;
    let shift = vec2f(dot(bent, view.right), -dot(bent, view.up)) * view.focal / depth;
    let other = bed_at(vec2u(clamp(vec2f(pixel.at) + 0.5 + shift, vec2f(0.0), view.size - 1.0)));
    let bed = select(own, other, other.a > 1e-3);

    let sun = select(vec3f(0.0), light_color(0u) * sunlight_at(position, vec3f(0.0)) * past_ground(0u, position), HAS_SUN);
    let daylight = diffuse_light(surroundings(position), vec3f(0.0, 1.0, 0.0)) + sun * saturate(lights.each[0].direction.y);
    let slant = inverseSqrt(1.0 - (1.0 - V.y * V.y) / 1.777);
    let clear = exp(-lake.absorption * bed.a * (1.2 + slant)) * ramp(1.0, 0.7, bed.a / lake.clear_depth);
    let body = mix(lake.color * daylight, bed.rgb, clear);

    // The last centimetres fade out, so that the shore has no hard line.
    let shore = smooth_ramp(0.0, 0.04, own.a);
    let mirrored = reflection(position, V, waves, depth) * shore;
    let own_light = body + sun * glitter(V, waves) * shore / max(1.0 - mirrored.a, 0.02);
    // The mirrored light has come through its air already.
    let color = painted(mirrored.rgb + (1.0 - mirrored.a) * through_air(own_light, position), position);
    if pixel.live {
        textureStore(color_out, pixel.at, vec4f(clamp(color, vec3f(0.0), vec3f(HALF_MAX)), 1.0));
    }
}

// For ground truth.
@compute @workgroup_size(64)
fn resolve_water(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let waves = waves_under(pixel.at, textureLoad(depth_map, pixel.at, 0).x);
    store_surface(pixel, plain_surface(lake.color, waves.normal, 0.0, LABEL_WATER));
}
