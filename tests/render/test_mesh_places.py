"""Meshes that move, and meshes that lie far out."""

import copy

import numpy as np
import pytest
from shapes import RAW, floor, matte, moved, rays, wall

import skyvale as sv

CAMERA = sv.Camera(fov=90)
PIXELS_A_METRE = 8  # At a depth of 2 m.
STEP = moved(0.25, 0, 0)
MAP = np.array([504_321.37, 0, -4_000_987.21])


@pytest.fixture
def renderer(backend):
    return sv.Renderer((32, 32), backend, outputs=("depth", "flow", "instances"), **RAW)


def stepped(mesh, name):
    if name == "vertices":
        return mesh.vertices + STEP[:3, 3]
    return STEP @ (np.eye(4)[None] if getattr(mesh, name) is None else getattr(mesh, name))


WAYS = {
    "assigned": lambda mesh, changes: [setattr(mesh, *each) for each in changes.items()] and mesh,
    "replaced": lambda mesh, changes: mesh.replace(**changes),
    "made anew": lambda mesh, changes: copy.deepcopy(mesh).replace(**changes),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", ["transform", "instances", "vertices"])
def test_flow_follows_whatever_moved_a_mesh_and_ends_with_it(renderer, name, way):
    def update(scene, time):
        if time in (1, 2):
            mesh = scene.meshes[1]
            scene.meshes[1] = WAYS[way](mesh, {name: stepped(mesh, name)})

    scene = sv.Scene(CAMERA, meshes=[wall(9, 5, matte()), wall(1, 2, matte())])
    frames = renderer.frames(scene, 4, fps=1, update=update)
    for frame, metres in zip(frames, (0, 0.25, 0.25, 0), strict=True):
        expected = (frame.instances == 2)[..., None] * (metres * PIXELS_A_METRE, 0)
        np.testing.assert_allclose(frame.flow, expected, atol=1e-3)


@pytest.mark.parametrize("offset", [0 * MAP, MAP])
def test_flow_is_exact_when_all_three_change_at_once(renderer, offset):
    random = np.random.default_rng(1)

    def pose():
        transform, instance = (np.eye(4) for _ in range(2))
        for matrix in transform, instance:
            matrix[:3] += random.uniform(-0.1, 0.1, (3, 4))
        vertices = np.array([(-9, -9, -4), (9, -9, -4), (0, 12, -4)]) + random.random((3, 3))
        corners = (transform @ instance @ np.vstack([vertices.T, [1, 1, 1]]))[:3]
        there, back = moved(*offset), moved(*-offset)
        return corners, vertices + offset, there @ transform @ back, [there @ instance @ back]

    mesh = sv.Mesh(np.eye(3), [(0, 1, 2)])
    scene = sv.Scene(sv.Camera(offset, offset - (0, 0, 1), 90), meshes=[mesh])
    before, mesh.vertices, mesh.transform, mesh.instances = pose()
    moment = sv.Moment.of(scene, 0)
    now, mesh.vertices, mesh.transform, mesh.instances = pose()
    frame, ray = renderer.render(scene, 0, moment), rays(CAMERA, (32, 32))
    was = ray @ (before @ np.linalg.inv(now)).T
    expected = (ray + was / was[..., 2:])[..., :2] * (16, -16)
    assert frame.instances.mean() > 0.8 and abs(expected).max() > 1
    np.testing.assert_allclose(
        frame.flow[frame.instances > 0], expected[frame.instances > 0], atol=0.01
    )


def shifts(renderer, scene, moment):
    """The metres that each thing in view has moved to the right."""
    frame = renderer.render(scene, 0, moment)
    things = (frame.instances == number for number in np.unique(frame.instances)[1:])
    return [round(float(frame.flow[each, 0].mean()) / PIXELS_A_METRE, 3) for each in things]


def test_instances_that_come_and_go_move_no_others(renderer):
    left, middle, right = (moved(x, 0, 0) for x in (-1, 0, 1))
    mesh = wall(0.2, 2, matte(), instances=[left, middle])
    scene = sv.Scene(CAMERA, meshes=[mesh])
    moment = sv.Moment.of(scene, 0)
    for instances, expected in (
        ([left, STEP], [0, 0.25]),
        ([left, STEP, right], [0, 0.25, 0]),
        ([middle], [0]),
        ([right, left, middle], [0, 0, 0]),
    ):
        mesh.instances = instances
        assert shifts(renderer, scene, moment) == expected


def test_a_replaced_mesh_is_found_anywhere_in_the_list_and_a_copy_is_new(renderer):
    first, second = wall(0.2, 2, matte()), wall(0.2, 2, matte(), transform=moved(-1, 0, 0))
    scene = sv.Scene(CAMERA, meshes=[first, second])
    moment = sv.Moment.of(scene, 0)
    scene.meshes = [second.replace(transform=moved(1, 0, 0)), second, first.replace(transform=STEP)]
    assert shifts(renderer, scene, moment) == [0, 0, 0.25]


def test_a_remeshed_surface_moves_by_its_transform_alone(renderer):
    mesh = wall(1, 2, matte())
    scene = sv.Scene(CAMERA, meshes=[mesh])
    moment = sv.Moment.of(scene, 0)
    mesh.vertices, mesh.faces, mesh.transform = mesh.vertices[1:], [(0, 1, 2)], STEP
    assert shifts(renderer, scene, moment) == [0.25]


def test_a_moment_may_be_given_its_transforms(renderer):
    mesh = wall(1, 2, matte())
    moment = sv.Moment(CAMERA, 0, ((mesh, STEP),))
    assert shifts(renderer, sv.Scene(CAMERA, meshes=[mesh]), moment) == [-0.25]


@pytest.mark.parametrize("name", ["transform", "instances", "vertices"])
def test_meshes_in_map_coordinates_look_and_measure_as_at_the_origin(renderer, name):
    def draw(offset):
        meshes = [floor(3, matte()), wall(0.31, 0.37, matte(0.5))]
        for mesh in meshes:
            places = {"transform": moved(*offset), "instances": [moved(*offset)]}
            setattr(mesh, name, places.get(name, mesh.vertices + offset))
        camera = sv.Camera(np.add(offset, (0.2, 0.9, 0.6)), offset)
        scene = sv.Scene(camera, meshes=meshes, lights=[sv.DirectionalLight((0.3, 0.4, -1))])
        return renderer.render(scene)

    near, far = draw(0 * MAP), draw(MAP)
    assert (near.linear[near.instances == 1][:, 1] == 0).sum() > 20  # The wall's shadow.
    assert np.isclose(far.depth, near.depth, atol=0.001).mean() > 0.995
    assert abs(far.linear - near.linear).mean() < 0.006  # Shadow texels fall elsewhere on it.


def test_meshes_stay_put_when_the_camera_takes_the_origin_elsewhere(renderer):
    scene = sv.Scene(meshes=[wall(9, 2, matte(), transform=moved(10_000, 0, 0))])
    for x in (9_999, 10_001):
        scene.camera = sv.Camera((x, 0, 0), (x, 0, -1))
        assert renderer.render(scene).depth == pytest.approx(2)


def test_vertices_keep_64_bits_only_where_they_need_them():
    near = np.array([[0.1, 2, 3]])
    kept = [sv.Mesh(each, []).vertices for each in (near, near + MAP, np.float32(near + MAP))]
    assert [each.dtype for each in kept] == ["f4", "f8", "f4"]
    assert np.array_equal(kept[1], near + MAP)
