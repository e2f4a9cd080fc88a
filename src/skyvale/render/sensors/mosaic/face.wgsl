// One face of a mosaic, at one instant of the exposure: which of the picture's pixels it serves,
// and where in it they look. Times are seconds from the face's own instant.
#import "render/frame/optics.wgsl"
#import "render/frame/view.wgsl"

override MOVES: bool = false; // Whether there is a shutter.

struct Face {
    right: vec3f, // Its axes, in those of the camera.
    overlap: f32, // 0 if it is the only face.
    down: vec3f,
    setback: f32,
    ahead: vec3f,
    focus: f32,
    camera_velocity: vec3f,
    per_motion: f32, // One over the seconds in which things move by `face_motions`.
    drawn_centre: vec2f, // With a render scale, its light has fewer pixels than `view`.
    drawn_scale: f32,
    middle: f32, // Of the middle row's exposure.
    share: vec2f, // The part of the exposure that this instant stands for.
    seconds: f32,
    readout: f32,
}
var<uniform> face: Face;
var<uniform> first_view: View; // The face as this instant's share begins and ends.
var<uniform> last_view: View;
var<uniform> camera: CameraOptics;
var<storage, read> face_depths: array<f32>;
var<storage, read> face_motions: array<f32>;
var ways: texture_2d<f32>; // Each pixel's direction in the camera's axes, and 1 if it has one.
var ways_out: texture_storage_2d<rgba32float, write>;

// `camera` stands at the origin, and looks along its own axes.
@compute @workgroup_size(8, 8)
fn find_ways(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(ways_out);
    let pixel = min(id.xy, size - 1u);
    let ray = camera_ray(camera, (vec2f(pixel) + 0.5) * camera.size / vec2f(size));
    textureStore(ways_out, pixel, vec4f(ray.origin + ray.direction, f32(ray.exists)));
}

// The tangents at which a pixel looks into the face, and 1 if it faces that way.
fn face_tangent(pixel: vec2i) -> vec3f {
    let way = textureLoad(ways, pixel, 0);
    let local = way.xyz * mat3x3f(face.right, face.down, face.ahead);
    let depth = select(max(local.z, 1e-6), face.setback + face.focus, face.setback > 0.0);
    return vec3f(local.xy / depth, way.w * f32(local.z > 1e-6));
}

// The middle of a row's exposure.
fn row_time(row: u32) -> f32 {
    return face.middle + face.readout * ((f32(row) + 0.5) / f32(textureDimensions(ways).y) - 0.5);
}

fn is_in_share(time: f32) -> bool {
    return time >= face.share.x && time < face.share.y;
}

fn face_texel(spot: vec2f) -> u32 {
    let texel = vec2u(clamp(spot, vec2f(0.0), view.size - 1.0));
    return texel.y * u32(view.size.x) + texel.x;
}

// FAR for the sky. It compares bits, since a compiler may assume that no float is infinite.
fn face_depth(texel: u32) -> f32 {
    return bitcast<f32>(min(bitcast<u32>(face_depths[texel]), bitcast<u32>(f32(FAR))));
}

fn face_motion(texel: u32) -> vec3f {
    return vec3f(face_motions[3u * texel], face_motions[3u * texel + 1u], face_motions[3u * texel + 2u]);
}

// Where the face shows what is seen at `spot` at another time. shifts.wgsl knows.
@default fn source_of(spot: vec2f, time: f32) -> vec2f {
    return spot;
}

// Pixels a second, of the fastest thing that passes a spot.
@default fn passing_speed(spot: vec2f) -> f32 {
    return 0.0;
}
