// What the host and the kernels share.
#import "world/plants/model.wgsl"

const MOST_MODELS = 256; // A tree holds its own in a byte.
const FOLIAGE_ACROSS = 32u; // Tiles in a row of their atlas.
const CORNERS_A_ROW = 4096u; // Of `skin_corners`.
const TREES_A_ROW = 2048u; // Of the textures that hold them, as a buffer would be past its limit.
const CHUNK = 64u; // Trees in a block, and parts in a chunk: one workgroup.

const SPRAYS_A_TWIG = 3u; // Of so many sprays that lose their leaves, one leaves a card of twigs.

const SQUARES_ACROSS = 64u; // Of the grid that blocks are cut from.
const BINS_A_SQUARE = 16u;

const UNDERGROWTH_RANK = 0.09;

struct SpeciesRow {
    models: vec2u, // The first, and the one after its last.
    least_rank: f32,
    crowds: f32, // How much its crown closes the canopy: 1 for a conifer's.
}

struct Planting {
    origin: vec2f,
    cells: vec2i, // Of the crowding map.
    cell: f32, // Metres.
    square: f32, // Metres.
    has_terrain: f32,
    first_block: u32,
}

// Neighbours that are culled together. Each block has a `CHUNK` of places in `order`.
struct Block {
    centre: vec3f,
    radius: f32,
    count: u32,
    reach: f32, // The greatest of height ÷ rank.
}

struct Models {
    each: array<Model, MOST_MODELS>,
    stone_layer: u32, // These two are of `bark_textures`.
    moss_layer: u32,
}

// The impostor atlas has a row for each plant: three azimuths at each of three elevations.
// Mirrored, they serve for the three opposite azimuths too.
const FRAME_WIDTH = 96;
const FRAME_HEIGHT = 192;
const FRAME_COLUMNS = 9;
const FRAME_ROWS = 32u; // Further plants stand beside the first.
const FRAME_BOTTOMS = 16; // Even heights, above each of which a picture's width is known.
