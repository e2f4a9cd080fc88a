// How a surface answers light. N is its normal, V points to the eye and L to the light.
// A light's colour is what a white matte surface returns, so the lobes carry a factor of π.
#import "render/common/surface.wgsl"

fn reflectance(surface: Surface) -> vec3f {
    return mix(vec3f(0.04 * surface.specular), surface.albedo, surface.metallic);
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

// The light returned for each unit that arrives from L, from a disc of `radius` radians.
fn direct_response(surface: Surface, V: vec3f, L: vec3f, radius: f32) -> vec3f {
    let N = surface.normal;
    let H = (V + L) * inverseSqrt(max(dot(V + L, V + L), 1e-12));
    let NoL = dot(N, L);
    let alpha = max(square(surface.roughness), max(0.5 * radius, 0.002));
    // A real leaf curls and is veined, so it never glances the sun as a flat card would.
    let flatness = select(1.0, 0.3, any(surface.transmission > vec3f(0.0)) && surface.label != LABEL_GRASS);
    let grazing = mix(surface.specular * flatness, 1.0, surface.metallic);
    let fresnel = mix(reflectance(surface), vec3f(grazing), fresnel_weight(dot(V, H)));
    let gloss = fresnel * ggx_lobe(alpha, saturate(dot(N, H)), saturate(NoL), max(dot(N, V), 0.02));
    let matte = surface.albedo * (1.0 - surface.metallic) * saturate(NoL);
    // A leaf scatters what it lets through, but more of it forwards.
    let forwards = square(square(saturate(-dot(V, L))));
    return matte + gloss + surface.transmission * (saturate(-NoL) + 0.6 * forwards * abs(NoL));
}

// The share of a uniform sky that the gloss returns: Karis's (2014) fit of the split sum.
fn sky_gloss(surface: Surface, NoV: f32) -> vec3f {
    let r = surface.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let edge = min(r.x * r.x, exp2(-9.28 * NoV)) * r.x + r.y;
    let terms = vec2f(-1.04, 1.04) * edge + r.zw;
    return reflectance(surface) * terms.x + max(terms.y, 0.0) * mix(surface.specular, 1.0, surface.metallic);
}
