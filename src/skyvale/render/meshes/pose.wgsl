// Animation as in glTF 2.0, section 3.11 and appendix C: keys to joints, joints to bones, and bones
// to vertices. Where there are two moments, 0 is now and 1 is that of flow. See poses.py.
#import "render/meshes/data.wgsl"

override HAS_TANGENTS: bool = false;

const BATCH = 64u; // Vertices of one mesh, which a workgroup poses.
const BATCHES_A_ROW = 256u;
const KEYS_STEP = 0u;
const KEYS_CUBIC = 2u;

struct Channel { time: u32, value: u32, keys: u32, kind: u32 } // The first two are where they start.
// A morph weight is the x of a translation. Parents count from 1, within the armature.
struct Track { translation: Channel, rotation: Channel, scale: Channel, parent: vec4u }
struct Joint { rows: mat3x4f, parent: u32 }
struct Source {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    influences: array<u32, 8>,
    weights: array<f32, 8>,
    second_uv: vec2f, // It shares a record with the tangent.
}
struct Batch {
    first: u32, // Within its mesh, which has `count` vertices.
    count: u32,
    source: u32, // Where the mesh's own start: in `sources`, `posed_out`, `bones` and `morphs`.
    vertex: u32,
    bone: u32,
    morph: u32,
    weight: u32, // Where its targets' weights start in `joints`.
    targets: u32,
}
struct PoseLayout { tracks: u32, bones: u32, batches: u32, vertices: u32 }

var<uniform> pose_layout: PoseLayout;
var<storage, read> clip_times: array<vec2f>; // For each clip that plays, at both moments.
var<storage, read> tracks: array<Track>;
var<storage, read> key_times: array<f32>;
var<storage, read> key_values: array<vec4f>;
var<storage, read> track_jobs: array<vec2u>; // An index into `clip_times`, and one into `tracks`.
var<storage, read_write> joints: array<Joint>;
var<storage, read> bone_jobs: array<vec4u>; // Where its armature's joints start, its joint, its bind.
var<storage, read> binds: array<mat3x4f>;
var<storage, read_write> bones: array<mat3x4f>;
var<storage, read> sources: array<Source>;
var<storage, read> morphs: array<f32>;
var<storage, read> batches: array<Batch>;
var posed_out: texture_storage_2d<rgba32uint, write>; // `mesh_vertices`.

fn slerp(start: vec4f, given_end: vec4f, t: f32) -> vec4f {
    let end = select(given_end, -given_end, dot(start, given_end) < 0.0);
    let angle = 2.0 * atan2(length(start - end), max(length(start + end), 1e-20));
    // Near keys are mixed, since a GPU's sine of a small angle has few right digits.
    return select(sin((1.0 - t) * angle) * start + sin(t * angle) * end, mix(start, end, t), angle < 0.05);
}

fn sample_channel(channel: Channel, time: f32, turns: bool) -> vec4f {
    var low = 0u; // The last key at or before `time`, or else the first.
    var high = channel.keys;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let is_past = key_times[channel.time + middle] <= time;
        low = select(low, middle, is_past);
        high = select(middle, high, is_past);
    }
    high = min(high, channel.keys - 1u);
    let span = key_times[channel.time + high] - key_times[channel.time + low];
    let t = select(0.0, saturate((time - key_times[channel.time + low]) / span), span > 0.0 && channel.kind != KEYS_STEP);
    if channel.kind == KEYS_CUBIC {
        let a = channel.value + 3u * low;
        let b = channel.value + 3u * high;
        let slopes = (1.0 - t) * key_values[a + 2u] - t * key_values[b];
        return mix(key_values[a + 1u], key_values[b + 1u], t * t * (3.0 - 2.0 * t)) + span * t * (1.0 - t) * slopes;
    }
    let start = key_values[channel.value + low];
    let end = key_values[channel.value + high];
    return select(mix(start, end, t), slerp(start, end, t), turns);
}

