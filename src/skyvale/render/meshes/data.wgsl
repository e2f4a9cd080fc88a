// All meshes of a scene, in shared textures that serve as arrays: see records.py.

const CLUSTER = 64u; // Triangles that are culled together, and drawn by one workgroup.
const TEXEL_ROW = 4096u;

// `mesh_tables` holds four vec4 for each instance, then seven for each mesh.
struct Instance { rows: mat3x4f, mesh: u32, shadows: bool }
struct MeshMaterial {
    albedo: vec3f,
    roughness: f32,
    emission: vec3f,
    metallic: f32,
    specular: f32,
    alpha_cutoff: f32,
}

// Where the meshes start in `mesh_tables`, and the attributes in `mesh_vertices`.
struct MeshLayout { meshes: u32, attributes: u32, pieces: u32 }
var<uniform> mesh_layout: MeshLayout;

var mesh_faces: texture_2d<u32>;
// Each vertex's position and packed normal; then, if any mesh has them, its colour and uv.
var mesh_vertices: texture_2d<u32>;
var mesh_tables: texture_2d<u32>;
var mesh_texels: texture_2d<f32>; // Every mip of every texture, end to end.

fn texel_of(index: u32) -> vec2u {
    return vec2u(index % TEXEL_ROW, index / TEXEL_ROW);
}

fn load_face(index: u32) -> vec3u { return textureLoad(mesh_faces, texel_of(index), 0).xyz; }
fn vertex_record(index: u32) -> vec4u { return textureLoad(mesh_vertices, texel_of(index), 0); }
fn table_record(index: u32) -> vec4u { return textureLoad(mesh_tables, texel_of(index), 0); }

fn load_instance(index: u32) -> Instance {
    let rows = mat3x4f(
        bitcast<vec4f>(table_record(4u * index)),
        bitcast<vec4f>(table_record(4u * index + 1u)),
        bitcast<vec4f>(table_record(4u * index + 2u)),
    );
    let more = table_record(4u * index + 3u);
    return Instance(rows, more.x, more.y != 0u);
}

fn load_material(mesh: u32) -> MeshMaterial {
    let at = mesh_layout.meshes + 7u * mesh;
    let a = bitcast<vec4f>(table_record(at));
    let b = bitcast<vec4f>(table_record(at + 1u));
    let c = bitcast<vec4f>(table_record(at + 2u));
    return MeshMaterial(a.rgb, a.w, b.rgb, b.w, c.x, c.y);
}

fn load_vertex(index: u32) -> vec4f {
    return vec4f(bitcast<vec3f>(vertex_record(index).xyz), 1.0);
}

// Signed fields of 11, 11 and 10 bits; all zero where the mesh has no normals.
fn unpack_normal(word: u32) -> vec3f {
    let bits = i32(word);
    return vec3f(vec3i(bits << 21u, bits << 10u, bits) >> vec3u(21u, 21u, 22u)) * vec3f(1.0 / 1023.0, 1.0 / 1023.0, 1.0 / 511.0);
}

fn load_color(vertex: u32) -> vec3f {
    let words = vertex_record(mesh_layout.attributes + vertex).xy;
    return vec3f(unpack2x16float(words.x), unpack2x16float(words.y).x);
}

fn load_uvs(face: vec3u) -> mat3x2f {
    let at = mesh_layout.attributes + face;
    return mat3x2f(
        bitcast<vec2f>(vertex_record(at.x).zw), bitcast<vec2f>(vertex_record(at.y).zw), bitcast<vec2f>(vertex_record(at.z).zw),
    );
}

// A texture's first texel, width, height and number of mips; all 0 if the material has none.
// Slots: albedo, emission, metallic and roughness, normal.
fn load_image(mesh: u32, slot: u32) -> vec4u {
    return table_record(mesh_layout.meshes + 7u * mesh + 3u + slot);
}

fn load_texel(first: u32, size: vec2f, cell: vec2f) -> vec4f {
    let wrapped = vec2u(clamp(cell - size * floor((cell + 0.5) / size), vec2f(0.0), size - 1.0));
    let index = first + wrapped.y * u32(size.x) + wrapped.x;
    return textureLoad(mesh_texels, texel_of(index), 0);
}

// One bilinear, repeating tap of a mip, as the texels are stored.
fn sample_image(image: vec4u, uv: vec2f, mip: u32) -> vec4f {
    var first = image.x;
    var size = max(image.yz, vec2u(1u));
    for (var level = 1u; level < min(mip + 1u, image.w); level++) {
        first += size.x * size.y;
        size = max(size / 2u, vec2u(1u));
    }
    let sides = vec2f(size);
    let p = uv * sides - 0.5;
    let cell = floor(p);
    let t = p - cell;
    let top = mix(load_texel(first, sides, cell), load_texel(first, sides, cell + vec2f(1.0, 0.0)), t.x);
    let bottom = mix(load_texel(first, sides, cell + vec2f(0.0, 1.0)), load_texel(first, sides, cell + 1.0), t.x);
    return mix(top, bottom, t.y);
}
