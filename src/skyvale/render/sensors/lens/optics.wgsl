// The thin lens, and the levels that blurred light is sorted into.
//
// A "blur" is the radius of a point's circle of confusion in pixels, negative before the focus.
// It grows with depth, so it also tells which of two points is in front.
//
// Level n has a cell for each square of 2 << n pixels, and takes the blurs of up to
// `optics.rings` cells that no finer level takes. So a disc of any size is gathered from every
// cell that it covers: it has no noise and loses no energy, for a bounded number of taps.

#import "render/frame/color.wgsl"

struct Optics {
    size: vec2i,
    focus_pixel: vec2i,  // Negative if the focus is at `focus_distance`.
    focus_distance: f32,
    focal_length: f32,
    aperture: f32,  // Its radius, in the sensor's pixels.
    largest_blur: f32,
    rings: i32,
    levels: i32,
}

// blur = at_infinity - per_dioptre / depth
struct Focus {
    at_infinity: f32,
    per_dioptre: f32,
}

var<uniform> optics: Optics;
var<uniform> focus: Focus;
var<storage, read_write> focus_out: Focus;
var<storage, read_write> tile_blurs_out: array<atomic<u32>>;
var scene_light: texture_2d<f32>;
var scene_depth: texture_2d<f32>;

override HAS_DEPTH: bool = true;

const SHARP = 1.1;  // Smaller blurs are left to the full-size pass.
const SOFT = 2.6;  // Larger ones come wholly from the levels.

// Light of one level in one cell. A cell that has none stands in for what lies farthest in it.
struct Cell {
    color: vec4f,
    blur: f32,
    cover: f32,  // The share of its pixels; negative for a stand-in.
    gaps: f32,  // The share that shows something further away.
    offset: vec2f,  // From its middle to the centre of its light, in cells.
}

// Colours are sums weighted by `share`, the part of the aperture through which they are seen.
struct Layer {
    color: vec4f,
    share: f32,
}

fn add_light(layer: Layer, color: vec4f, share: f32) -> Layer {
    return Layer(layer.color + share * color, layer.share + share);
}

fn mean_color(layer: Layer) -> vec4f {
    return layer.color / max(layer.share, 1e-20);
}

fn softness(blur: f32) -> f32 {
    return saturate((abs(blur) - SHARP) / (SOFT - SHARP));
}

fn packed_cell(cell: Cell) -> vec4u {
    let extent = pack2x16float(vec2f(cell.blur, cell.cover));
    let shape = pack4x8snorm(vec4f(cell.offset, cell.gaps, 0.0));
    return vec4u(pack2x16float(cell.color.rg), pack2x16float(cell.color.ba), extent, shape);
}

fn unpacked_cell(bits: vec4u) -> Cell {
    let extent = unpack2x16float(bits.z);
    let color = vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y));
    let shape = unpack4x8snorm(bits.w);
    return Cell(color, extent.x, extent.y, shape.z, shape.xy);
}

fn cell_side(level: i32) -> i32 {
    return 2 << u32(level);
}

fn level_size(level: i32) -> vec2i {
    return (optics.size + cell_side(level) - 1) >> vec2u(u32(level) + 1u);
}

// The levels lie side by side in one texture.
fn level_origin(level: i32) -> vec2i {
    let width = level_size(0).x;
    return vec2i(2 * width - ((2 * width) >> u32(level)) + level, 0);
}

fn level_of(blur: f32) -> i32 {
    let level = ceil(log2(max(abs(blur), 1.0) / f32(optics.rings))) - 1.0;
    return clamp(i32(level), 0, optics.levels - 1);
}

// Tiles are just so large that no disc reaches past those next to its own.
fn tile_of(cell: vec2i) -> vec2i {
    return cell / (optics.rings + 1);
}

fn tile_slot(tile: vec2i, level: i32) -> i32 {
    let across = tile_of(level_size(0) - 1).x + 1;
    return (tile.y * across + tile.x) * optics.levels + level;
}

fn depth_at(pixel: vec2i) -> f32 {
    return select(FAR, max(textureLoad(scene_depth, pixel, 0).x, 1e-6), HAS_DEPTH);
}

fn blur_at(pixel: vec2i) -> f32 {
    let blur = focus.at_infinity - focus.per_dioptre / depth_at(pixel);
    return clamp(blur, -optics.largest_blur, optics.largest_blur);
}

// How much of a square of side 1 lies in a disc whose centre is `apart` from it.
fn disc_cover(radius: f32, apart: f32) -> f32 {
    return saturate(radius + 0.5 - apart);
}

// The sum of `disc_cover` over the plane.
fn disc_area(radius: f32) -> f32 {
    return PI * (radius * radius + 1.0 / 12.0);
}

// From 0 to 1 as `further` lies clearly behind `nearer`, rather than on the same surface.
fn separation(nearer: f32, further: f32, scale: f32) -> f32 {
    return saturate((further - nearer) / (1.0 + 0.2 * abs(scale)) - 0.5);
}

// Also empties the tiles.
@compute @workgroup_size(64)
fn set_focus(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&tile_blurs_out) {
        atomicStore(&tile_blurs_out[id.x], 0u);
    }
    if id.x == 0u {
        let seen = max(depth_at(max(optics.focus_pixel, vec2i(0))), 1.01 * optics.focal_length);
        let dioptres = 1.0 / select(seen, optics.focus_distance, optics.focus_pixel.x < 0);
        let per_dioptre = optics.aperture * optics.focal_length / (1.0 - optics.focal_length * dioptres);
        focus_out = Focus(per_dioptre * dioptres, per_dioptre);
    }
}
