// What breaks up turf: scars of bare earth, and the terracettes that creep and hooves cut in a slope.
// The blades and the ground's shading share it.
#import "render/terrain/layers.wgsl"

const TERRACETTE_RISE = 1.05; // Metres from one to the next.

// `bare` is the share of earth, and `step` runs from -1 on a riser to 1 on a tread.
struct Turf { covers: vec4f, bare: f32, step: f32 }

// `fine` is the tap of `fray_place`, and the pixel is `blur` metres wide and `rise` high.
fn broken_turf(site: Site, covers: vec4f, fine: vec4f, blur: f32, rise: f32) -> Turf {
    let worn = patch_pattern(site.xz, 1.0 / 41.0, 7u);
    let sloping = smooth_ramp(0.97, 0.9, site.upright) * smooth_ramp(0.62, 0.74, site.upright);
    let phase = site.elevation / TERRACETTE_RISE + 2.6 * fine.y + 0.8 * worn;
    let stepped = layers.terracettes * sloping * smooth_ramp(-0.8, 0.6, worn + 5.0 * fine.z);
    let step = stepped * (smooth_ramp(0.3, 0.12, abs(fract(phase) - 0.5)) * 2.0 - 0.84) * ramp(0.5, 0.2, rise / TERRACETTE_RISE);
    // Dry, steep and trodden ground is barest. From afar, scars blend into their mean.
    let stress = fine.x + 0.06 * worn + 0.2 * (min(covers.z, 0.42) - 0.35) + 0.04 * sloping + 0.085 * step - 0.2 * covers.y;
    let edge = 0.035 + 0.05 * saturate(0.5 * blur);
    let start = mix(0.5, 0.05, sqrt(layers.scars));
    let bare = smooth_ramp(start - edge, start + edge, stress) * f32(layers.scars > 0.0);
    // The grass round a scar is short and dry, and that in the lee of a tread is rank.
    let thin = smooth_ramp(start - 0.22, start, stress) * f32(layers.scars > 0.0);
    let meadow = covers.x * (1.0 - bare) * (1.0 - 0.3 * thin - 0.15 * saturate(step));
    return Turf(vec4f(meadow, covers.y, covers.z + 0.2 * thin + 0.13 * step - 0.03, covers.w), bare, step);
}
