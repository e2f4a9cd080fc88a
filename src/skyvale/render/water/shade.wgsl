// Water from above: the mirrored world, the sun's glitter, foam, and the bed through the water.
#import "gpu/library/noise.wgsl"
#import "render/frame/air.wgsl"
#import "render/frame/lamps.wgsl"
#import "render/frame/season.wgsl"
#import "render/frame/surface.wgsl"
#import "render/water/optics.wgsl"
#import "render/water/reflections.wgsl"

override MIRROR_TAPS: u32 = 8u;

const SEA_BED = vec3f(0.19, 0.17, 0.12); // The albedo of wet sand, for a bed that is not drawn.

struct Reflection {
    pictured: vec4f, // The light that came from a picture, and so through its air; and its share.
    sky: vec4f, // The rest, and its share.
}

// The light reflected towards V. Waves too small to see tilt towards and away from the eye, which
// smears the image up and down, and shows more of the near faces.
fn reflection(pixel: vec2u, position: vec3f, V: vec3f, surface: WaterSurface, around: Surroundings) -> Reflection {
    let served = mirror_share(position, surface.is_sea, cover_at(pixel));
    let reach = mirror_reach(position);
    let towards = vec3f(V.x, 0.0, V.z) * inverseSqrt(max(dot(V.xz, V.xz), 1e-9));
    var pictured = vec4f(0.0);
    var outside = vec4f(0.0, 1e-12, 0.0, 1e-12); // The mean direction of the rest, and its share.
    var weights = 1e-9;
    let taps = select(MIRROR_TAPS, MIRROR_TAPS / 2u + 1u, surface.is_sea); // Waves hide the gaps.
    for (var tap = 0u; tap < taps; tap++) {
        let sigmas = 4.0 * ((f32(tap) + 0.5) / f32(taps) - 0.5);
        let N = normalize(surface.normal + towards * sigmas * surface.blur);
        let cosine = max(dot(N, V), 1e-3);
        let weight = exp(-0.5 * sigmas * sigmas) * cosine;
        let share = weight * water_fresnel(cosine);
        let R = upwards(reflect(-V, N));
        let seen = served * in_mirror(position, reach, R);
        pictured += share * seen;
        outside += share * (1.0 - seen.a) * vec4f(R, 1.0);
        weights += weight;
    }
    let echo = echo_at(pixel);
    pictured += outside.a * echo;
    outside *= 1.0 - 0.999 * echo.a;
    // Where the picture shows that direction, a mirror or an echo has already found any land in the way.
    let direction = normalize(outside.xyz);
    let vanishing = project_offset(direction);
    var open = around;
    open.openness = mix(around.openness, 1.0, ramp(-0.25, 0.0, vanishing.y / (max(vanishing.w, 1e-3) * view.size.y)));
    let sky = glossy_light(open, direction, sqrt(surface.blur));
    return Reflection(pictured / weights, vec4f(sky, 1.0) * outside.a / weights);
}

// A light's image in Gaussian slopes (Cox and Munk 1954), for a colour of 1.
fn glitter(V: vec3f, surface: WaterSurface, sun: Light) -> f32 {
    let H = normalize(V + sun.direction + vec3f(0.0, 1e-6, 0.0));
    let variance = square(surface.blur) + square(0.3 * max(sun.radius, 0.004));
    let upright = max(H.y, 0.05);
    let off = H.xz / upright - surface.normal.xz / surface.normal.y;
    let density = exp(-0.5 * dot(off, off) / variance) / (TAU * variance);
    let seen = 4.0 * max(V.y, surface.blur + 1e-3) * square(square(upright));
    return PI * water_fresnel(dot(V, H)) * density / seen * ramp(0.0, 0.01, sun.direction.y);
}

// What a level white surface returns of the lamps, and their glitter.
struct Lamplit { level: vec3f, glitter: vec3f }

fn lamps_on_water(position: vec3f, V: vec3f, surface: WaterSurface) -> Lamplit {
    var sum = Lamplit();
    var walk = lamps_near(position);
    while next_lamp(&walk) {
        let lamp = lamp_past_shadows(walk.index, position);
        sum.level += lamp.color * saturate(lamp.direction.y);
        sum.glitter += lamp.color * glitter(V, surface, lamp);
    }
    return sum;
}

// The bed that a pixel shows, and in alpha the metres of water over it.
fn bed_under(pixel: vec2u, limit: f32, unseen: vec3f) -> vec4f {
    let over = select(0.0, cover_at(pixel), shows_water(pixel));
    return vec4f(mix(unseen, select(unseen, textureLoad(bed_color, pixel, 0).rgb, over < 0.95 * limit), ramp(0.95, 0.6, over / limit)), over);
}

