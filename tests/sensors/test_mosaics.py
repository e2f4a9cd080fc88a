"""Pictures and ground truth through every kind of lens."""

import numpy as np
import pytest
from sensors.lenses import CAMERAS, POSE, SIZE, pixel_centres, projected
from shapes import RAW, glow, moved, quad

import skyvale as sv

OUTPUTS = "depth", "distance", "normal", "labels", "instances", "flow"
HALF = 6.0  # Of the room.
BENT = [name for name in CAMERAS if name != "ideal"]


def room(light=0.0):
    """Wall 2k + 1 is at -HALF along axis k, and wall 2k + 2 at HALF."""
    walls = []
    for axis in range(3):
        first, second = np.roll(2 * HALF * np.eye(3), -axis, 0)[1:]
        for side in (-HALF, HALF):
            corner = side * np.eye(3)[axis] - (first + second) / 2
            walls.append(quad(corner, first, second, glow(light)))
    return walls


@pytest.fixture(scope="module")
def renderer():
    return sv.Renderer(SIZE, outputs=OUTPUTS, quality="low", **RAW)


def check_room(renderer, name):
    camera, step = CAMERAS[name], np.array([0.1, -0.05, 0.08])
    earlier = camera.replace(position=camera.position + step, target=camera.target + step)
    scene = sv.Scene(camera, meshes=room(0.5))
    frame = renderer.render(scene, 0.0, sv.Moment(earlier, -0.1))
    origins, directions = renderer.pixel_rays(camera)
    seen = np.isfinite(directions[..., 0])
    assert np.isinf(frame.distance[~seen]).all() and not frame.rgb[~seen].any()
    assert abs(frame.linear[seen] - (0.5, 0.5, 0.5, 1)).max() < 2e-3  # So no seam shows.

    origins, directions = origins[seen], directions[seen]
    reaches = (np.sign(directions) * HALF - origins) / directions
    distance, axis = reaches.min(axis=1), reaches.argmin(axis=1)
    sense = np.sign(np.take_along_axis(directions, axis[:, None], 1))
    is_right = frame.instances[seen] == 2 * axis + 1 + (sense[:, 0] > 0)
    assert is_right.mean() > 0.98 and set(np.unique(frame.instances[seen])) <= {*range(1, 7)}
    assert np.allclose(
        frame.normal[seen][is_right], (-sense * np.eye(3)[axis])[is_right], atol=0.01
    )
    assert len(np.unique(frame.labels[seen])) == 1 and frame.labels[seen].all()
    error = abs(frame.distance[seen] / distance - 1)
    assert np.percentile(error, 97) < 5e-4 and error.max() < 0.03
    assert np.allclose(
        frame.depth[seen], frame.distance[seen] * (directions @ POSE[2, :3]), 0, 1e-3
    )

    points = origins + distance[:, None] * directions
    flow = pixel_centres()[seen] - projected(name, points, POSE @ moved(*-step))
    flow[:, 0] = (flow[:, 0] + SIZE[0] / 2) % SIZE[0] - SIZE[0] / 2
    assert np.percentile(abs(frame.flow[seen] - flow), 97) < 0.02


@pytest.mark.parametrize("name", CAMERAS)
def test_every_output_is_that_of_a_room(renderer, name):
    check_room(renderer, name)


@pytest.mark.parametrize("backend", ["gl"], indirect=True)
def test_opengl_agrees(backend):
    check_room(sv.Renderer(SIZE, backend, outputs=OUTPUTS, quality="low", **RAW), "fisheye")


def markers(origins, directions, radius):
    """Discs that face along these rays, each at another distance, and whose light peaks inside."""
    centres = origins + np.linspace(3, 5, len(origins))[:, None] * directions
    meshes, turns = [], np.exp(2j * np.pi * np.arange(16) / 16)[:, None]
    for centre, way in zip(centres, directions, strict=True):
        first, second = radius * np.linalg.svd([way])[2][1:]
        rim = centre + turns.real * first + turns.imag * second
        meshes.append(sv.Mesh(rim, [(0, k, k + 1) for k in range(1, 15)], glow(1.0)))
    return centres, meshes


@pytest.mark.parametrize("name", BENT)
def test_a_point_lands_where_opencv_projects_it(name):
    renderer = sv.Renderer(SIZE, supersample=16, quality="low", **RAW)
    rays = (each[14:80:20, 12:110:19].reshape(-1, 3) for each in renderer.pixel_rays(CAMERAS[name]))
    radius = {"fisheye": 0.16, "equirectangular": 0.2}.get(name, 0.08)
    centres, meshes = markers(*rays, radius)
    light = renderer.render(sv.Scene(CAMERAS[name], meshes=meshes)).linear[..., 0]
    for expected in projected(name, centres):
        near = light * (abs(pixel_centres() - expected).max(axis=-1) < 7)
        assert np.hypot(*np.tensordot(near, pixel_centres()) / near.sum() - expected) < 0.2


@pytest.mark.parametrize("name", BENT)
def test_ground_truth_is_never_between_two_things(renderer, name):
    rays = (each[14:80:20, 12:110:19].reshape(-1, 3) for each in renderer.pixel_rays(CAMERAS[name]))
    _, meshes = markers(*rays, 0.15)
    frame = renderer.render(sv.Scene(CAMERAS[name], meshes=meshes))
    assert set(np.unique(frame.instances)) == {*range(len(meshes) + 1)}
    assert np.array_equal(frame.instances == 0, np.isinf(frame.distance))
    own = np.linspace(3, 5, len(meshes))[frame.instances[frame.instances > 0] - 1]
    assert abs(frame.distance[frame.instances > 0] - own).max() < 0.04  # Half the way to the next.


def test_a_panoramas_bloom_goes_round():
    camera = sv.Camera(projection="equirectangular")
    lamp = quad((0.1, -0.3, 4), (0.6, 0, 0), (0, 0.6, 0), glow(300.0))  # At the right edge.
    scene = sv.Scene(camera, sv.Environment(bloom=0.1, debanding=False), meshes=[lamp])
    picture = sv.Renderer((200, 100), **RAW).render(scene).rgb[..., 0].astype(int)
    rows = np.r_[10:35, 65:90]
    assert picture[rows, 0].mean() > 20 and abs(picture[rows, 0] - picture[rows, -1]).max() <= 4


def test_a_smaller_render_scale_changes_no_ground_truth(renderer):
    scene = sv.Scene(CAMERAS["fisheye"], meshes=room(0.5))
    half = sv.Renderer(SIZE, outputs=OUTPUTS, quality="low", render_scale=0.5).render(scene)
    assert half.linear.shape[:2] == (45, 60) and half.rgb.shape[:2] == (90, 120)
    assert np.array_equal(half.distance, renderer.render(scene).distance)


def test_a_lens_blurs_what_is_out_of_focus(renderer):
    camera = CAMERAS["barrel"].replace(position=(0, 0, 0), target=(0, 0, -1), up=(0, 1, 0))
    scene = sv.Scene(camera, meshes=[quad((0, -1, -0.1), (1, 0, 0), (0, 2, 0), glow(1.0))])

    def edge_pixels(focus):
        camera.lens = sv.Lens(1.0, focus)
        row = renderer.render(scene).linear[45, :, 0]
        return ((row > 0.03) & (row < 0.97)).sum()

    assert edge_pixels(0.1) <= 1 and edge_pixels(10.0) >= 3
