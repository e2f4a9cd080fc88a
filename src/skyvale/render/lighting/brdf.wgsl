// How a surface answers light. N is its normal, V points to the eye and L to the light.
// A light's colour is what a white matte surface returns, so the lobes carry a factor of π.
#import "render/frame/finish.wgsl"
#import "render/frame/surface.wgsl"

const LEAST_COSINE = 0.02; // Of N·V. A shading normal may face away from the eye.
const SMOOTHEST_SHEEN = 0.2; // Below it, the lobe's rim returns far more light than arrives.

// How a surface divides the light that it sends to the eye. The shares of a white one add up to 1.
struct Lobes {
    matte: vec3f, // The share of a uniform sky that is returned from under the gloss.
    gloss: vec3f, // The share that the gloss returns.
    metal: vec3f, // The weight of the metal's lobe, with the light that bounces between its facets.
    // The rest count only with `FINISHES`.
    finish: Finish,
    coat: f32, // The share that a clear coat returns, round the mirror image about its own normal.
    sheen: vec3f, // The share that fibres return, from all round.
    under: f32, // The share that gets past those two.
    clear: vec3f, // The share that passes right through.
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
fn lobes_of(surface: Surface, finish: Finish, V: vec3f) -> Lobes {
    let NoV = max(dot(surface.normal, V), LEAST_COSINE);
    let single = ggx_albedo(square(surface.roughness), NoV);
    let dielectric = 1.0 - surface.metallic;
    let skin = surface.specular * single.x * mix(finish.f0, vec3f(1.0), single.y);
    let metal = surface.metallic / (1.0 - surface.albedo * (1.0 - single.x));
    let gloss = dielectric * skin + metal * single.x * mix(surface.albedo, vec3f(1.0), single.y);
    let matte = surface.albedo * dielectric * (1.0 - max(skin.r, max(skin.g, skin.b)));
    var lobes = Lobes(matte, gloss, metal, finish, 0.0, vec3f(0.0), 1.0, vec3f(0.0));
    if FINISHES {
        let glaze = ggx_albedo(square(finish.coat_roughness), max(dot(finish.coat_normal, V), LEAST_COSINE));
        lobes.coat = finish.coat * glaze.x * mix(DIELECTRIC_F0, 1.0, glaze.y);
        lobes.sheen = finish.sheen * (sheen_albedo(finish.sheen_roughness, NoV) * (1.0 - lobes.coat));
        lobes.under = 1.0 - lobes.coat - max(lobes.sheen.r, max(lobes.sheen.g, lobes.sheen.b));
        lobes.clear = matte * (lobes.under * finish.transmission);
        lobes.matte = matte * (lobes.under * (1.0 - finish.transmission));
        lobes.gloss = gloss * lobes.under;
    }
    return lobes;
}

// Those of the surface that a pixel shows.
fn lobes_at(pixel: vec2u, surface: Surface, V: vec3f) -> Lobes {
    var finish = plain_finish();
    if FINISHES && surface.shading == SHADING_METALLIC {
        finish = load_finish(pixel);
    }
    return lobes_of(surface, finish, V);
}

// π · D · V · N·L of fibres: Estevez and Kulla's (2017) D, with Neubelt and Pettineo's (2013) V.
fn sheen_lobe(roughness: f32, NoH: f32, NoL: f32, NoV: f32) -> f32 {
    let power = 1.0 / square(max(roughness, SMOOTHEST_SHEEN));
    let distribution = (1.0 + 0.5 * power) * pow(max(1.0 - NoH * NoH, 1e-6), 0.5 * power);
    return distribution * NoL * 0.25 / (NoL + NoV - NoL * NoV);
}

// The integral of `sheen_lobe` over all L: a fit to numerical integration, within 0.04.
fn sheen_albedo(roughness: f32, NoV: f32) -> f32 {
    let r = max(roughness, SMOOTHEST_SHEEN);
    return min((0.2 + 0.054 * r + 0.318 / r) * exp(NoV * (0.16 * r - 0.245 - 1.28 / r)), 1.0);
}

// The light returned for each unit that arrives from L, from a disc of `radius` radians.
fn direct_response(surface: Surface, lobes: Lobes, V: vec3f, L: vec3f, radius: f32) -> vec3f {
    let N = surface.normal;
    let H = (V + L) * inverseSqrt(max(dot(V + L, V + L), 1e-12));
    let NoL = dot(N, L);
    let NoV = max(dot(N, V), LEAST_COSINE);
    let least_alpha = max(0.5 * radius, 0.002);
    let alpha = max(square(surface.roughness), least_alpha);
    // A real leaf curls and is veined, so it never glances the sun as a flat card would.
    let flatness = select(1.0, 0.3, any(surface.transmission > vec3f(0.0)));
    let grazing = fresnel_weight(dot(V, H));
    let skin = (1.0 - surface.metallic) * surface.specular * mix(lobes.finish.f0, vec3f(flatness), grazing);
    let fresnel = skin + lobes.metal * mix(surface.albedo, vec3f(1.0), grazing);
    var gloss = fresnel * ggx_lobe(alpha, saturate(dot(N, H)), saturate(NoL), NoV);
    if FINISHES {
        let finish = lobes.finish;
        let C = finish.coat_normal;
        let glaze = ggx_lobe(max(square(finish.coat_roughness), least_alpha), saturate(dot(C, H)), saturate(dot(C, L)), max(dot(C, V), LEAST_COSINE));
        gloss = gloss * lobes.under + finish.coat * mix(DIELECTRIC_F0, 1.0, grazing) * glaze
            + finish.sheen * (1.0 - lobes.coat) * sheen_lobe(finish.sheen_roughness, dot(N, H), saturate(NoL), NoV);
    }
    let matte = lobes.matte * saturate(NoL);
    // A leaf scatters what it lets through, but more of it forwards.
    let forwards = square(square(saturate(-dot(V, L))));
    return matte + gloss + surface.transmission * (saturate(-NoL) + 0.6 * forwards * abs(NoL));
}
