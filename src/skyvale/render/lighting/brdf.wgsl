// How a surface answers light. N is its normal, V points to the eye and L to the light.
// A light's colour is what a white matte surface returns, so the lobes carry a factor of π.
#import "render/frame/surface.wgsl"

const DIELECTRIC_F0 = 0.04; // Of a refractive index of 1.5, as in glTF.
const LEAST_COSINE = 0.02; // Of N·V. A shading normal may face away from the eye.

// How a surface divides the light that it sends to the eye. The shares of a white one add up to 1.
struct Lobes {
    matte: vec3f, // The share of a uniform sky that is returned from under the gloss.
    gloss: vec3f, // The share that the gloss returns.
    metal: vec3f, // The weight of the metal's lobe, with the light that bounces between its facets.
}

fn fresnel_weight(cosine: f32) -> f32 {
    let x = 1.0 - saturate(cosine);
    return square(x * x) * x;
}

// π · D · V · N·L of GGX (Walter et al. 2007), with Hammon's (2017) fit of the Smith term.
fn ggx_lobe(alpha: f32, NoH: f32, NoL: f32, NoV: f32) -> f32 {
    let distribution = square(alpha / (square(NoH * alpha) + max(1.0 - NoH * NoH, 0.0)));
    return distribution * NoL * 0.5 / max(mix(2.0 * NoL * NoV, NoL + NoV, alpha), 1e-5);
}

// Two integrals of `ggx_lobe` over all L: the whole, and its mean `fresnel_weight`. The polynomials
// are minimax fits to numerical integration, within 2.6% of a metal's gloss and 4% of a dielectric's.
fn ggx_albedo(alpha: f32, NoV: f32) -> vec2f {
    let a = alpha;
    let y = a / (a + NoV); // Near 1 where facets hide each other.
    let lost = y * (1.3748 + y * (0.0504 * a * a - 1.3634) + NoV * (a * (3.195 - 1.36 * a) - 1.1826));
    let tilt = y * (0.0329 + 2.1132 * a + y * (2.3385 * a * a + y * (0.1063 * y - 1.5201 * a)))
        + a * (a * (1.9399 * NoV - 2.6053) - 1.0177 * NoV * NoV);
    return vec2f(1.0 - lost, fresnel_weight(NoV + tilt));
}

// A mix of a dielectric and a metal, as in glTF. What the dielectric's gloss does not return reaches
// its matte base. What a metal's facets hide from each other bounces on, tinted each time, and
// leaves in the shape of the first bounce (Turquin 2019).
fn lobes_of(surface: Surface, V: vec3f) -> Lobes {
    let single = ggx_albedo(square(surface.roughness), max(dot(surface.normal, V), LEAST_COSINE));
    let dielectric = 1.0 - surface.metallic;
    let coat = surface.specular * single.x * mix(DIELECTRIC_F0, 1.0, single.y);
    let metal = surface.metallic / (1.0 - surface.albedo * (1.0 - single.x));
    let gloss = dielectric * coat + metal * single.x * mix(surface.albedo, vec3f(1.0), single.y);
    return Lobes(surface.albedo * dielectric * (1.0 - coat), gloss, metal);
}

// The light returned for each unit that arrives from L, from a disc of `radius` radians.
fn direct_response(surface: Surface, lobes: Lobes, V: vec3f, L: vec3f, radius: f32) -> vec3f {
    let N = surface.normal;
    let H = (V + L) * inverseSqrt(max(dot(V + L, V + L), 1e-12));
    let NoL = dot(N, L);
    let alpha = max(square(surface.roughness), max(0.5 * radius, 0.002));
    // A real leaf curls and is veined, so it never glances the sun as a flat card would.
    let flatness = select(1.0, 0.3, any(surface.transmission > vec3f(0.0)));
    let grazing = fresnel_weight(dot(V, H));
    let coat = (1.0 - surface.metallic) * surface.specular * mix(DIELECTRIC_F0, flatness, grazing);
    let fresnel = coat + lobes.metal * mix(surface.albedo, vec3f(1.0), grazing);
    let gloss = fresnel * ggx_lobe(alpha, saturate(dot(N, H)), saturate(NoL), max(dot(N, V), LEAST_COSINE));
    let matte = lobes.matte * saturate(NoL);
    // A leaf scatters what it lets through, but more of it forwards.
    let forwards = square(square(saturate(-dot(V, L))));
    return matte + gloss + surface.transmission * (saturate(-NoL) + 0.6 * forwards * abs(NoL));
}