@compute @workgroup_size(64)
fn sample_tracks(@builtin(global_invocation_id) id: vec3u) {
    if id.x < pose_layout.tracks {
        let job = track_jobs[id.x];
        let time = clip_times[job.x][id.y];
        let track = tracks[job.y];
        let place = sample_channel(track.translation, time, false);
        let turn = sample_channel(track.rotation, time, true);
        let scale = sample_channel(track.scale, time, false).xyz;
        let q = turn * inverseSqrt(max(dot(turn, turn), 1e-30));
        let v = 2.0 * q.xyz;
        let c = 1.0 - dot(v, q.xyz);
        let rows = mat3x4f(
            vec4f((v.x * q.xyz + vec3f(c, -v.z * q.w, v.y * q.w)) * scale, place.x),
            vec4f((v.y * q.xyz + vec3f(v.z * q.w, c, -v.x * q.w)) * scale, place.y),
            vec4f((v.z * q.xyz + vec3f(-v.y * q.w, v.x * q.w, c)) * scale, place.z),
        );
        joints[id.y * pose_layout.tracks + id.x] = Joint(rows, track.parent.x);
    }
}

// The rows of `outer` applied after those of `inner`.
fn after(outer: mat3x4f, inner: mat3x4f) -> mat3x4f {
    return mat4x4f(inner[0], inner[1], inner[2], vec4f(0.0, 0.0, 0.0, 1.0)) * outer;
}

@compute @workgroup_size(64)
fn place_bones(@builtin(global_invocation_id) id: vec3u) {
    if id.x < pose_layout.bones {
        let job = bone_jobs[id.x];
        var rows = binds[job.z];
        var next = job.y + 1u;
        while next > 0u {
            let joint = joints[id.y * pose_layout.tracks + job.x + next - 1u];
            rows = after(joint.rows, rows);
            next = joint.parent;
        }
        bones[id.y * pose_layout.bones + id.x] = rows;
    }
}

fn load_morph(at: u32) -> vec3f {
    return vec3f(morphs[at], morphs[at + 1u], morphs[at + 2u]);
}

struct Posed { position: vec3f, normal: vec3f, tangent: vec4f }

fn posed_vertex(batch: Batch, index: u32, moment: u32) -> Posed {
    let source = &sources[batch.source + index];
    var own = mat3x3f((*source).position, (*source).normal, (*source).tangent.xyz);
    for (var each = 0u; each < batch.targets; each++) {
        let weight = joints[moment * pose_layout.tracks + batch.weight + each].rows[0].w;
        if weight != 0.0 {
            let at = batch.morph + 9u * (each * batch.count + index);
            own += weight * mat3x3f(load_morph(at), load_morph(at + 3u), load_morph(at + 6u));
        }
    }
    var m = mat3x4f();
    for (var each = 0u; each < 8u; each++) {
        let weight = (*source).weights[each];
        if weight != 0.0 {
            m += weight * bones[moment * pose_layout.bones + batch.bone + (*source).influences[each]];
        }
    }
    let tangent = vec4f(unit_or(vec4f(own[2], 0.0) * m, vec3f(0.0)), sign((*source).tangent.w) * handedness(m));
    return Posed(vec4f(own[0], 1.0) * m, unit_or(turned_normal(own[1], m), vec3f(0.0)), tangent);
}

@default fn store_shift(batch: Batch, index: u32, position: vec3f) {}

@compute @workgroup_size(64)
fn pose_vertices(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = group.y * BATCHES_A_ROW + group.x;
    let batch = batches[min(slot, pose_layout.batches - 1u)];
    let index = batch.first + lane;
    if slot < pose_layout.batches && index < batch.count {
        let posed = posed_vertex(batch, index, 0u);
        textureStore(posed_out, texel_of(batch.vertex + index), vec4u(bitcast<vec3u>(posed.position), pack_normal(posed.normal)));
        if HAS_TANGENTS {
            let halves = vec2u(pack2x16float(posed.tangent.xy), pack2x16float(posed.tangent.zw));
            let record = vec4u(halves, bitcast<vec2u>(sources[batch.source + index].second_uv));
            textureStore(posed_out, texel_of(2u * pose_layout.vertices + batch.vertex + index), record);
        }
        store_shift(batch, index, posed.position);
    }
}
