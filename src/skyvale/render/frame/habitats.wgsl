// How well a place on the ground suits a habitat, from 0 to 1. render/terrain/coats.wgsl knows.
#import "world/habitat.wgsl"

@default fn habitat_share(habitat: Habitat, xz: vec2f) -> f32 {
    return 0.0;
}
