// Which pixels are wet, and where their rays meet the surface.
#import "render/water/bodies.wgsl"

var water_cover_out: texture_storage_2d<r32float, write>;

const NO_BED = 1e4; // Metres of water over what does not show.
const NEWTON_STEPS = 12;

// A ray meets the surface at `depth`, and its solid lies `over` metres under that.
struct Meeting { depth: f32, over: f32, is_sea: bool }

fn nearer_meeting(a: Meeting, b: Meeting) -> Meeting {
    let first = a.depth <= b.depth;
    return Meeting(min(a.depth, b.depth), select(b.over, a.over, first), select(b.is_sea, a.is_sea, first));
}

fn meet_lake(ray: vec3f, solid: f32) -> Meeting {
    let depth = (waters.lake_level - view.position.y) / min(ray.y, -1e-9);
    let meets = ray.y < 0.0 && depth > 0.0 && is_over_lake(view.position.xz + depth * ray.xz);
    return Meeting(select(FAR, depth, meets), (depth - solid) * ray.y, false);
}

// Only a ray that ends under water has entered it, and Newton's method finds where. So water shows
// only against its own bed: where its level stands above a bank, no sheet hangs in the air.
fn meet_fresh(ray: vec3f, solid: f32) -> Meeting {
    var t = min(solid, end_of_land(view.position, ray));
    var level = fresh_level(view.position.xz + t * ray.xz);
    var gap = view.position.y + t * ray.y - level.x;
    let over = select(NO_BED, -gap, t == solid);
    let is_wet = gap < 0.0 && t > 0.0 && !(HAS_SEA && level.x < waters.sea_level + 0.02);
    var bracket = vec2f(0.0, t);
    for (var step = 0; step < NEWTON_STEPS && is_wet && abs(gap) > 1e-6 * t + 3e-4; step++) {
        let closing = max(dot(level.yz, ray.xz) - ray.y, 0.3 * abs(ray.y) + 1e-6);
        let next = t + gap / closing;
        t = select(0.5 * (bracket.x + bracket.y), next, next > bracket.x && next < bracket.y);
        level = fresh_level(view.position.xz + t * ray.xz);
        gap = view.position.y + t * ray.y - level.x;
        bracket = select(vec2f(t, bracket.y), vec2f(bracket.x, t), gap < 0.0);
    }
    // A ray from beyond the terrain may have come in through its side.
    let from_side = bracket.x > 0.0 && fresh_level(view.position.xz + bracket.x * ray.xz).x == -FAR && abs(gap) > 0.01;
    return Meeting(select(FAR, t, is_wet && !from_side), over, false);
}

// Where a pixel's ray meets the sea, or FAR. It is negative if the camera is under the waves.
@default fn sea_depth(pixel: vec2u) -> f32 {
    return FAR;
}

fn meet_sea(pixel: vec2u, ray: vec3f, solid: f32) -> Meeting {
    let depth = abs(sea_depth(pixel));
    // A ray may pass level through a wave, and out again.
    return Meeting(depth, (solid - depth) * max(-ray.y, 0.06), true);
}

@hook fn covering_of(pixel: vec2u, solid: f32) -> Covering {
    let ray = pixel_ray(vec2f(pixel) + 0.5);
    var met = Meeting(FAR, 0.0, false);
    if HAS_LAKE {
        met = meet_lake(ray, solid);
    }
    if HAS_FRESH {
        met = nearer_meeting(met, meet_fresh(ray, solid));
    }
    if HAS_LAKE || HAS_FRESH {
        met.depth = select(FAR, met.depth, met.over > 0.0);
    }
    if HAS_SEA {
        met = nearer_meeting(met, meet_sea(pixel, ray, solid));
    }
    let tint = tint_at(view.position + min(met.depth, 1e6) * ray, met.is_sea);
    var covering = Covering(met.depth < solid, met.is_sea, met.over < bed_limit(tint, met.is_sea, -normalize(ray).y), met.depth);
    var cover = min(met.over, NO_BED);

    if WADING {
        let overhead = surface_overhead();
        let in_sea = sea_depth(pixel) < 0.0 && overhead.x < view.position.y;
        let rise = ray.y - dot(overhead.yz, ray.xz);
        let plane = select(FAR, (overhead.x - view.position.y) / max(rise, 1e-9), rise > 0.0);
        let surface = select(plane, -sea_depth(pixel), in_sea);
        let sight = range_of_sight(tint_at(vec3f(view.position.x, overhead.x, view.position.z), in_sea));
        let depth = min(surface, sight / length(ray));
        if in_sea || overhead.x > view.position.y {
            covering = Covering(true, in_sea, solid <= depth, depth);
            cover = IMMERSED;
        }
    }
    if covering.is_wet {
        textureStore(water_cover_out, pixel, vec4f(cover));
    }
    return covering;
}
