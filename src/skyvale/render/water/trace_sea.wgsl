// Where each ray meets the sea's waves, from above or below.
#import "render/frame/pixels.wgsl"
#import "render/water/find.wgsl"
#import "render/water/sea.wgsl"

override SEA_STEPS: u32 = 32u;

var sea_depths: texture_2d<f32>;
var sea_depths_out: texture_storage_2d<r32float, write>;

@hook fn sea_depth(pixel: vec2u) -> f32 {
    return textureLoad(sea_depths, pixel, 0).x;
}

const USUAL_SLOPE = 0.14; // A step is as long as is safe on waves this steep.
const HORIZON_M = 1e7;

// The share of the waves' height that is drawn at a depth. They are flat once it is under a pixel.
fn nearness(depth: f32) -> f32 {
    return smooth_ramp(0.25, 0.8, sea.height * view.focal / max(depth, 1e-3));
}

@uneven @compute @workgroup_size(8, 8)
fn trace_sea(@builtin(global_invocation_id) id: vec3u) {
    look_along(id.xy);
    let pixel = min(id.xy, vec2u(view.size) - 1u);
    let ray = pixel_ray(vec2f(pixel) + 0.5);
    let start = view.position.y - waters.sea_level;
    var side = 1.0;
    if WADING {
        side = select(1.0, -1.0, start < sea_height(view.position.xz, 1.0));
    }
    // The ray is followed while it is between the highest crest and the lowest trough.
    let rise = select(ray.y, -1e-9, abs(ray.y) < 1e-9);
    let ends = (vec2f(-1.0, 1.0) * (sea.crest + 1e-3) - start) / rise;
    let solid = solid_depth(pixel);
    let last = min(min(max(ends.x, ends.y), solid), HORIZON_M);
    var t = max(min(ends.x, ends.y), 0.0);
    var before = vec2f(t, 0.0); // The nearest depths to either side of the surface, and their gaps.
    var after = vec2f(FAR, 0.0);
    var found = FAR;
    var goes_on = t < last;
    for (var step = 0u; step < SEA_STEPS && goes_on; step++) {
        let near = nearness(t);
        let gap = side * (start + t * ray.y - sea_height(view.position.xz + t * ray.xz, near));
        // As the gap closes, the line through the last two steps tells where the surface is.
        let closing = (before.y - gap) / max(t - before.x, 1e-9);
        before = select(before, vec2f(t, gap), gap > 0.0);
        after = select(vec2f(t, gap), after, gap > 0.0);
        let has_crossed = after.x < FAR;
        let between = mix(before.x, after.x, before.y / max(before.y - after.y, 1e-9));
        let least = t * (0.006 + 0.5 * square(f32(step) / f32(SEA_STEPS))) + 0.01;
        let safe = max(USUAL_SLOPE * near - side * ray.y, 0.5 * abs(ray.y) + 1e-9);
        let stride = max(1.1 * gap / select(safe, clamp(closing, 0.4 * safe, safe), closing > 0.0), least);
        found = select(FAR, between, has_crossed);
        goes_on = select((t < last), abs(gap) > t / view.focal, has_crossed);
        t = select(min(t + stride, last), between, has_crossed);
    }
    // One that ran out of steps meets the level.
    let level = max(-start / rise, t);
    found = select(found, min(level, HORIZON_M), goes_on && found == FAR && side * rise < 0.0);
    if all(id.xy == pixel) {
        textureStore(sea_depths_out, pixel, vec4f(side * max(found, 1e-3)));
    }
}
