// The grids that land is made and surveyed on.
#import "gpu/library/math.wgsl"
#import "gpu/library/relief_noise.wgsl"

// A grid's heights count from a valley's floor, which lies this far below the snow line.
const SNOW_HEIGHT = 1100.0;

struct Grid {
    corner: vec2f,  // The xz of the first sample.
    sides: vec2i,  // Samples along x and z.
    cell: f32,  // Metres between them.
    seed: u32,
}

var<uniform> grid: Grid;
var heights: texture_2d<f32>;
var new_heights: texture_storage_2d<r32float, write>;

fn index_in(g: Grid, at: vec2i) -> i32 {
    let inside = clamp(at, vec2i(0), g.sides - 1);
    return inside.y * g.sides.x + inside.x;
}

fn index_of(at: vec2i) -> i32 {
    return index_in(grid, at);
}

fn place_of(at: vec2i) -> vec2f {
    return grid.corner + vec2f(at) * grid.cell;
}

// Past its edge, the edge's.
fn clamped_texel(map: texture_2d<f32>, at: vec2i) -> vec4f {
    return textureLoad(map, clamp(at, vec2i(0), vec2i(textureDimensions(map)) - 1), 0);
}

@default fn height_of(at: vec2i) -> f32 {
    return textureLoad(heights, clamp(at, vec2i(0), grid.sides - 1), 0).x;
}

fn leave_height(at: vec2i, height: f32) {
    textureStore(new_heights, min(at, grid.sides - 1), vec4f(height));
}

// Rise per metre along x and z, measured `reach` samples to each side.
fn gradient_of(at: vec2i, reach: i32) -> vec2f {
    let x = height_of(at + vec2i(reach, 0)) - height_of(at - vec2i(reach, 0));
    let z = height_of(at + vec2i(0, reach)) - height_of(at - vec2i(0, reach));
    return vec2f(x, z) / (2.0 * f32(reach) * grid.cell);
}

// How far the ground stands above its neighbours `reach` samples off, per metre to them.
fn bulge_of(at: vec2i, reach: i32) -> f32 {
    let x = height_of(at + vec2i(reach, 0)) + height_of(at - vec2i(reach, 0));
    let z = height_of(at + vec2i(0, reach)) + height_of(at - vec2i(0, reach));
    return (height_of(at) - 0.25 * (x + z)) / (f32(reach) * grid.cell);
}

// About -1 to 1, with features `metres` apart. Each `layer` is unrelated to the others.
fn land_noise(xz: vec2f, metres: f32, layer: u32) -> f32 {
    let turned = vec2f(0.8 * xz.x + 0.6 * xz.y, 0.8 * xz.y - 0.6 * xz.x);
    return gradient_noise(turned / metres + 0.37 * f32(layer), grid.seed + layer);
}

// 0 on soil-covered slopes, 1 where bedrock is bare.
fn bareness(height: f32, slope: f32) -> f32 {
    let limit = mix(1.1, 0.6, smoothstep(300.0, SNOW_HEIGHT, height));
    return smoothstep(limit - 0.2, limit + 0.25, slope);
}
