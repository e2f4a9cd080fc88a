// A biome's `Stones`.
#import "render/terrain/stones/stone.wgsl"
#import "world/habitat.wgsl"

const MOST_FAMILIES = 32;

struct Family {
    habitat: Habitat,
    footing: vec4f, // 1 for each that it lies on: soil, scree, rock, and a cliff's foot.
    tint: vec3f,
    variety: f32,
    sizes: vec2f,
    thickness: vec2f,
    sorting: f32,
    clumping: f32,
    roundness: f32,
    sunk: f32,
    tumble: f32, // Radians.
    is_bedded: f32,
    seed: u32,
}

// A family in one tier. `rank` runs from -1 for its smallest stones to 1 for its largest.
struct Share { family: u32, odds: f32, rank: f32, unused: f32 }

const MOST_SHARES = 288; // MOST_FAMILIES × STONE_TIERS

struct Families {
    each: array<Family, MOST_FAMILIES>,
    shares: array<Share, MOST_SHARES>,
    tiers: array<vec4u, STONE_TIERS>, // Its first share, and the one after its last.
}

var<uniform> families: Families;
