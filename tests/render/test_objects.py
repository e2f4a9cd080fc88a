"""Models as objects: their numbers, labels and boxes, and what a change uploads."""

import numpy as np
import pytest
from shapes import RAW, glow, grid_faces, moved, quad, wall

import skyvale as sv
from skyvale.gpu import Texture

CAMERA = sv.Camera(fov=90)  # At 4 m, a metre is 4 of the 32 pixels.


@pytest.fixture(scope="module")
def renderer():
    return sv.Renderer((32, 32), outputs=("objects", "labels"), **RAW)


def card(x, y, depth=4, side=1, **more):
    return quad((x, y, -depth), (side, 0, 0), (0, side, 0), glow(1), **more)


def test_parts_share_a_number_and_copies_do_not(renderer):
    wheels = card(-4, 0, name="car", rank=1, repeats=2, label="wheel")
    wheels.instances = [moved(x, y, 0) for y in (0, -2) for x in (1, 2)]
    body = card(-4, 0, name="car", rank=0, label="car", instances=[moved(0, y, 0) for y in (0, -2)])
    others = card(0, 0, name="car", rank=0, label="rock"), card(1, 0), card(2, 0)
    frame = renderer.render(sv.Scene(CAMERA, meshes=[body, wheels, *others]))
    assert frame.instances[14, 2::4].tolist() == [1, 1, 1, 0, 3, 4, 5, 0]
    assert frame.instances[22, 2:12:4].tolist() == [2, 2, 2]
    assert frame.label_names == (*sv.label_names(), "car", "wheel")
    names = [frame.label_names[n] for n in frame.labels[14, 2::4]]
    assert names == ["car", "wheel", "wheel", "sky", "rock", "mesh", "mesh", "sky"]
    assert [(x.id, x.label, x.box) for x in frame.objects[:2]] == [
        (1, "car", (0, 12, 12, 4)),
        (2, "car", (0, 20, 12, 4)),
    ]
    assert frame.objects[1].centre == pytest.approx((-2.5, -1.5, -4))


def test_a_hidden_part_counts_for_the_unhidden_box(renderer):
    behind, before = card(-1, -1, side=2, name="sign"), card(0, -0.5, depth=2, label="post")
    gone = card(0.5, 0, depth=8, side=0.5)
    sign, post = renderer.render(sv.Scene(CAMERA, meshes=[behind, before, gone])).objects
    assert (sign.name, sign.box, sign.unhidden_box) == ("sign", (12, 12, 4, 8), (12, 12, 8, 8))
    assert (sign.pixels, sign.visible, post.visible, post.label) == (32, 0.5, 1.0, "post")
    assert renderer.render(sv.Scene()).objects == ()


def test_the_3d_box_turns_with_the_model(renderer):
    scene = sv.Scene(sv.Camera((0, 3, 8), (0, 0, 0)))
    wedge = sv.Mesh([(0, 0, 0), (2, 0, 0), (0, 1, 0), (0, 0, 3)], [(0, 1, 2), (0, 2, 3)])
    sv.place(scene, wedge, (1, -1), height=2, heading=90)
    (found,) = renderer.render(scene).objects
    assert (*found.size, *found.centre) == pytest.approx((4, 2, 6, 1, 1, -1))
    assert found.pose[:3, 2] == pytest.approx((1, 0, 0))
    assert np.ptp(found.corners, axis=0) == pytest.approx((6, 2, 4))


@pytest.mark.parametrize("projection", ["equirectangular", "orthographic"])
def test_the_unhidden_box_is_that_of_the_camera_s_own_lens(renderer, projection):
    camera = sv.Camera(target=(0, 0, -4), fov=90, projection=projection)
    behind, before = card(-2, -2, side=4), card(0, -3, depth=2, side=6)
    (alone,) = renderer.render(sv.Scene(camera, meshes=[behind])).objects
    hidden, _ = renderer.render(sv.Scene(camera, meshes=[behind, before])).objects
    assert (hidden.unhidden_box, hidden.unhidden_pixels) == (alone.box, alone.pixels)
    assert hidden.visible == pytest.approx(0.5, abs=0.05)


def test_a_change_uploads_only_its_own_mesh(renderer, monkeypatch):
    plain = sv.Renderer((32, 32), outputs=("instances", "labels"), **RAW)
    grid = np.dstack([*np.indices((200, 200)) / 200, np.full((200, 200), -9.0)]).reshape(-1, 3)
    paint = glow(1).replace(emission_texture=np.zeros((256, 256, 3), "u1"))
    large = sv.Mesh(grid, grid_faces(200, 200), paint, uvs=grid[:, :2])
    scene = sv.Scene(CAMERA, meshes=[large, small := card(0, 0, uvs=np.zeros((4, 2)))])
    plain.render(scene)
    written, write = [], Texture.write_part
    monkeypatch.setattr(Texture, "write_part", lambda *a: written.append(a[1].nbytes) or write(*a))
    small.vertices = small.vertices - (2, 0, 0)
    assert plain.render(scene).instances[14, 10] == 2
    small.material = glow(1).replace(emission_texture=np.full((2, 2, 3), 255, "u1"))
    scene.meshes.insert(0, card(2, 0))
    frame = plain.render(scene)
    assert frame.instances[14, [10, 26]].tolist() == [3, 1] and frame.linear[14, 10, 0] == 1
    assert 0 < sum(written) < 4000  # The large one has 2.9 MB.


def test_a_picture_does_not_depend_on_the_order_of_uploads(renderer):
    """Two walls at one depth: the later wins, with its own triangles, though it lies first."""
    red, green = (
        wall(9, 4, sv.Material((1, 1, 1), unlit=True), colors=[c] * 4) for c in np.eye(3)[:2]
    )
    renderer.render(sv.Scene(meshes=[green]))
    assert renderer.render(sv.Scene(meshes=[red, green])).linear[8, 8].tolist() == [0, 1, 0, 1]
    many = sv.Mesh(np.zeros((9000, 3)), [(0, 1, 2)])  # It outgrows the room that was spared.
    assert renderer.render(sv.Scene(meshes=[green, many, red])).linear[8, 8, 0] == 1
