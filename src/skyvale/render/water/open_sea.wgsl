// The surface of the sea: its waves' slopes, its whitecaps and its surf.
#import "render/water/foam.wgsl"
#import "render/water/sea.wgsl"
#import "render/water/surface.wgsl"

struct WindSea {
    waves: Waves,
    height: f32,
    sway: vec2f, // Metres that the water here has been carried.
    steepness: vec2f, // Of the waves that may break, now and a quarter of a period on. Variance 1.
    lost: f32, // The share of that variance which the pixel does not resolve.
}

// Each octave is carried to and fro by the longer ones, and is steepest on their crests.
fn wind_sea_at(xz: vec2f, footprint: WaterFootprint, longest: f32) -> WindSea {
    let gusts = gustiness(xz, footprint.along);
    let ruffling = mix(0.55 + 1.1 * gusts.x, 1.0, ramp(40.0, 400.0, footprint.across));
    var found = WindSea();
    var rest = sea.slope_variance;
    var crest = 0.0;
    var weights = vec2f(1e-9);
    var share = 1.0;
    for (var index = sea.first; index < OCTAVES && share > 0.0; index++) {
        let octave = octaves.each[index];
        let rank = octave.length / sea.peak_length;
        share = resolved_share(octave.length, footprint);
        let left = surviving(octave, longest);
        let strength = octave.sea_slope * left * mix(ruffling * exp2(crest), 1.0, ramp(0.03, 0.2, rank));
        let z = octave_slope(octave, xz - found.sway);
        found.waves.slope += share * strength * (z.xy * (1.0 + 2.0 * CREST_SHARPNESS * z.z) + 2.0 * CREST_SHARPNESS * z.z * z.xy);
        found.waves.variance += (1.0 - share * share) * square(strength);
        rest -= square(octave.sea_slope);
        let amplitude = share * strength * octave.length / TAU;
        found.height += amplitude * z.z;
        found.sway += amplitude * z.xy;
        crest = min(crest + 2.5 * share * strength * z.z, 0.8);
        let breaks = ramp(1.3, 0.6, rank) * ramp(0.03, 0.12, rank);
        let sharp = breaks * saturate(2.5 * share);
        found.steepness += sharp * left * z.zw;
        weights += vec2f(sharp * sharp, 0.0);
    }
    let sheltered = saturate(0.35 + 0.25 * longest);
    found.waves.variance += (max(rest, 0.0) + 0.04 * sea.slope_variance) * square(ruffling * sheltered);
    const BREAKING_OCTAVES = 3.6; // The sum of the squares of `breaks`.
    found.steepness *= inverseSqrt(BREAKING_OCTAVES) * (0.75 + 0.25 * ruffling);
    found.lost = saturate(1.0 - weights.x / BREAKING_OCTAVES);
    return found;
}

// The share of the water that whitecaps cover here. The steepest crests break, and trail their foam.
fn whitecap_cover(wind_sea: WindSea) -> f32 {
    let z = wind_sea.steepness;
    let seen = sqrt(1.0 - 0.8 * wind_sea.lost);
    let limit = sea.breaks_at * seen;
    let cap = ramp(limit - 0.15, limit + 0.55, z.x);
    let trail = 0.42 * ramp(limit - 0.5, limit + 0.7, dot(z, vec2f(0.45, -0.89)));
    return max(cap, trail) * seen * saturate(2e3 * sea.whitecaps);
}

