// What meshes do to the place where they stand. These answers are for a scene without any;
// render/contact/ has the real ones.

// From the ground at a place to the nearest mesh, and the level way from that mesh to the place.
// That is a unit vector beside a wall, and zero under a floor.
struct MeshRoom { metres: f32, away: vec2f, is_near: bool }

@default fn mesh_room(xz: vec2f) -> MeshRoom {
    return MeshRoom(1e9, vec2f(0.0), false);
}

// The share of its light from all round that meshes leave a surface.
@default fn open_past_meshes(position: vec3f, normal: vec3f, is_mesh: bool) -> f32 {
    return 1.0;
}
