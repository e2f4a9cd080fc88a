// What the surf leaves on the land.
#import "gpu/library/noise.wgsl"
#import "render/water/sea.wgsl"

@hook fn sea_wash(position: vec3f) -> vec3f {
    let shore = shore_at(position.xz);
    let surf = surf_at(position.xz, shore);
    let above = position.y - waters.sea_level;
    // The highest waves leave a line that does not move, and spray wets a cliff further up.
    let line = textureSampleLevel(wave_heights, linear_repeat, position.xz / (19.0 * WAVES_A_TILE), 0.0).x;
    let highest = 0.12 + sea.height * surf_exposure(shore) * (RUN_UP * 1.55 + 1.6 * shore.rocky) * (1.0 + 0.07 * line);
    let film = smooth_ramp(RUN_UP * surf.size * (1.15 + 0.25 * surf.swash) + 0.04, RUN_UP * surf.size * 0.6, above);
    // Weed grows low on rock. On a beach the last storm has left it in a line.
    let scraps = value_noise(position.xz * 1.3, 23u) * value_noise(position.zx * 6.1, 24u);
    let strand = ramp(0.12, 0.0, abs(above - 1.45 * highest - 0.05 * line)) * ramp(-2.5, 1.0, line) * scraps;
    let weed = mix(1.3 * strand, ramp(0.8 * highest + 0.8, 0.2, above) * ramp(-2.5, -0.5, above), ramp(0.1, 0.5, shore.rocky));
    return vec3f(smooth_ramp(highest, 0.8 * highest, above), film * (1.0 - shore.rocky), weed);
}
