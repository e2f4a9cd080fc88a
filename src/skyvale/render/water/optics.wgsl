// What water does to light, from either side.
#import "render/frame/shade.wgsl"
#import "render/water/surface.wgsl"

@varied override HAS_SUN: bool = false;

struct Refraction { shift: f32 } // 0 where only this pixel's own bed is sure to be lit.
var<uniform> refraction: Refraction;
var bed_color: texture_2d<f32>;

const INDEX = 1.333;
const LIGHT_PATH = 1.2; // Metres that daylight travels for each metre that it descends.
const FOAM_ALBEDO = 0.72;

// Unpolarised, from air. `cosine` is that of the ray in the air.
fn water_fresnel(cosine: f32) -> f32 {
    let c = saturate(cosine);
    let inside = sqrt(INDEX * INDEX - 1.0 + c * c); // The index times the refracted ray's cosine.
    let parallel = INDEX * INDEX * c;
    return 0.5 * (square((c - inside) / (c + inside)) + square((parallel - inside) / (parallel + inside)));
}

// The light at a place on the surface.
struct Daylight {
    around: Surroundings,
    sun: vec3f,
    sky: vec3f, // What a level white surface returns of the sky's,
    whole: vec3f, // and of both.
}

fn daylight_at(position: vec3f) -> Daylight {
    let around = surroundings(position);
    let sun = select(vec3f(0.0), light_color(0u) * sunlight_at(position, vec3f(0.0)) * past_ground(0u, position), HAS_SUN);
    let sky = diffuse_light(around, vec3f(0.0, 1.0, 0.0));
    return Daylight(around, sun, sky, sky + sun * saturate(lights.each[0].direction.y));
}

const CAUSTIC_OCTAVE = 10u;

// A factor on the light at a bed, `over` metres down. Ripples focus the sun into a moving net.
fn caustics(bed: vec3f, over: f32, light: Daylight, footprint: WaterFootprint) -> f32 {
    let xz = bed.xz + over * 0.6 * lights.each[0].direction.xz;
    let first = octaves.each[CAUSTIC_OCTAVE];
    let ripple = octave_height(first, xz).x + 0.6 * octave_height(octaves.each[CAUSTIC_OCTAVE + 1u], xz).x;
    let net = 1.0 / (1.0 + 9.0 * ripple * ripple) - 0.29; // Its mean is 0.
    let sunlit = 1.0 - luminance(light.sky) / max(luminance(light.whole), 1e-9);
    let focus = ramp(0.03, 0.5, over) / (1.0 + 0.15 * over) * saturate(0.4 * winds.now.speed);
    return 1.0 + 1.3 * net * sunlit * focus * resolved_share(0.3 * first.length, footprint);
}
