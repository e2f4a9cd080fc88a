// Rays as the pixels of a picture. Each has a view of its own, which looks along it. So the kernels
// that find and shade a camera's pixels serve for rays too, and a depth is a distance.
#import "render/frame/view.wgsl"

const RAY_FOCAL = 600.0; // A ray is as fine as a pixel of a 720p picture, or a LiDAR's beam.
const RAY_NEAR = 1e-4; // Metres.

struct Casting {
    size: vec2f, // Of the picture, whose last pixels may have no ray.
    count: u32,
    origin_step: u32, // 0 if all rays have one origin, or 1.
    farthest: f32, // Metres.
}

var<uniform> casting: Casting;
var<storage> ray_origins: array<f32>;
var<storage> ray_directions: array<f32>;

@hook var<private> view: View;

@hook fn look_along(pixel: vec2u) {
    let index = pixel.y * u32(casting.size.x) + pixel.x;
    let at = 3u * min(index, casting.count - 1u);
    let start = at * casting.origin_step;
    let origin = vec3f(ray_origins[start], ray_origins[start + 1u], ray_origins[start + 2u]);
    let given = vec3f(ray_directions[at], ray_directions[at + 1u], ray_directions[at + 2u]);
    let longest = max(max(abs(given.x), abs(given.y)), abs(given.z));
    let is_ray = index < casting.count && longest > 0.0;
    let forward = normalize(select(vec3f(0.0, 1.0, 0.0), given / longest, is_ray));
    let right = normalize(cross(forward, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(forward.y) > 0.9)));
    view = View();
    view.position = origin;
    view.near = RAY_NEAR;
    view.right = right;
    view.up = cross(right, forward);
    view.forward = forward;
    view.focal = RAY_FOCAL;
    view.size = casting.size;
    view.centre = vec2f(pixel) + 0.5;
    view.nearest.z = f32(is_ray);
    view.eye = origin;
    view.eye_focal = RAY_FOCAL;
}
