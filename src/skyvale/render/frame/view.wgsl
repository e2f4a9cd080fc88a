// A view: the camera, its image in the lake, or an orthographic shadow cascade.
//
// Pixels count from the top left, with centres at halves. Depth is metres along `forward`.
// The rasteriser compares reversed depth: 1 at the near plane, falling towards 0.
#import "gpu/library/math.wgsl"

struct View {
    position: vec3f,
    near: f32,
    right: vec3f,
    orthographic: f32, // 0 or 1.
    up: vec3f,
    reversed_per_metre: f32, // Of an orthographic view; else 0.
    forward: vec3f,
    focal: f32, // Pixels per unit of tangent; per metre if orthographic.
    size: vec2f,
    centre: vec2f, // The pixel on the axis, after shift and jitter.
    nearest: vec3f, // dot(nearest, (pixel, 1)) is the greatest reversed depth drawn.
    first_texel: u32, // Where the view starts in its depth buffer.
    eye: vec3f, // The scene's camera, by which every view may choose its detail.
    eye_focal: f32,
}
@default var<uniform> view: View;

// A kernel calls it before it reads `view` for a pixel. With ray.wgsl, each pixel has its own.
@default fn look_along(pixel: vec2u) {}

// The way from the viewer to a point, through the air. parallel.wgsl has an orthographic camera's.
@default fn line_of_sight(position: vec3f) -> vec3f {
    return position - view.position;
}

fn view_depth(position: vec3f) -> f32 {
    return dot(position - view.position, view.forward);
}

// What an offset in the world adds to the result of `project`.
fn project_offset(offset: vec3f) -> vec4f {
    let depth = dot(offset, view.forward);
    let w = depth * (1.0 - view.orthographic);
    let across = vec2f(dot(offset, view.right), -dot(offset, view.up)) * view.focal;
    return vec4f(across + view.centre * w, depth * view.reversed_per_metre, w);
}

// Homogeneous (pixel, reversed depth, 1), which is linear in the position.
fn project(position: vec3f) -> vec4f {
    let origin = vec4f(view.centre * view.orthographic, view.near, view.orthographic);
    return origin + project_offset(position - view.position);
}

// Where another perspective view shows an offset from itself, taken as at least `nearest` ahead.
fn pixel_in(other: View, offset: vec3f, nearest: f32) -> vec2f {
    let across = vec2f(dot(offset, other.right), -dot(offset, other.up));
    return other.centre + other.focal * across / max(dot(offset, other.forward), nearest);
}

// The offset from a perspective view to what a pixel shows at a depth of 1 m.
fn pixel_ray(pixel: vec2f) -> vec3f {
    let tangent = (pixel - view.centre) / view.focal;
    return view.forward + tangent.x * view.right - tangent.y * view.up;
}

fn pixel_position(pixel: vec2u, depth: f32) -> vec3f {
    return view.position + depth * pixel_ray(vec2f(pixel) + 0.5);
}

// It goes by distance, not depth, so that turning the camera changes no level of detail.
fn pixels_per_metre(position: vec3f) -> f32 {
    return view.focal / mix(max(distance(position, view.position), view.near), 1.0, view.orthographic);
}

// False only if no part of the sphere can show, with a pixel to spare for jitter.
fn sphere_in_view(centre: vec3f, radius: f32) -> bool {
    let p = project(centre);
    let before = view.centre + 1.0;
    let after = view.size - view.centre + 1.0;
    let inside = vec4f(p.xy + p.w, (view.size + 1.0) * p.w - p.xy);
    let slant = vec4f(before, after) * (1.0 - view.orthographic);
    let reach = radius * sqrt(view.focal * view.focal + slant * slant);
    let ahead = view_depth(centre) > -radius && p.z > radius * view.reversed_per_metre;
    return ahead && all(inside > -reach);
}
