// Lays a raster of land cover over the maps that the ecology has made.
#import "world/ecology/cover.wgsl"

struct Raster {
    corner: vec2f,
    size: vec2f,
}

var<uniform> raster: Raster;
// Each is 0 where the first is.
var raster_known: texture_2d<f32>;
var raster_canopy: texture_2d<f32>;
var raster_scree: texture_2d<f32>;
var raster_wetness: texture_2d<f32>;
var raster_sand: texture_2d<f32>;
var raster_snow: texture_2d<f32>;
var<storage, read_write> snows: array<u32>;

const WIDEST_CELL = 60.0;  // Metres. Borders wander by up to half of a cell, or of this.
const SNOW_BELT = 300.0;  // Metres to either side of the snow line, over which snow comes in.

// It fades out past its edge, further than borders wander.
fn raster_at(map: texture_2d<f32>, xz: vec2f) -> f32 {
    let past = distance(xz, clamp(xz, raster.corner, raster.corner + raster.size));
    return bilinear_across(map, (xz - raster.corner) / raster.size).x * smooth_ramp(4.0 * WIDEST_CELL, WIDEST_CELL, past);
}

@compute @workgroup_size(8, 8)
fn obey_raster(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let place = land_place(vec2f(at));
    // Crooked borders hide the raster's squares.
    let cell = min(raster.size.x / f32(textureDimensions(raster_known).x - 1u), WIDEST_CELL);
    let broad = vec2f(land_noise(place, 2.6 * cell, 60u), land_noise(place, 2.6 * cell, 61u));
    let fine = vec2f(land_noise(place, 0.9 * cell, 62u), land_noise(place, 0.9 * cell, 63u));
    let xz = place + cell * (0.45 * broad + 0.3 * fine);

    let own = unpack4x8unorm(covers[index_of(at)]);
    let unknown = 1.0 - raster_at(raster_known, xz);
    let dry_land = smoothstep(0.15, 0.45, lowest_bank(at));
    let holds = smooth_ramp(woodland.steepest, 0.75 * woodland.steepest, length(gradient_of(at, 1)));
    let canopy = raster_at(raster_canopy, xz) * dry_land * holds * smooth_ramp(0.6, 0.15, own.w);
    // Streams and beaches are finer than a raster shows, and stay.
    let stream = smoothstep(DAMPEST, DAMPEST + 0.05, own.z);
    let sand = max(own.w, raster_at(raster_sand, xz));
    let scree = max(raster_at(raster_scree, xz) * (1.0 - sand) + unknown * own.y, stream * own.y);
    let wetness = max(own.z, raster_at(raster_wetness, xz));
    // A terrain with a map of snow has no other, so what the raster does not know needs some too.
    let above_snow = height_of(at) - SNOW_HEIGHT + SNOW_BELT * (0.6 * land_noise(place, 400.0, 64u) + gradient_of(at, 1).y);
    let snow = raster_at(raster_snow, xz) + unknown * smoothstep(-SNOW_BELT, SNOW_BELT, above_snow);
    if all(at < grid.sides) {
        covers[index_of(at)] = pack4x8unorm(vec4f((canopy + unknown * own.x) * (1.0 - stream * own.y), scree, wetness, sand));
        snows[index_of(at)] = pack4x8unorm(vec4f(snow));
    }
}
