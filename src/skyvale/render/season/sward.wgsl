// Grass through the year: short and fresh in spring, straw that lies flat in winter, and buried by snow.
#import "render/frame/meadow.wgsl"
#import "render/frame/year.wgsl"

const YOUNG_GRASS = vec3f(1.3, 1.16, 1.35); // These two are factors on its summer green,
const WINTER_GRASS = vec3f(0.82, 0.66, 1.0);
const WEATHERED_STRAW = vec3f(0.72, 0.8, 1.05); // and this on its straw, which the rain greys.
const BURYING_DEPTH = 0.5; // Metres of snow, over the tallest stalk of a meadow.

@hook fn in_season(summer: Sward, xz: vec2f, cover: GroundCover) -> Sward {
    // Damp hollows green first and wither last.
    let year = year_at(ground_height(xz));
    let own = own_year(year, (0.5 * summer.dry - 0.15 - 0.2 * cover.wetness) * vec2f(0.6, -0.6), Leafage());
    let withered = max(smooth_ramp(0.3, 0.0, own.x), smooth_ramp(0.0, 0.85, own.y));
    let short = max(smooth_ramp(1.0, 0.35, own.x), smooth_ramp(0.45, 1.0, own.y));
    let young = smooth_ramp(1.0, 0.6, own.x) * (1.0 - withered);
    let flush = max(young, saturate(-season.dryness) * (1.0 - withered));
    let drought = saturate(season.dryness);

    var sward = summer;
    let mown = mix(summer.dry, meadow.dryness, 0.6 * short); // Ripe fields and green ones are then alike.
    let odds = exp2(2.5 * withered + 3.5 * drought - mix(0.2, 4.5, mown) * flush) * mown;
    sward.dry = odds / (odds + 1.0 - mown);
    sward.green *= mix(vec3f(1.0), YOUNG_GRASS, flush) * mix(vec3f(1.0), WINTER_GRASS, withered);
    sward.straw *= mix(vec3f(1.0), WEATHERED_STRAW, short);
    sward.height *= 1.0 - 0.45 * short;
    sward.lean += withered * short * (0.8 * summer.lean + 0.6 * season.wind);
    sward.herbs *= 1.0 - 0.7 * withered;
    sward.seeding *= mix(1.0, 0.35, short) * (1.0 - 0.9 * young);
    let flowering = smooth_ramp(0.3, 0.65, year.x) * smooth_ramp(0.35, 0.0, year.y) * (1.0 - drought);
    sward.drifts *= flowering * (1.0 + flush);
    return sward;
}

// Tussocks and stalks are the last to stand out of the snow.
@hook fn unburied(xz: vec2f, sward: Sward, is_stalk: bool) -> f32 {
    if season.snow_depth == 0.0 {
        return 1.0;
    }
    let depth = snow_depth_at(xz);
    let tussock = smooth_ramp(0.2, 0.4, sward.proud) * ramp(BURYING_DEPTH, 0.1, depth);
    let stands = select(0.35 * tussock, 0.6 * ramp(BURYING_DEPTH, 0.0, depth), is_stalk);
    return mix(1.0, stands, hidden_by_snow(depth * exp2(-3.0 * sward.proud)));
}

// The plane is not raised, so its snow has only the look of depth.
@hook fn snowed_plane(under: Surface, position: vec3f) -> Surface {
    let depth = snow_depth_at(position.xz);
    let up = vec3f(0.0, 1.0, 0.0);
    let blur = ground_blur(position, up, normalize(view.position - position));
    if hidden_by_snow(depth) > 0.5 {
        return snow_surface(position, up, drift_height(depth, 0.0), 1.0 / pixels_per_metre(position), blur);
    }
    return under;
}
