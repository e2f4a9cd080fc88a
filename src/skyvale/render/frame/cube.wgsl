// Six views round a point, in the order and with the axes of `CUBE_FACES` in pose.py.

struct OnCube { face: u32, local: vec3f } // Along the face's right, up and forward.

fn on_cube(offset: vec3f) -> OnCube {
    let size = abs(offset);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    let turned = select(select(vec3f(-offset.x, offset.yz), offset.xzy, axis == 1u), offset.zyx, axis == 0u);
    return OnCube(2u * axis + u32(turned.z < 0.0), vec3f(sign(turned.z) * turned.x, turned.y, abs(turned.z)));
}
