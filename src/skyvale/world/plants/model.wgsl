// A plant or a stone as it is drawn. A model is 1 high (a log, 1 long), with its foot at 0.

// Lower kinds are tiles of foliage.
const PART_SKIN = 253u;
const PART_WOOD = 254u;
const PART_FACET = 255u;
const NO_SKIN = 255u; // The layer of a triangle that has no texture.

// A spray of foliage, a length of branch, a triangle of a solid, or one of a user's model: a skin.
struct Part {
    base: vec3f,
    kind: u32, // A byte each: the kind, the form of its species, and its layer of bark or skin.
    along: vec3f,
    flex: u32, // Two halves: how far the base and the tip give in the wind. A skin's place in `corners`.
    across: vec3f, // A spray's half width; a triangle's other side; wood's radii at base and tip.
    phase: f32, // Of its bough's sway, in turns. A skin's transmission.
    light: vec3u, // At base, tip and side: the way out of the crown (or a normal), and openness.
    tint: u32, // The root of the albedo, or of a quarter of the factor on a spray's; flutter.
}

const MODEL_LEAFY = 1u; // It has a crown that shades itself.
const MODEL_LIES = 2u; // It tilts with the ground.
const MODEL_LEVELS = 4u; // It is drawn from levels of facets, and has no impostor.
const MODEL_STEMS = 8u; // It has wood, sorted from the thickest.

const THINNEST_PIXELS = 0.12; // The radius under which wood is not drawn.

struct Model {
    give: f32, // 0 if the wind does not bend it.
    label: u32,
    height: f32, // Metres, as it was grown.
    crowding: f32, // Of the places that it suits, 0 to 1.
    first_spray: u32, // Sprays lie in random order, so that any first few are a fair sample.
    sprays: u32,
    first_wood: u32, // Wood lies thickest first; a solid's facets coarsest level first.
    spray_area: f32,
    radius: f32,
    flags: u32,
    seed: u32,
    gloss: f32,
    stains: vec4u, // The roots of the albedos of moss, lichen, a stone's lichen and litter.
    tint: vec3f, // A factor on a solid's albedo, less 1.
    // How many pieces of wood show when the model is 2^(k + 2) pixels high.
    wood_counts: array<vec4f, 4>,
    // For each elevation of its impostors: the lowest and highest point seen, and half the depth.
    frames: array<vec4f, 3>,
}

const ELEVATION_STEP = 0.72; // Radians between those elevations.
const CUT_OUT_MIPS = 6; // Of foliage and impostors.
const SKIN_MIPS = 9;
