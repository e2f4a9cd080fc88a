// The light of point and spot lights. These answers are for a scene without any;
// render/lighting/lamps/ has the real ones.
//
//     var walk = lamps_near(position);
//     while next_lamp(&walk) { let lamp = lamp_past_shadows(walk.index, position); ... }
#import "render/frame/lights.wgsl"

struct LampWalk { index: u32, columns: vec2u, word: u32, bits: u32 }

// Starts a walk through the lamps that may reach a point.
@default fn lamps_near(position: vec3f) -> LampWalk {
    return LampWalk();
}

@default fn next_lamp(walk: ptr<function, LampWalk>) -> bool {
    return false;
}

// A lamp as a point sees it, with one tap of its shadow map.
@default fn lamp_past_shadows(index: u32, position: vec3f) -> Light {
    return Light();
}

// What all lamps together make a drop or a flake send along V, the unit vector to the eye, in the
// units of a light's colour. `forwards` is its mean cosine of scattering: 0 is even.
@default fn lamplight_in_air(position: vec3f, V: vec3f, forwards: f32) -> vec3f {
    return vec3f(0.0);
}

// In a face of a lamp's shadow map: the metres past which nothing need be drawn.
struct LampView { reach: f32 }
var<uniform> lamp_view: LampView;
