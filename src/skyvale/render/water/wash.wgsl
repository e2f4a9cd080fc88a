// What the surf leaves on the land.
#import "render/water/sea.wgsl"

@hook fn sea_wash(position: vec3f) -> vec2f {
    let shore = shore_at(position.xz);
    let surf = surf_at(position.xz, shore);
    let above = position.y - waters.sea_level;
    // The highest waves leave a line that does not move, and spray wets a cliff further up.
    let line = textureSampleLevel(wave_heights, linear_repeat, position.xz / (19.0 * WAVES_A_TILE), 0.0).x;
    let highest = 0.12 + sea.height * surf_exposure(shore) * (RUN_UP * 1.55 + 1.6 * shore.rocky) * (1.0 + 0.07 * line);
    let film = smooth_ramp(RUN_UP * surf.size * (1.15 + 0.25 * surf.swash) + 0.04, RUN_UP * surf.size * 0.6, above);
    return vec2f(smooth_ramp(highest, 0.8 * highest, above), film * (1.0 - shore.rocky));
}
