import numpy as np
import pytest
from shapes import RAW, floor, glow, grid_faces, moved, quad, rays, wall

import skyvale as sv
from skyvale.render.raster import rasterizer

SIZE = (97, 61)


def draw(backend, scene, size=SIZE, **options):
    outputs = ("depth", "instances")
    return sv.Renderer(size, backend, **{**RAW, "outputs": outputs, **options}).render(scene)


def traced(camera, size, triangles):
    """Depth by intersecting every ray with every triangle."""
    d = rays(camera, size)[..., None, :]
    a, b, c = (triangles[:, k] - camera.position for k in range(3))
    sides = [(d * np.cross(p, q)).sum(-1) for p, q in ((b, c), (c, a), (a, b))]
    depth = (a * np.cross(b, c)).sum(-1) / sum(sides)
    inside = (np.min(sides, axis=0) >= 0) | (np.max(sides, axis=0) <= 0)
    return np.where(inside & (depth >= camera.near), depth, np.inf).min(axis=-1)


@pytest.mark.parametrize("spread", [0.2, 1.5, 12.0])
def test_triangles_of_any_size_match_ray_tracing_through_the_near_plane(backend, spread):
    random = np.random.default_rng(5)
    centres = random.uniform((-4, -3, -7), (4, 3, 1), (60, 1, 3))
    triangles = (centres + random.uniform(-spread, spread, (60, 3, 3))).astype(np.float32)
    scene = sv.Scene(meshes=[sv.Mesh(triangles.reshape(-1, 3), np.arange(180).reshape(-1, 3))])
    expected = traced(scene.camera, SIZE, triangles.astype(float))
    assert np.isfinite(expected).sum() > 30
    assert np.isclose(draw(backend, scene).depth, expected, rtol=1e-3).mean() > 0.998


def test_a_fine_mesh_has_no_cracks(backend):
    x, y = np.meshgrid(np.linspace(-9, 9, 301), np.linspace(-9, 9, 301))
    z = -4 + 0.3 * np.sin(3 * x) * np.cos(2 * y)
    mesh = sv.Mesh(np.stack([x, y, z], -1).reshape(-1, 3), grid_faces(301, 301))
    assert np.isfinite(draw(backend, sv.Scene(meshes=[mesh]), (400, 300)).depth).all()


def test_a_floor_that_runs_behind_the_camera_has_its_true_depth(backend):
    scene = sv.Scene(meshes=[floor(5000.0, glow(1), height=-1.7)])
    rise = rays(scene.camera, (96, 60))[..., 1]
    expected = np.where(rise < 0, -1.7 / rise, np.inf)
    np.testing.assert_allclose(draw(backend, scene, (96, 60)).depth, expected, rtol=1e-3)


def flat_floor(kind, reach):
    """Points as x and z, and faces, of a floor whose triangles are all about `reach` long."""
    if kind == "fan":
        rim = reach * np.exp(2j * np.pi * np.arange(60) / 60)
        faces = [(60, k, (k + 1) % 60) for k in range(60)]
        return np.append(rim.real, 0), np.append(rim.imag, 0), faces
    across = {"square": [-reach, reach], "planks": np.arange(-40.0, 41.0)}[kind]
    x, z = np.meshgrid(across, [-reach, reach])
    return x.ravel(), z.ravel(), grid_faces(*x.shape)


@pytest.mark.parametrize("kind", ["square", "fan", "planks"])
@pytest.mark.parametrize("reach", [1e4, 1e6])
def test_long_triangles_have_no_cracks_and_keep_their_depth(backend, kind, reach):
    x, z, faces = flat_floor(kind, reach)
    mesh = sv.Mesh(np.column_stack([x, 0 * x, z]), np.random.default_rng(0).permuted(faces, axis=1))
    renderer = sv.Renderer((640, 360), backend, outputs="depth", **RAW)
    for turn in 0.63 * np.arange(6):
        camera = sv.Camera((2 * np.sin(turn), 2, 2 * np.cos(turn)), (0, 0, 0), fov=40)
        depth = renderer.render(sv.Scene(camera, meshes=[mesh])).depth
        rounding = reach * 2.0**-23  # Of a corner's place, as a share of the camera's height.
        np.testing.assert_allclose(depth, -2 / rays(camera, (640, 360))[..., 1], rtol=rounding)


def test_a_centimetre_is_resolved_at_five_kilometres(backend):
    near, far = wall(9000, 5000.0, glow(1)), wall(9000, 5000.01, glow(0))
    assert (draw(backend, sv.Scene(meshes=[near, far])).instances == 1).all()


def test_a_tie_goes_to_the_later_mesh(backend):
    frame = draw(backend, sv.Scene(meshes=[wall(9, 2, glow(1, 0, 0)), wall(9, 2, glow(0, 1, 0))]))
    assert (frame.linear[..., :3] == (0, 1, 0)).all()


@pytest.fixture
def short_lists(monkeypatch, tune):
    tune(shape_list_length=64)
    monkeypatch.setattr(rasterizer, "_PIXELS_A_TILE", 1 << 24)


def test_more_huge_shapes_than_the_list_holds_are_drawn_or_refused(backend, short_lists):
    layers = wall(9, 2, glow(1), instances=[moved(0, 0, -z) for z in range(9, -1, -1)])
    renderer = sv.Renderer((600, 400), backend, outputs=("depth",))
    if renderer.adapter.is_software:  # Its loops would end in mid-triangle.
        with pytest.raises(sv.SkyvaleError, match="software driver"):
            renderer.render(sv.Scene(meshes=[layers]))
        layers.instances = None
    assert renderer.render(sv.Scene(meshes=[layers])).depth == pytest.approx(2.0)


def test_more_large_shapes_than_the_list_holds_give_the_same_picture(backend, short_lists):
    depths = np.linspace(-3.0, 0.0, 50)
    sliver = quad((-9, -6, -5), (18, 12, 0), (0, 0.02, 0), glow(1))
    alone = draw(backend, sv.Scene(meshes=[sliver]), (1100, 700)).depth
    sliver.instances = [moved(0, 0, z) for z in depths]
    many = draw(backend, sv.Scene(meshes=[sliver]), (1100, 700)).depth
    assert np.isfinite(alone).sum() > 1000
    assert many[np.isfinite(alone)] == pytest.approx(5.0)


def test_a_list_with_an_odd_length_loses_no_tile(backend, short_lists, tune):
    tune(shape_list_length=1)
    assert draw(backend, sv.Scene(meshes=[wall(9, 2, glow(1))]), (64, 64)).depth == pytest.approx(2)


@pytest.mark.parametrize(
    ("options", "levels"), [({}, 2), ({"antialiasing": "msaa4"}, 5), ({"supersample": 16}, 17)]
)
def test_samples_measure_the_coverage_of_an_edge(backend, options, levels):
    scene = sv.Scene(meshes=[quad((-9, -0.1, -1), (18, 0.2, 0), (0, -9, 0), glow(1))])
    frame = draw(backend, scene, (128, 32), **options)
    covered = frame.linear[..., 1]
    assert len(np.unique(covered)) == levels
    exact = 16 + rays(scene.camera, (128, 32))[0, :, 0] * (0.2 / 18) * 16 / np.tan(np.radians(37.5))
    assert abs(covered.sum(axis=0) - exact).max() <= 0.5 / (levels - 1) + 0.2 / 18
    assert np.array_equal(frame.depth, draw(backend, scene, (128, 32)).depth)
