// What a pixel shows: a kind, and within it an instance and a part of 29 bits each.

const KIND_SKY = 0u;
const KIND_TERRAIN = 1u;
const KIND_MESH = 2u;
const KIND_TREE = 3u;
const KIND_GRASS = 4u;
const KIND_STONE = 5u;

const ID_BITS = 29u;
const ID_MASK = (1u << ID_BITS) - 1u;

// Where depths tie, the larger instance and the larger part win, each on its own. So a part must
// be safe to shade with any instance of its kind, and neither may depend on the order of threads.
fn make_id(kind: u32, instance: u32, part: u32) -> vec2u {
    return (vec2u(instance, part) & vec2u(ID_MASK)) | vec2u(kind << ID_BITS);
}

// Added to the instance of a tree that is not one of the scene's, and is not counted.
const UNDERGROWTH_BIT = 16777216u; // 2^24

// An impostor's part holds what its pixel shows: this flag, and from bit 0, ten bits each of u and
// v, four of the column, three of the mip, and whether it is mirrored.
const IMPOSTOR = 1u << 28u;

// The number in `frame.instances` of the object that an instance of a mesh is part of.
@default fn mesh_object(instance: u32) -> u32 {
    return instance + 1u;
}
