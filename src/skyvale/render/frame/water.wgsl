// What features may ask about water. These answers are for a scene with none.
#import "gpu/library/math.wgsl"

// What water does to a pixel.
struct Covering {
    is_wet: bool, // Water lies before the pixel's solid, or round the camera.
    is_sea: bool,
    shows_bed: bool, // The solid shows through it.
    depth: f32, // At which the ray meets the water's surface, or FAR.
}

// `solid` is the depth of the pixel's solid.
@default fn covering_of(pixel: vec2u, solid: f32) -> Covering {
    return Covering(false, false, false, FAR);
}

// The level in `Terrain.water`, and its rise per metre along x and z.
@default fn fresh_level(xz: vec2f) -> vec3f {
    return vec3f(-FAR, 0.0, 0.0);
}

// The t at which origin + t × direction passes out of the terrain's bounds, seen from above.
@default fn end_of_land(origin: vec3f, direction: vec3f) -> f32 {
    return 0.0;
}

struct Current {
    velocity: vec2f, // m/s.
    fall: f32, // Metres a metre.
}

@default fn current_at(xz: vec2f) -> Current {
    return Current();
}

const SHORE_SECONDS = 32.0; // Further out, waves do not heed the land.
const SHORE_DEEPEST = 60.0; // Metres. Nor do they heed a deeper bed.

// A place at sea, as its waves know it.
struct Shore {
    seconds: f32, // That a wave takes from here to the land.
    openness: f32, // The share of sea within about 200 m: a half on a straight coast.
    depth: f32, // Negative on land.
    rocky: f32, // 1 at the foot of a cliff, and 0 some way out.
}

@default fn shore_at(xz: vec2f) -> Shore {
    return Shore(SHORE_SECONDS, 1.0, SHORE_DEEPEST, 0.0);
}

// How damp the sea's waves keep a place, how much of a film the last one has left, and how much
// seaweed lies there: 0 to 1.
@default fn sea_wash(position: vec3f) -> vec3f {
    return vec3f(0.0);
}
