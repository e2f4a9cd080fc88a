// All meshes of a scene, in shared textures that serve as arrays: see records.py.

const CLUSTER = 64u; // Triangles that are culled together, and drawn by one workgroup.
const TEXEL_ROW = 4096u;
const MATERIAL_RECORDS = 3u;
const FINISH_RECORDS = 5u;
const LABEL_SHIFT = 8u; // Of an instance's label, in the word of its flags.

const INSTANCE_SHADOWS = 1u;
const INSTANCE_ONE_SIDED = 2u;
const INSTANCE_UNLIT = 4u;
const INSTANCE_SEE_THROUGH = 8u;
const INSTANCE_CLEAR = 16u; // It is nowhere as much as half opaque.
const INSTANCE_TREADS = 32u; // It flattens grass.

// `mesh_tables` holds four records for each instance; then for each mesh its material, followed by
// its images if any mesh has one, and by its finish likewise.
struct Instance {
    rows: mat3x4f,
    mesh: u32,
    flags: u32,
    label: u32,
    object: u32, // Its number in `frame.instances`.
    // From where a face lies to its number in the order of the scene's list, which ids hold.
    face_shift: u32,
}
struct Glass { transmission: f32, ior: f32, thickness: f32, alpha: f32, absorption: vec3f, blends: bool }
struct MeshMaterial {
    albedo: vec3f,
    roughness: f32,
    emission: vec3f,
    metallic: f32,
    specular: f32,
    least_alpha: f32, // Of the texture and the vertices together, where there is a surface.
    normal_scale: f32,
    occlusion_strength: f32,
}

struct MeshLayout {
    meshes: u32, // Where they start in `mesh_tables`.
    records_a_mesh: u32,
    vertices: u32,
    pieces: u32,
    image_row_bits: u32, // `mesh_texels` is 2 to this power wide.
}
var<uniform> mesh_layout: MeshLayout;

var mesh_faces: texture_2d<u32>;
// Up to three blocks, each with a record a vertex: position and normal; colour and uv; tangent and
// second uv.
var mesh_vertices: texture_2d<u32>;
var mesh_tables: texture_2d<u32>;

fn texel_of(index: u32) -> vec2u {
    return vec2u(index % TEXEL_ROW, index / TEXEL_ROW);
}

fn load_face(index: u32) -> vec3u { return textureLoad(mesh_faces, texel_of(index), 0).xyz; }
fn vertex_record(index: u32) -> vec4u { return textureLoad(mesh_vertices, texel_of(index), 0); }
fn table_record(index: u32) -> vec4u { return textureLoad(mesh_tables, texel_of(index), 0); }

fn mesh_record(mesh: u32, index: u32) -> vec4u {
    return table_record(mesh_layout.meshes + mesh_layout.records_a_mesh * mesh + index);
}

fn load_instance(index: u32) -> Instance {
    let rows = mat3x4f(
        bitcast<vec4f>(table_record(4u * index)),
        bitcast<vec4f>(table_record(4u * index + 1u)),
        bitcast<vec4f>(table_record(4u * index + 2u)),
    );
    let more = table_record(4u * index + 3u);
    return Instance(rows, more.x, more.y, more.y >> LABEL_SHIFT, more.z, more.w);
}

fn has_flag(instance: Instance, flag: u32) -> bool {
    return (instance.flags & flag) != 0u;
}

// An instance's rows that give offsets from `eye`. What is near it then keeps its precision.
fn seen_from(rows: mat3x4f, eye: vec3f) -> mat3x4f {
    let none = vec3f(0.0);
    return rows - mat3x4f(vec4f(none, eye.x), vec4f(none, eye.y), vec4f(none, eye.z));
}

// -1 for an instance that is a mirror image, whose triangles wind the other way; else 1.
fn handedness(rows: mat3x4f) -> f32 {
    return select(1.0, -1.0, dot(rows[0].xyz, cross(rows[1].xyz, rows[2].xyz)) < 0.0);
}

// Towards where the corners run counter-clockwise. A sliver's two long sides would nearly cancel.
fn triangle_normal(corners: mat3x3f) -> vec3f {
    let second = corners[2] - corners[0];
    let third = corners[2] - corners[1];
    return cross(corners[1] - corners[0], select(second, third, dot(third, third) < dot(second, second)));
}

fn load_material(mesh: u32) -> MeshMaterial {
    let a = bitcast<vec4f>(mesh_record(mesh, 0u));
    let b = bitcast<vec4f>(mesh_record(mesh, 1u));
    let c = bitcast<vec4f>(mesh_record(mesh, 2u));
    return MeshMaterial(a.rgb, a.w, b.rgb, b.w, c.x, c.y, c.z, c.w);
}

fn finish_record(mesh: u32, index: u32) -> vec4f {
    return bitcast<vec4f>(mesh_record(mesh, mesh_layout.records_a_mesh - FINISH_RECORDS + index));
}

fn load_glass(mesh: u32) -> Glass {
    let a = finish_record(mesh, 0u);
    let b = finish_record(mesh, 1u);
    return Glass(a.x, a.y, a.z, a.w, b.rgb, b.w != 0.0);
}

fn unit_or(v: vec3f, otherwise: vec3f) -> vec3f {
    let scaled = v * (1.0 / max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30)));
    return select(otherwise, scaled * inverseSqrt(dot(scaled, scaled)), any(scaled != vec3f(0.0)));
}

// Normals turn by the cofactors, which stay right under any stretch. The result has any length.
fn turned_normal(normal: vec3f, m: mat3x4f) -> vec3f {
    let cofactors = mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    return normal * cofactors * handedness(m);
}

fn load_vertex(index: u32) -> vec4f {
    return vec4f(bitcast<vec3f>(vertex_record(index).xyz), 1.0);
}

// Signed fields of 11, 11 and 10 bits; all zero where the mesh has no normals.
fn unpack_normal(word: u32) -> vec3f {
    let bits = i32(word);
    return vec3f(vec3i(bits << 21u, bits << 10u, bits) >> vec3u(21u, 21u, 22u)) * vec3f(1.0 / 1023.0, 1.0 / 1023.0, 1.0 / 511.0);
}

fn pack_normal(normal: vec3f) -> u32 {
    let fields = bitcast<vec3u>(vec3i(round(normal * vec3f(1023.0, 1023.0, 511.0))));
    return (fields.x & 2047u) | ((fields.y & 2047u) << 11u) | (fields.z << 22u);
}

// A face's records in the second or third block: a colour or tangent, and a uv, for each corner.
struct Attributes { vectors: mat3x4f, uvs: mat3x2f }

fn unpack_halves(words: vec2u) -> vec4f {
    return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn load_attributes(face: vec3u, block: u32) -> Attributes {
    let at = block * mesh_layout.vertices + face;
    let a = vertex_record(at.x);
    let b = vertex_record(at.y);
    let c = vertex_record(at.z);
    return Attributes(
        mat3x4f(unpack_halves(a.xy), unpack_halves(b.xy), unpack_halves(c.xy)),
        mat3x2f(bitcast<vec2f>(a.zw), bitcast<vec2f>(b.zw), bitcast<vec2f>(c.zw)),
    );
}
