// How wind-blown sand is shaded.
#import "render/terrain/grain.wgsl"
#import "render/terrain/rills.wgsl"
#import "render/terrain/ripples.wgsl"

const BRINK_TEXELS = 2.0; // From a brink, to where the map has the slope of one side alone.
const GRAINFLOW_METRES = 31.0; // Across the tile that streaks a slip face.

fn tilt_at(uv: vec2f, mip: f32) -> vec2f {
    return relief_normal(textureSampleLevel(ground_relief, detail_sampler, uv, mip)).xz;
}

// The map rounds a dune's brink over several samples. Here each side keeps its slope up to a line.
fn brink_normal(uv: vec2f, pixel_mip: f32, towards_eye: vec3f) -> vec3f {
    let mip = max(pixel_mip, 0.0);
    let here = tilt_at(uv, mip);
    let reach = BRINK_TEXELS * exp2(mip) * ground.map_texel;
    let east = tilt_at(uv + vec2f(reach.x, 0.0), mip) - tilt_at(uv - vec2f(reach.x, 0.0), mip);
    let south = tilt_at(uv + vec2f(0.0, reach.y), mip) - tilt_at(uv - vec2f(0.0, reach.y), mip);
    let angle = 0.5 * atan2(east.y + south.x, east.x - south.y + 1e-6); // In which it is most convex.
    let across = vec2f(cos(angle), sin(angle));
    let ahead = tilt_at(uv + reach * across, mip);
    let behind = tilt_at(uv - reach * across, mip);
    let bend = max(dot(ahead - behind, across), 1e-4);
    let side = dot(here - 0.5 * (ahead + behind), across) / bend;
    let edge = 0.015 + 0.35 * exp2(pixel_mip - mip);
    // The heights' own crest wavers about that line, so a side that faces away would show as dashes.
    let faces = vec2f(dot(behind, towards_eye.xz), dot(ahead, towards_eye.xz)) + towards_eye.y;
    let seen = smooth_ramp(-0.01, 0.03, faces.y) - smooth_ramp(-0.01, 0.03, faces.x);
    let tilt = mix(here, mix(behind, ahead, saturate(smooth_ramp(-edge, edge, side) + seen)), smoothstep(0.12, 0.3, bend));
    return vec3f(tilt.x, sqrt(1.0 - dot(tilt, tilt)), tilt.y);
}

fn ripple_grain(spot: Spot, metres: f32) -> Grain {
    let ripples = ripples_at(spot.position, spot.normal, metres);
    let profile = ripple_profile(ripples.turn);
    let shows = smooth_ramp(2.6, 0.9, pixel_spans(spot, mat3x3f(ripples.waves, vec3f(), vec3f())).x);
    // Coarse, dark grains gather on the crests.
    return scaled(Grain(-ripples.waves * profile.y, 0.0, -0.03 * profile.x / (RIPPLE_RISE * metres)), ripples.height * shows);
}

// A factor on the colour. The wind carries fine, red grains up to the crests and drops them down the
// slip faces, and leaves coarse, grey ones in the troughs. Light that comes by way of other sand,
// to a face that is turned from the sun, is redder again.
fn sorted_sand(spot: Spot, bulge: f32, broad: vec4f) -> vec3f {
    let slips = smooth_ramp(RIPPLED_SLOPES.y + 0.02, RIPPLED_SLOPES.x, spot.normal.y);
    let fine = clamp(0.6 * slips + 4.0 * bulge + 1.6 * broad.x - 0.15, -1.0, 1.0);
    let facing = smooth_ramp(0.6, 0.0, dot(spot.normal, lights.each[0].direction));
    return exp2(fine * vec3f(0.24, 0.14, -0.08) + facing * vec3f(0.12, -0.1, -0.3));
}

// Ripples and grains, however far off, shade each other from a light that grazes them.
fn sand_sunlight(spot: Spot) -> f32 {
    let light = lights.each[0].direction;
    return saturate(0.55 + 0.45 * dot(spot.normal, light) / (saturate(light.y) + 0.25));
}

// Ripples, and larger ones in patches. On a slip face, tongues of sand have slid down instead.
fn rippled(spot: Spot, grit: vec4f, broad: vec4f) -> Grain {
    let large = scaled(ripple_grain(spot, 6.3 * RIPPLE_METRES), 0.45 * smoothstep(-0.1, 0.15, broad.x) * ramp(0.005, 0.04, spot.pixel));
    let slid = rills_at(spot.position.xz, spot.normal.xz, GRAINFLOW_METRES, 0.5 * spot.blur, smooth_ramp(RIPPLED_SLOPES.x + 0.03, RIPPLED_SLOPES.x - 0.02, spot.normal.y) * saturate(0.3 + 3.0 * broad.w));
    // The wind sorts dark grains into streaks that run with it.
    let sorted = tile_at(mottle_tile, to_wind_axes(winds.now, spot.position.xz + 30.0 * broad.xy) * vec2f(0.25, 1.0), 83.0, 0.6 * spot.blur);
    let streaks = 0.05 * sorted.x - 0.07 * smoothstep(0.03, 0.22, sorted.y + broad.z) * smooth_ramp(RIPPLED_SLOPES.x, 0.98, spot.normal.y);
    let grains = tile_at(mottle_tile, spot.position.xz, 0.37, 0.35 * spot.blur).x - tile_at(mottle_tile, spot.position.xz, 0.37, 4.0 * spot.blur).x;
    let lean = 0.06 * grit.xy + 0.07 * sorted.zw - 0.04 * slid.slope;
    let rest = Grain(vec3f(lean.x, 0.0, lean.y), 0.0, 0.02 * grit.w + 0.4 * grains * ramp(0.03, 0.005, spot.pixel) + streaks + 0.025 * slid.rib);
    return joined(joined(ripple_grain(spot, RIPPLE_METRES), large), rest);
}
