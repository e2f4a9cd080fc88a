// A mosaic's ground truth. Each pixel picks one texel of one face, at one instant.
#import "render/sensors/mosaic/face.wgsl"

const NO_PICK = 0xffffffffu;
const INFINITE = 0x7f800000u;

struct Copying { words: u32 }
var<uniform> copying: Copying;
var<uniform> earlier_camera: CameraOptics;
var picks: texture_2d<u32>; // The texel, the point in it and its depth.
var picks_out: texture_storage_2d<rgba32uint, write>;
var<storage, read> face_words: array<u32>;
var<storage, read_write> truth_words: array<u32>;

fn nearness(spot: vec2f) -> f32 {
    return 1.0 / face_depth(face_texel(spot));
}

fn agree(one: f32, other: f32) -> bool {
    return abs(one - other) <= 0.25 * min(abs(one), abs(other));
}

// Over a plane, one over the depth is linear. Its rise for a step, where three texels in a row
// lie on one; so no point is put between two surfaces.
fn plane_rise(spot: vec2f, step: vec2f) -> f32 {
    let before = vec3f(nearness(spot - 2.0 * step), nearness(spot - step), nearness(spot));
    let after = vec2f(nearness(spot + step), nearness(spot + 2.0 * step));
    let rises = vec4f(before.yz - before.xy, after - vec2f(before.z, after.x));
    let one_sided = select(select(0.0, rises.y, agree(rises.x, rises.y)), rises.z, agree(rises.z, rises.w));
    return select(one_sided, 0.5 * (rises.y + rises.z), agree(rises.y, rises.z));
}

@compute @workgroup_size(8, 8)
fn pick(@builtin(global_invocation_id) id: vec3u) {
    let pixel = min(id.xy, textureDimensions(ways) - 1u);
    let tangent = face_tangent(vec2i(pixel));
    let is_own = tangent.z > 0.0 && (face.overlap == 0.0 || all(abs(tangent.xy) < vec2f(1.0001)));
    var picked = vec4u(NO_PICK);
    for (var is_due = is_own && is_in_share(row_time(pixel.y)); is_due; is_due = false) {
        let spot = source_of(view.centre + view.focal * tangent.xy, row_time(pixel.y));
        let own = face_depth(face_texel(spot));
        let rise = vec2f(plane_rise(spot, vec2f(1.0, 0.0)), plane_rise(spot, vec2f(0.0, 1.0)));
        let depth = own / max(1.0 + own * dot(rise, fract(spot) - 0.5), 0.5);
        picked = vec4u(face_texel(spot), bitcast<vec3u>(vec3f(spot, select(own, depth, own < FAR))));
    }
    textureStore(picks_out, pixel, picked);
}

struct Pick {
    exists: bool,
    index: u32, // Of the pixel.
    texel: u32,
    is_sky: bool,
    offset: vec3f, // From the camera.
}

fn pick_at(pixel: vec2u) -> Pick {
    let size = textureDimensions(picks);
    let picked = textureLoad(picks, min(pixel, size - 1u), 0);
    let found = bitcast<vec3f>(picked.yzw);
    let tangent = (found.xy - view.centre) / view.focal;
    let offset = (found.z - face.setback) * view.forward + found.z * (tangent.x * view.right - tangent.y * view.up);
    return Pick(picked.x != NO_PICK && all(pixel < size), pixel.y * size.x + pixel.x, picked.x, found.z >= FAR, offset);
}

// Along the pixel's ray, when its row is exposed.
fn picked_distance(picked: Pick, pixel: vec2u) -> f32 {
    var offset = picked.offset;
    var forward = view.forward;
    if MOVES {
        offset += (face_motion(picked.texel) * face.per_motion - face.camera_velocity) * row_time(pixel.y);
        forward = normalize(forward + (last_view.forward - first_view.forward) * row_time(pixel.y) / (face.share.y - face.share.x));
    }
    return dot(offset, forward) / dot(textureLoad(ways, pixel, 0).xyz, face.ahead);
}

fn store_metres(picked: Pick, metres: f32) {
    truth_words[picked.index] = select(bitcast<u32>(metres), INFINITE, picked.is_sky);
}

@compute @workgroup_size(8, 8)
fn empty_metres(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(ways);
    let pixel = min(id.xy, size - 1u);
    truth_words[pixel.y * size.x + pixel.x] = INFINITE;
}

@compute @workgroup_size(8, 8)
fn pick_distance(@builtin(global_invocation_id) id: vec3u) {
    let picked = pick_at(id.xy);
    if picked.exists {
        store_metres(picked, picked_distance(picked, id.xy));
    }
}

@compute @workgroup_size(8, 8)
fn pick_depth(@builtin(global_invocation_id) id: vec3u) {
    let picked = pick_at(id.xy);
    if picked.exists {
        store_metres(picked, picked_distance(picked, id.xy) * textureLoad(ways, id.xy, 0).z);
    }
}

@compute @workgroup_size(8, 8)
fn pick_flow(@builtin(global_invocation_id) id: vec3u) {
    let picked = pick_at(id.xy);
    if picked.exists {
        let earlier = picked.offset + (camera.position - earlier_camera.position - face_motion(picked.texel));
        var flow = camera_pixel(camera, picked.offset) - camera_pixel(earlier_camera, earlier);
        if camera.model == OPTICS_EQUIRECTANGULAR { // The short way round.
            flow.x -= camera.size.x * round(flow.x / camera.size.x);
        }
        // Under a rolling shutter, a point that has moved down was seen earlier in its frame.
        flow /= max(1.0 - flow.y * face.per_motion * face.readout / camera.size.y, 0.1);
        flow = select(flow, vec2f(0.0), picked.is_sky && face.setback > 0.0);
        truth_words[2u * picked.index] = bitcast<u32>(flow.x);
        truth_words[2u * picked.index + 1u] = bitcast<u32>(flow.y);
    }
}

@compute @workgroup_size(8, 8)
fn pick_words(@builtin(global_invocation_id) id: vec3u) {
    let picked = pick_at(id.xy);
    for (var word = 0u; word < copying.words && picked.exists; word++) {
        truth_words[copying.words * picked.index + word] = face_words[copying.words * picked.texel + word];
    }
}

// A thread has a word of four pixels, which run on across rows.
@compute @workgroup_size(8, 8)
fn pick_bytes(@builtin(global_invocation_id) id: vec3u) {
    let width = textureDimensions(picks).x;
    let word = id.y * width + id.x;
    for (var byte = 0u; byte < 4u; byte++) {
        let picked = pick_at(vec2u((4u * word + byte) % width, (4u * word + byte) / width));
        if picked.exists && id.x < width {
            let value = extractBits(face_words[picked.texel / 4u], 8u * (picked.texel % 4u), 8u);
            truth_words[word] = insertBits(truth_words[word], value, 8u * byte, 8u);
        }
    }
}

var depth_out: texture_storage_2d<r32float, write>;

// For a lens to focus by, at the size that the light has.
@compute @workgroup_size(8, 8)
fn finish_depth(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(depth_out);
    let pixel = min(id.xy, size - 1u);
    let under = vec2u((vec2f(pixel) + 0.5) * camera.size / vec2f(size));
    textureStore(depth_out, pixel, vec4f(face_depth(under.y * u32(camera.size.x) + under.x)));
}
