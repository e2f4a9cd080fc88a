// Which fragments of see-through meshes a view draws.
#import "render/meshes/cut_out.wgsl"

// A surface's opacity is its alpha, times what does not pass through it if `heeds_transmission`.
struct Sieve { opacities: vec2f, heeds_transmission: f32 }
var<uniform> sieve: Sieve;

const LEAST_ALPHA = 0.004; // Below a byte's step, a surface is not worth a layer.

// False for a fragment that the layer before has taken, or that a solid hides.
@default fn is_in_layer(fragment: Fragment) -> bool {
    return true;
}

@hook fn passes_sieve(fragment: Fragment, textured_alpha: f32, uvs: mat3x2f, weights: vec3f) -> bool {
    let glass = load_glass(fragment.data.w);
    var transmission = glass.transmission * sieve.heeds_transmission;
    if is_filled(SLOT_TRANSMISSION) {
        let image = load_image(fragment.data.w, SLOT_TRANSMISSION, fragment.data.xyz, uvs);
        transmission *= select(1.0, tap_mip(image, image.uvs * weights, image.nearest.x).r, image.mips > 0u);
    }
    let alpha = select(1.0, glass.alpha * textured_alpha, glass.blends);
    let opacity = alpha * (1.0 - transmission);
    return alpha > LEAST_ALPHA && opacity >= sieve.opacities.x && opacity < sieve.opacities.y && is_in_layer(fragment);
}
