// What a path looks like: packed earth with small stones in it, between worn verges.
#import "render/terrain/resolve.wgsl"
#import "render/terrain/wear.wgsl"

const DUST_SHADE = vec3f(0.86, 0.9, 0.78); // Humus makes a path darker and yellower than fresh soil.
const PALER = 1.65;
const HOLLOW = 0.3; // The slope at the edge of a rut.
const BENCH = 0.6; // The share of a hillside's tilt that feet have levelled.

// The share of a pixel, `blur` metres across, that lies on a strip whose middle is `out` away.
fn strip_share(out: f32, half_width: f32, blur: f32) -> f32 {
    return saturate((half_width - out) / blur + 0.5) - saturate((-half_width - out) / blur + 0.5);
}

@hook fn trodden(under: Surface, spot: Spot, cover: GroundCover, pixel_metres: f32) -> Surface {
    let xz = spot.position.xz;
    let across = across_paths(xz, spot.blur);
    // A path that leads away from the eye is not foreshortened across its width.
    let to_eye = normalize(view.position - spot.position);
    let slant = dot(to_eye.xz, across.way) / max(abs(dot(to_eye, spot.normal)), 0.04);
    let footprint = pixel_metres * sqrt(1.0 + slant * slant);
    let blur = clamp(footprint, 0.03, 1.5 * PATH_REACH);
    let kept = min(1.5 * PATH_REACH / footprint, 1.0);

    let pebbles = tile_at(stone_tile, xz, 1.9, 0.6 * spot.blur);
    let patches = tile_at(mottle_tile, xz, 9.0, 0.6 * spot.blur);
    let inward = saturate(1.0 - abs(across.out) / across.strip);
    let sharp = ramp(2.0 * across.strip, 0.5 * across.strip, blur);

    // Fine earth fills the middle, and stones stand out of it in patches and along the edges.
    let stoniness = 0.5 * patches.x + 0.05 * sharp * (0.5 - inward) + 0.1 * (1.0 - cover.meadow) - 0.1 * cover.canopy;
    let stone = mix(smoothstep(0.1, 0.14, pebbles.z + 0.4 * pebbles.w + stoniness), saturate(0.2 + 2.0 * stoniness), ramp(0.02, 0.12, spot.blur));
    let dust = mix(palette.soil, spot.rock.color, 0.2) * DUST_SHADE;
    let leaves = smoothstep(0.35, 0.8, cover.canopy + patches.y);
    let is_green = smoothstep(0.9, 1.15, under.albedo.g / (under.albedo.r + 1e-4)) * cover.meadow;
    let own = mix(under.albedo, dust, mix(0.45, 1.0, is_green));
    // On bare land, too, ground that is trodden to dust is paler than its weathered crust.
    let paler = clamp(PALER * luminance(under.albedo) / (luminance(own) + 1e-4), 1.0, PALER);
    let earth = mix(min(paler * own, max(own, vec3f(0.55))), 0.5 * (palette.soil + palette.litter), 0.75 * leaves);
    let damp = smoothstep(0.35, 0.9, cover.wetness + 1.2 * patches.z + 0.15 * inward);
    let worn = earth * exp2(0.15 + 1.1 * patches.w - 0.6 * damp + 0.55 * sharp * (smooth_ramp(0.0, 0.6, inward) - 0.7));

    let relief = mix(0.3, 1.0, stone);
    let dish = -HOLLOW * sharp * clamp(across.out / across.strip, -1.0, 1.0) * across.way;
    let lean = dish + 0.5 * patches.yz - 2.6 * relief * pebbles.xy - BENCH * spot.normal.xz;
    let grain = Grain(vec3f(lean.x, 0.0, lean.y), 0.6 * relief * pebbles.z, relief * pebbles.w);
    var soil = grained(spot, grain, mix(worn, 1.05 * mix(spot.rock.color, earth, 0.3), stone), LABEL_PATH);
    soil.roughness = mix(0.9, 0.6, damp);
    soil.specular = mix(0.15, 0.4, damp);

    // Earth shows through the thin grass of the verge, and of a track's crown.
    let verge = 0.4 * smooth_ramp(0.45 + 0.5 * blur, 0.0, past_soil(across) + 0.6 * patches.x) * min(0.9 / blur, 1.0);
    let bare = strip_share(across.out, across.strip, blur) + strip_share(across.other, across.strip, blur);
    var surface = overlay(under, soil, kept * mix(verge, 1.0, saturate(bare)));
    surface.label = select(under.label, LABEL_PATH, across.past_edge < 0.0);
    return surface;
}
