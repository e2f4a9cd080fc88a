// Soft lines in the air: drops, flakes and bolts. Kernels list them, and they are summed in
// integers, so their order does not matter. What is nearer and solid hides them.
#import "render/frame/pixels.wgsl"
#import "render/frame/shade.wgsl"

const STREAK_GROUPS = 8192u;
const STREAK_LANES = 32u;
const THINNEST_STREAK = 1.1; // Pixels of radius. Anything thinner would flicker as it crossed them.
const WIDEST_STREAK = 40.0;
const SUM_OF_ONE = 8192.0; // In the sums.
const MOST_ADDED = 1e8; // Forty of these fit in 32 bits.

struct Streak {
    start: vec3f, // A pixel, and its depth.
    radius: f32, // Pixels.
    end: vec3f,
    taper: f32, // 1 if it fades towards its ends.
    added: vec4f, // Along its middle: light in `streak_unit`s, and optical depth.
}

var<storage, read_write> streak_count: atomic<u32>;
var<storage, read_write> streaks: array<Streak>;
var<storage, read_write> streak_sums_out: array<atomic<u32>>;
var<storage, read> streak_sums: array<vec4u>;
var behind_streaks: texture_2d<f32>;

// Light is summed as a multiple of this, which follows the day and the night.
fn streak_unit() -> f32 {
    return luminance(abs(sky_irradiance(vec3f(0.0, 1.0, 0.0))) + 0.1 * abs(light_color(0u))) + 1e-3;
}

// Its `radius` is in metres, and is not yet widened to `THINNEST_STREAK`.
fn streak_between(start: vec3f, end: vec3f, radius: f32) -> Streak {
    let a = project(start);
    let b = project(end);
    let depths = vec2f(view_depth(start), view_depth(end));
    let pixels = radius * view.focal / max(a.w, 1e-3) * f32(min(depths.x, depths.y) > view.near);
    return Streak(vec3f(a.xy / max(a.w, 1e-3), depths.x), pixels, vec3f(b.xy / max(b.w, 1e-3), depths.y), 0.0, vec4f(0.0));
}

fn list_streak(streak: Streak) {
    let low = min(streak.start.xy, streak.end.xy) - streak.radius;
    let high = max(streak.start.xy, streak.end.xy) + streak.radius;
    if all(high > vec2f(0.0)) && all(low < view.size) && any(streak.added * SUM_OF_ONE > vec4f(1.0)) {
        streaks[atomicAdd(&streak_count, 1u)] = streak;
    }
}

// For a view of nothing but sky.
@default fn hiding_depth(pixel: vec2u) -> f32 {
    return FAR;
}

fn add_to_pixel(streak: Streak, pixel: vec2f) {
    let way = streak.end.xy - streak.start.xy;
    let offset = pixel + 0.5 - streak.start.xy;
    let along = saturate(dot(offset, way) / max(dot(way, way), 1e-9));
    let aside = (offset - along * way) / streak.radius;
    let share = square(saturate(1.0 - dot(aside, aside))) * mix(1.0, 6.0 * along * (1.0 - along), streak.taper);
    if share > 0.0 && all(pixel >= vec2f(0.0)) && all(pixel < view.size) {
        if mix(streak.start.z, streak.end.z, along) < hiding_depth(vec2u(pixel)) {
            let added = vec4u(min(streak.added * (share * SUM_OF_ONE) + 0.5, vec4f(MOST_ADDED)));
            let first = 4u * pixel_index(vec2u(pixel));
            atomicAdd(&streak_sums_out[first], added.r);
            atomicAdd(&streak_sums_out[first + 1u], added.g);
            atomicAdd(&streak_sums_out[first + 2u], added.b);
            atomicAdd(&streak_sums_out[first + 3u], added.a);
        }
    }
}

// A workgroup takes a streak, and steps along the axis on which that is longer.
@compute @workgroup_size(32)
fn sum_streaks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let count = atomicLoad(&streak_count);
    for (var index = group.x; index < count; index += STREAK_GROUPS) {
        let streak = streaks[index];
        let way = streak.end.xy - streak.start.xy;
        let is_steep = abs(way.y) > abs(way.x);
        let start = select(streak.start.xy, streak.start.yx, is_steep);
        let run = select(way, way.yx, is_steep);
        let slope = run.y / select(run.x, 1.0, abs(run.x) < 1e-6);
        let first = max(floor(start.x + min(run.x, 0.0) - streak.radius), 0.0);
        let last = min(start.x + max(run.x, 0.0) + streak.radius, select(view.size.x, view.size.y, is_steep));
        let half = streak.radius * sqrt(1.0 + slope * slope);
        let across = u32(2.0 * half) + 1u;
        let pixels = across * u32(max(ceil(last - first), 0.0));
        for (var place = lane; place < pixels; place += STREAK_LANES) {
            let major = first + f32(place / across);
            let minor = ceil(start.y + slope * (major + 0.5 - start.x) - half - 0.5) + f32(place % across);
            add_to_pixel(streak, select(vec2f(major, minor), vec2f(minor, major), is_steep));
        }
    }
}

@compute @workgroup_size(8, 8)
fn lay_streaks(@builtin(global_invocation_id) id: vec3u) {
    let unit = streak_unit();
    if all(vec2f(id.xy) < view.size) {
        let sum = vec4f(streak_sums[pixel_index(id.xy)]) / SUM_OF_ONE;
        let clear = exp(-sum.a);
        let shown = select((1.0 - clear) / sum.a, 1.0, sum.a < 0.01);
        let color = clear * textureLoad(behind_streaks, id.xy, 0) + vec4f(shown * unit * sum.rgb, 1.0 - clear);
        textureStore(color_out, id.xy, min(color, vec4f(HALF_MAX)));
    }
}
