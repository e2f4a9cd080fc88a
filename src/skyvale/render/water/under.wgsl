// Water from within: its murk, the bed in its dim light, and the underside of its surface.
#import "render/frame/air.wgsl"
#import "render/water/optics.wgsl"

// A ray's light after `metres` of water. It starts `depth` metres down, and climbs at the sine `rise`.
fn through_water(far_light: vec3f, tint: WaterTint, glow: vec3f, depth: f32, rise: f32, metres: f32) -> vec3f {
    // Each metre scatters the daylight that has come down to it.
    let net = 1.0 - LIGHT_PATH * rise;
    let rate = select(net, 0.01, abs(net) < 0.01);
    let down = tint.absorption * LIGHT_PATH * depth;
    let gathered = (exp(-down) - exp(min(-down - tint.absorption * rate * metres, vec3f(0.0)))) / rate;
    return far_light * exp(-tint.absorption * metres) + glow * (1.0 + LIGHT_PATH) * max(gathered, vec3f(0.0));
}

// What water scatters towards a ray, just under its surface. It is brightest towards the sun.
fn glow_of(tint: WaterTint, light: Daylight, direction: vec3f) -> vec3f {
    let sun = -refract(-lights.each[0].direction, vec3f(0.0, 1.0, 0.0), 1.0 / INDEX);
    let halo = 0.12 / (1.08 - dot(direction, sun));
    return INDEX * INDEX * tint.color * (light.whole + halo * light.sun);
}

// What the underside mirrors along R: the bed, if the picture shows it there, through the murk.
fn mirrored_depths(position: vec3f, R: vec3f, tint: WaterTint, light: Daylight) -> vec3f {
    let depth = max(position.y - ground_height(position.xz), 0.0);
    let has_bed = light.around.has_land;
    let metres = min(select(FAR, depth / max(-R.y, 0.02), has_bed), range_of_sight(tint));
    let seen = project(position + metres * R);
    let place = seen.xy / max(seen.w, 1e-3);
    let pixel = vec2u(clamp(place, vec2f(0.0), view.size - 1.0));
    let inside = min(place, view.size - place) / view.size;
    let is_lit = !shows_water(pixel) && refraction.shift > 0.0;
    let bed = mix(0.12 * light.whole, select(0.12 * light.whole, textureLoad(bed_color, pixel, 0).rgb, is_lit), ramp(0.0, 0.1, min(inside.x, inside.y)));
    return through_water(bed * exp(-tint.absorption * LIGHT_PATH * depth), tint, glow_of(tint, light, R), 0.0, R.y, metres);
}

// The sky shows in Snell's window, 48.6° round the normal. Outside that, all light is reflected.
fn underside(position: vec3f, direction: vec3f, surface: WaterSurface, tint: WaterTint, light: Daylight) -> vec3f {
    let N = surface.normal;
    let sideways = direction - N * dot(direction, N);
    let sine = INDEX * length(sideways);
    // Waves too small to see blur the window's rim.
    let rim = 0.9 * surface.blur + 1e-4;
    let cosine = sqrt(saturate(1.0 - square(min(sine, 1.0 - rim))));
    let passed = (1.0 - water_fresnel(cosine)) * smooth_ramp(1.0 + 2.0 * rim, 1.0 - 2.0 * rim, sine);
    let out = normalize(sideways * (INDEX / max(sine, 1.0)) + N * cosine);
    let sun = lights.each[0];
    let spread = square(0.5 * surface.blur) + square(0.6 * max(sun.radius, 0.01));
    let disc = exp((dot(out, sun.direction) - 1.0) / spread) / (2.0 * spread);
    let above = glossy_light(light.around, vec3f(out.x, abs(out.y), out.z), sqrt(0.4 * surface.blur)) + light.sun * disc;
    let R = reflect(direction, N);
    let clear = mix(mirrored_depths(position, vec3f(R.x, -abs(R.y), R.z), tint, light), INDEX * INDEX * above, passed);
    return mix(clear, (1.0 - 0.6 * FOAM_ALBEDO) * light.whole, surface.foam);
}

@compute @workgroup_size(64)
fn shade_under_water(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let offset = offset_to(pixel.at);
    let position = view.position + offset;
    let direction = normalize(offset);
    let surface = load_water(pixel.at);
    let level = select(surface_overhead().x, max(waters.sea_level, view.position.y), surface.is_sea);
    let overhead = vec3f(view.position.x, level, view.position.z);
    let tint = tint_at(overhead, surface.is_sea);
    // The sun reaches a ray's water where it comes through the surface, a little way along it.
    let lit_at = mix(view.position, position, min(0.3 * tint.clear_depth / length(offset), 1.0));
    let light = daylight_at(vec3f(lit_at.x, level, lit_at.z));

    let over = max(level - position.y, 0.0);
    let focused = caustics(position, over, light, footprint_at(offset, 0.1));
    let bed = textureLoad(bed_color, pixel.at, 0).rgb * exp(-tint.absorption * LIGHT_PATH * over) * focused;
    let fades = ramp(1.0, 0.7, length(offset) / range_of_sight(tint));
    let far_light = fades * select(bed, underside(position, direction, surface, tint, light), shows_water(pixel.at));
    let color = through_water(far_light, tint, glow_of(tint, light, direction), level - view.position.y, direction.y, length(offset));
    if pixel.live && textureLoad(water_cover, pixel.at, 0).x == IMMERSED {
        textureStore(color_out, pixel.at, vec4f(clamp(painted(color, position), vec3f(0.0), vec3f(HALF_MAX)), 1.0));
    }
}
