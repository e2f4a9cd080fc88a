// What meshes do to the place where they stand. These answers are for a scene without any;
// render/contact/ has the real ones.

// From the ground at a place to the nearest mesh, and the level way from that mesh to the place.
// That is a unit vector beside a wall, and zero under a floor.
struct MeshRoom { metres: f32, away: vec2f, is_near: bool }

@default fn mesh_room(xz: vec2f) -> MeshRoom {
    return MeshRoom(1e9, vec2f(0.0), false);
}

// The share of its light from all round that meshes leave a surface, and the sunlight that they
// return to it from below, as a white matte surface would show it.
struct AmongMeshes { open: f32, bounce: vec3f }

@default fn among_meshes(position: vec3f, normal: vec3f, is_mesh: bool) -> AmongMeshes {
    return AmongMeshes(1.0, vec3f(0.0));
}
