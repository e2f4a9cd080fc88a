// The scene's waters: `Scene.lake`, the rivers and lakes of `Terrain.water`, and the sea.
#import "render/frame/ground.wgsl"
#import "render/frame/view.wgsl"
#import "render/frame/water.wgsl"

@varied override HAS_LAKE: bool = false;
@varied override HAS_FRESH: bool = false;
@varied override HAS_SEA: bool = false;
@varied override WADING: bool = false; // Whether the camera may be under water.

struct WaterTint {
    color: vec3f,
    clear_depth: f32, // Metres of water under which the bed no longer shows.
    absorption: vec3f,
}

struct Waters {
    lake_tint: WaterTint,
    fresh_tint: WaterTint,
    sea_tint: WaterTint,
    lake_centre: vec2f,
    lake_radius: f32,
    lake_level: f32,
    lake_ripples: f32,
    sea_level: f32,
    river_clock: f32, // Cycles of rivers.wgsl, modulo RIVER_CYCLES.
}
var<uniform> waters: Waters;

// For each wet pixel, the metres of water over its solid; or IMMERSED.
var water_cover: texture_2d<f32>;
const IMMERSED = -1.0;

fn is_over_lake(xz: vec2f) -> bool {
    return HAS_LAKE && distance(xz, waters.lake_centre) < waters.lake_radius;
}

fn is_on_lake(position: vec3f) -> bool {
    return is_over_lake(position.xz) && (!HAS_FRESH || abs(position.y - waters.lake_level) < 0.02);
}

fn mixed_tint(a: WaterTint, b: WaterTint, share: f32) -> WaterTint {
    return WaterTint(mix(a.color, b.color, share), mix(a.clear_depth, b.clear_depth, share), mix(a.absorption, b.absorption, share));
}

// Of the water whose surface is at `position`. A river takes on the sea's colour at its mouth.
fn tint_at(position: vec3f, is_sea: bool) -> WaterTint {
    var tint = waters.lake_tint;
    if HAS_FRESH {
        tint = mixed_tint(waters.fresh_tint, tint, f32(is_on_lake(position)));
    }
    if HAS_SEA {
        let mouth = ramp(0.25, 0.0, position.y - waters.sea_level) * f32(!is_on_lake(position));
        tint = mixed_tint(tint, waters.sea_tint, select(mouth, 1.0, is_sea));
    }
    return tint;
}

// Metres of water under which the bed is not worth drawing, for a ray that falls at the sine `fall`.
// At a slant, waves hide all but the colour of the sea's bed.
fn bed_limit(tint: WaterTint, is_sea: bool, fall: f32) -> f32 {
    return tint.clear_depth * select(1.0, mix(0.16, 0.7, ramp(0.15, 0.7, fall)), is_sea);
}

// Metres at which a thousandth of the light is left.
fn range_of_sight(tint: WaterTint) -> f32 {
    return 3.5 * tint.clear_depth;
}

// The plane of the lake or river that the camera is in, as `fresh_level` gives it. Else far below.
fn surface_overhead() -> vec3f {
    let fresh = fresh_level(view.position.xz);
    let lake = select(-FAR, waters.lake_level, is_over_lake(view.position.xz));
    let is_fresh = fresh.x > max(lake, ground_height(view.position.xz)) && !(HAS_SEA && fresh.x < waters.sea_level + 0.02);
    return select(vec3f(lake, 0.0, 0.0), fresh, is_fresh);
}