// A factor on muddy water. Its silt hangs in clouds, and light comes back from so near the surface
// that a ripple has a lit side.
fn silt_clouds(position: vec3f, surface: WaterSurface, tint: WaterTint) -> f32 {
    let broad = value_noise(position.xz / 17.0, 26u);
    let curled = value_noise(position.xz / 4.0 + vec2f(4.0, -3.0) * broad, 27u);
    let clouds = (0.4 * broad + 0.25 * curled - 0.325) * ramp(0.1, 1.0, pixels_per_metre(position));
    let lit = dot(surface.normal.xz, lights.each[0].direction.xz);
    return 1.0 + ramp(1.0, 2.0, tint.absorption.r) * (clouds + 0.8 * lit);
}

@compute @workgroup_size(64)
fn shade_water(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let offset = offset_to(pixel.at);
    let position = view.position + offset;
    let V = -normalize(offset);
    let surface = load_water(pixel.at);
    let tint = tint_at(position, surface.is_sea);
    let lamplit = lamps_on_water(position, V, surface);
    var light = daylight_at(position);
    light.sky += lamplit.level;
    light.whole += lamplit.level;
    let L = lights.each[0].direction;

    // A slope bends the ray by a quarter of itself, which moves the bed by that times its depth.
    let limit = bed_limit(tint, surface.is_sea, V.y);
    let unseen = select(tint.color, SEA_BED, surface.is_sea) * light.whole;
    let own = bed_under(pixel.at, limit, unseen);
    let bent = vec3f(-surface.normal.x, 0.0, -surface.normal.z) * 0.5 * min(own.a, 3.0) * refraction.shift;
    let shift = vec2f(dot(bent, view.right), -dot(bent, view.up)) * view.focal / dot(offset, view.forward);
    let other = bed_under(vec2u(clamp(vec2f(pixel.at) + 0.5 + shift, vec2f(0.0), view.size - 1.0)), limit, unseen);
    // Another water's bed is another depth.
    let bed = select(own, other, other.a > 1e-3 && abs(other.a - own.a) < 0.5 * own.a + 0.1);

    let slant = inverseSqrt(1.0 - (1.0 - V.y * V.y) / (INDEX * INDEX));
    let clear = exp(-tint.absorption * bed.a * (LIGHT_PATH + slant)) * ramp(1.0, 0.7, bed.a / tint.clear_depth);
    let under = pixel_position(pixel.at, min(solid_depth(pixel.at), 1e6)) + bent;
    var body = mix(tint.color * light.whole, bed.rgb * caustics(under, bed.a, light, footprint_at(offset, 0.0)), clear);
    if HAS_FRESH {
        body *= silt_clouds(position, surface, tint);
    }
    if HAS_SEA || HAS_FRESH {
        // Bubbles and crests return light that has been only a little way through the water.
        let shallow = mix(tint.color, vec3f(0.3), exp(-2.5 * tint.absorption));
        let backlit = 0.25 + square(square(0.5 - 0.5 * dot(V, L)));
        body += 0.3 * surface.thin * shallow * (0.3 * light.sky + backlit * light.sun) * (1.0 - abs(V.y)) * (1.0 - clear);
        body = mix(body, shallow * light.whole, 0.7 * surface.bubbles * ramp(0.0, 0.4, own.a));
    }

    // The last centimetres fade out, so that the shore has no hard line.
    let shore = select(smooth_ramp(0.0, 0.04, own.a), 1.0, surface.is_sea) * (1.0 - surface.foam);
    let mirrored = reflection(pixel.at, position, V, surface, light.around);
    let pictured = mirrored.pictured * shore;
    let sky = mirrored.sky * shore;
    let froth = FOAM_ALBEDO * (light.sky + light.sun * saturate(0.85 * dot(surface.normal, L) + 0.15));
    let snow = snow_albedo() * (light.sky + light.sun * saturate(dot(surface.normal, L)));
    let rest = mix(body, select(froth, snow, surface.is_frozen), surface.foam) * (1.0 - pictured.a - sky.a) + sky.rgb + light.sun * glitter(V, surface, lights.each[0]) * shore + lamplit.glitter * shore;
    let open = max(1.0 - pictured.a, 0.02);
    let color = painted(pictured.rgb + open * through_air(rest / open, position), position);
    if pixel.live && !(WADING && textureLoad(water_cover, pixel.at, 0).x == IMMERSED) {
        textureStore(color_out, pixel.at, vec4f(clamp(color, vec3f(0.0), vec3f(HALF_MAX)), 1.0));
    }
}

// For ground truth. From below, the normal faces down.
@compute @workgroup_size(64)
fn resolve_water(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let side = select(1.0, -1.0, WADING && textureLoad(water_cover, pixel.at, 0).x == IMMERSED);
    let water = load_water(pixel.at);
    let surface = plain_surface(vec3f(0.0), side * water.normal, 0.0, select(LABEL_WATER, LABEL_SNOW, water.is_frozen && water.foam > 0.5));
    store_surface(Pixel(pixel.at, pixel.live && (side > 0.0 || shows_water(pixel.at))), surface);
}
