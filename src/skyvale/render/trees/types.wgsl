// What the host and the kernels share. A model is 1 high (a log, 1 long), with its foot at 0.

const MOST_MODELS = 40;
const MOST_SPECIES = 13;
const TREES_A_ROW = 2048u; // Of the textures that hold them, as a buffer would be past its limit.
const CHUNK = 64u; // Trees in a block, and parts in a chunk: one workgroup.

const SQUARES_ACROSS = 64u; // Of the grid that blocks are cut from.
const BINS_A_SQUARE = 16u;

const LEAST_RANK = 0.09;

// Places in `Trees.SPECIES`. The last three follow it, and are only sown as undergrowth.
const SPECIES_SNAG = 4u;
const SPECIES_SHRUB = 5u;
const SPECIES_FERN = 6u;
const SPECIES_BOULDER = 7u;
const SPECIES_LOG = 8u;
const SPECIES_REED = 9u;
const SPECIES_HERB = 10u;
const SPECIES_TWIGS = 11u;
const SPECIES_MOSS = 12u;

// Lower kinds are tiles of the foliage atlas.
const PART_WOOD = 254u;
const PART_FACET = 255u;

struct Planting {
    origin: vec2f,
    cells: vec2i, // Of the crowding map.
    cell: f32, // Metres.
    square: f32, // Metres.
    has_terrain: f32,
}

// Neighbours that are culled together. Each block has a `CHUNK` of places in `order`.
struct Block {
    centre: vec3f,
    radius: f32,
    count: u32,
    reach: f32, // The greatest of height ÷ rank.
}

// A spray of foliage, a length of branch or a triangle of a solid.
struct Part {
    base: vec3f,
    kind: u32, // A byte each: the kind, the model, and the layer of `bark_textures`.
    along: vec3f,
    flex: u32, // Two halves: how far the base and the tip give in the wind.
    across: vec3f, // A spray's half width; a facet's other side; wood's radii at base and tip.
    phase: f32, // Of its bough's sway, in turns.
    light: vec3u, // At base, tip and side: the way out of the crown (or a normal), and openness.
    tint: u32, // The root of wood's albedo, or of a quarter of the factor on a spray's; flutter.
}

struct Model {
    give: f32, // 0 if the wind does not bend it.
    label: u32,
    height: f32, // Metres, as it was grown.
    crowding: f32, // Of the places that it suits, 0 to 1.
    first_spray: u32, // Sprays lie in random order, so that any first few are a fair sample.
    sprays: u32, // 0 for a solid.
    first_wood: u32, // Wood lies thickest first; a solid's facets coarsest level first.
    spray_area: f32,
    radius: f32,
    // How many pieces of wood show when the model is 2^(k + 2) pixels high.
    wood_counts: array<vec4f, 4>,
    // For each elevation of its impostors: the lowest and highest point seen, and half the depth.
    frames: array<vec4f, 3>,
}
struct Models {
    each: array<Model, MOST_MODELS>,
    of_species: array<vec4u, MOST_SPECIES>, // The first of its models, and the one after its last.
}

// The impostor atlas has a row for each plant: three azimuths at each of three elevations.
// Mirrored, they serve for the three opposite azimuths too.
const FRAME_WIDTH = 96;
const FRAME_HEIGHT = 192;
const FRAME_COLUMNS = 9;
const FRAME_MIPS = 6;
const FRAME_BOTTOMS = 16; // Even heights, above each of which a picture's width is known.
const FRAME_ELEVATION_STEP = 0.72; // Radians.