@compute @workgroup_size(64)
fn shape_sea(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = shaded_pixel(thread);
    let offset = offset_to(pixel.at);
    let xz = view.position.xz + offset.xz;
    let footprint = footprint_at(offset, 0.4 * sqrt(sea.slope_variance));
    let blur = foam_blur(footprint);
    let cover = cover_at(pixel.at);

    var surf = Surf();
    surf.longest = FAR;
    var slope = vec2f(0.0);
    var carried = vec2f(0.0);
    var white = 0.0;
    var bubbles = 0.0;
    let broad = foam_tap(xz, 190.0, blur);
    if HAS_SHORE {
        let shore = shore_at(xz);
        let step = max(0.3, footprint.along);
        let east = shore_at(xz + vec2f(step, 0.0));
        let south = shore_at(xz + vec2f(0.0, step));
        surf = surf_at(xz, shore);
        slope = (vec2f(surf_at(xz + vec2f(step, 0.0), east).height, surf_at(xz + vec2f(0.0, step), south).height) - surf.height) / step;
        let seawards = (vec2f(east.depth, south.depth) - shore.depth) / step;
        carried = -seawards / (length(seawards) + 0.01) * 2.5 * surf.size * surf.swash * ramp(0.3, 1.5, surf.breaking) * (1.0 - shore.rocky);

        // A breaker is white from its crest down its face, and leaves lace that thins until the next.
        let broken = smooth_ramp(0.8, 1.05, surf.breaking + 0.2 * broad.z) * ramp(0.03, 0.3, surf.size);
        let spent = ramp(2.0, 5.0, surf.breaking);
        let trail = exp2(-mix(4.5, 3.0, spent) * surf.age) * mix(1.0, 0.7, spent);
        let old = (0.2 + 0.25 * broad.w) * ramp(0.55, 1.3, surf.breaking + 0.4 * broad.w) * ramp(0.03, 0.3, surf.size);
        let breaker = broken * max(ramp(0.08, 0.4, surf.front) * mix(1.0, 0.7, spent), 0.9 * trail) * (0.9 + 0.35 * broad.y);
        // Rocks throw each wave back.
        let surge = max(exp2(-2.0 * surf.age), surf.front);
        let patches = foam_tap(xz.yx, 71.0, blur);
        let backwash = sqrt(shore.rocky) * saturate(0.3 + 0.5 * shore.rocky + 0.55 * broad.w + 0.45 * patches.y);
        let thrown = backwash * (0.65 + 0.4 * surge) * ramp(0.1, 0.7, surf.size);
        white = max(max(breaker, old * ramp(0.0, 0.15, cover)), thrown);
        bubbles = saturate(max(0.8 * breaker + old, 1.2 * thrown));
    }
    let wind_sea = wind_sea_at(xz, footprint, surf.longest);
    let caps = whitecap_cover(wind_sea);
    // Foam gathers where the water ends, on sand, a stone or a hull.
    let lapping = ramp(0.05, 0.5, sea.height) * ramp(0.05 * sea.height + 0.01, 0.0, cover) * mix(0.95, 0.3, smooth_ramp(0.25, 0.6, surf.age) * ramp(1.0, 0.93, surf.age));
    white = max(max(white, caps), lapping);

    let p = xz - wind_sea.sway - carried;
    let coarse = foam_tap(p, 23.0, blur);
    let fine = foam_tap(mat2x2f(0.8, 0.6, -0.6, 0.8) * p, 5.3, blur);
    // From afar the lace is lost, and its rafts still show.
    let rafts = foam_tap(p.yx, 83.0, blur).x * ramp(0.05, 0.4, blur);
    let pattern = 0.72 * coarse.x + 0.5 * fine.x + 0.25 * fine.y + 0.6 * rafts;
    // A gale combs old foam into streaks.
    let combed = foam_tap(to_wind_axes(winds.now, p) * vec2f(0.14, 1.0), 45.0, blur).x;
    white = max(white, ramp(0.01, 0.15, sea.whitecaps) * 0.45 * ramp(0.0, 0.5, combed) * saturate(0.02 * surf.longest));
    let foam = max(whiteness(white, pattern, ramp(0.05, 2.5, blur)), 0.5 * sea.whitecaps * wind_sea.lost * saturate(0.02 * surf.longest));

    let thin = saturate((wind_sea.height + 1.5 * surf.height) / (sea.height + 1e-3));
    // Froth is lumpy.
    let lumps = 0.9 * foam * white * (fine.zw + fine.yy * 0.5 + coarse.yx * 0.5);
    let waves = Waves(slope + wind_sea.waves.slope + lumps, wind_sea.waves.variance);
    store_water(pixel, waves, foam, max(bubbles, 0.8 * caps) * (0.8 + 0.6 * coarse.z), thin, true, false);
}
