// The lights that light the world, in the order of `World.lights`. Only the first has shadow maps.

const MOST_LIGHTS = 8;

struct Light {
    direction: vec3f, // Unit, towards it.
    radius: f32, // Radians.
    color: vec3f, // What a white matte surface that faces it returns, above the atmosphere.
}
struct Lights { each: array<Light, MOST_LIGHTS> }
var<uniform> lights: Lights;
