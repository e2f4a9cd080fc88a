// One level of a terrain, and its water. Places count from the origin that the scene is drawn from.
#import "gpu/library/math.wgsl"
#import "world/bilinear.wgsl"

struct Land {
    corner: vec2f,  // The xz of its first sample.
    size: vec2f,
    lake: vec4f,  // Its centre's x and z, radius and level.
    sea_level: f32,
    snow_line: f32,
}

var<uniform> land: Land;
var land_heights: texture_2d<f32>;
var land_water: texture_2d<f32>;
var land_canopy: texture_2d<f32>;
var land_scree: texture_2d<f32>;
var land_wetness: texture_2d<f32>;
var land_sand: texture_2d<f32>;

fn value_at(map: texture_2d<f32>, xz: vec2f) -> f32 {
    return bilinear_across(map, (xz - land.corner) / land.size).x;
}

// Metres above the highest river or lake here, or far above it where there is none.
fn above_fresh_water(xz: vec2f, height: f32) -> f32 {
    let above_lake = select(FAR, height - land.lake.w, distance(xz, land.lake.xy) < land.lake.z);
    return min(above_lake, height - value_at(land_water, xz));
}

fn above_water(xz: vec2f, height: f32) -> f32 {
    return min(above_fresh_water(xz, height), height - land.sea_level);
}
