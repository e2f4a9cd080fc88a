// For a terrain under snow: rays meet the snow's own surface, which buries what stands lower.
#import "render/terrain/draw.wgsl"
#import "render/terrain/lookup.wgsl"
#import "render/terrain/snow_ground.wgsl"

const SNOW_STEPS = 8u;
const FLATTEST_RAY = 0.012; // Its drop for each metre, which bounds the march.
const SCOOP = vec2f(0.75, 0.08); // Snow keeps under this share of the camera's height, and this slope from there.

// So that no camera is buried.
fn deepest_seen(xz: vec2f) -> f32 {
    return SCOOP.x * max(view.position.y - ground_height(view.position.xz), 0.0) + SCOOP.y * distance(xz, view.position.xz);
}

// The whole ground is traced as if it were raised by about the snow at the camera, so that crests
// have their true outlines. Patches of old snow are not.
@hook fn ground_lift() -> f32 {
    let settled = settled_depth(snow_ground(view.position.xz, 30.0));
    return min(0.8 * settled * smooth_ramp(0.6, 0.2, season.thaw), deepest_seen(view.position.xz));
}

fn snow_near(xz: vec2f) -> vec2f {
    let ground = snow_ground(xz, 0.0);
    let settled = settled_depth(ground) * clear_of_water(vec3f(xz.x, ground.height, xz.y));
    return vec2f(settled, drift_height(settled, ground.canopy));
}

@hook fn met_in_snow(ray: vec3f, depth: f32) -> f32 {
    let met = view.position + depth * ray;
    let drop = max(-dot(ray, ground_normal(met.xz)), FLATTEST_RAY * length(ray));
    let lift = ground_lift();
    // A first guess at the place gives the depths between which the ray is followed.
    let guess = max(depth + (lift - snow_near(met.xz).x) / drop, 0.3 * depth);
    let snow = snow_near((view.position + guess * ray).xz);
    if lift == 0.0 && snow.x == 0.0 {
        return depth;
    }
    let first = max(depth + (lift - snow.x - 1.2 * snow.y) / drop, 0.1 * depth);
    let last = depth + (lift - max(snow.x - 1.2 * snow.y, 0.0) * unroofed(met - vec3f(0.0, lift, 0.0)) * unroofed(met + lift / drop * ray)) / drop;
    let step = (max(last, first) - first) / f32(SNOW_STEPS - 1u);
    var found = max(last, first);
    var before = 0.0;
    var is_met = false;
    for (var i = 0u; i < SNOW_STEPS; i++) {
        let along = first + step * f32(i);
        let point = view.position + along * ray;
        let bare = ground_height(point.xz);
        let lying = max(snow.x + snow.y * drift_shape(point.xz), 0.0) * unroofed(vec3f(point.x, bare, point.z));
        let above = point.y - bare - min(lying, deepest_seen(point.xz));
        found = select(found, along + step * above / max(before - above, 1e-6) * f32(i > 0u), above <= 0.0 && !is_met);
        is_met = is_met || above <= 0.0;
        before = above;
    }
    return found;
}
