// Six views round a point, in the order and with the axes of `CUBE_FACES` in pose.py.

fn cube_face(offset: vec3f) -> u32 {
    let size = abs(offset);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    return 2u * axis + u32(select(select(offset.z, offset.y, axis == 1u), offset.x, axis == 0u) < 0.0);
}

// A vector along a face's right, up and forward.
fn in_cube_face(face: u32, v: vec3f) -> vec3f {
    let turned = select(select(vec3f(-v.x, v.yz), v.xzy, face / 2u == 1u), v.zyx, face < 2u);
    return select(turned, turned * vec3f(-1.0, 1.0, -1.0), face % 2u == 1u);
}
