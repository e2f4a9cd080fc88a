"""Standing, scattering and moving models, on ground whose shape is known."""

import numpy as np
import pytest
import trimesh
from shapes import RAW, floor, matte

import skyvale as sv
from skyvale.scene.objects import matrices_of

BOX = trimesh.creation.box((2, 4, 6), trimesh.transformations.translation_matrix((7, 8, 9)))


def box():
    return sv.Mesh(BOX.vertices, BOX.faces)


def slope(**more):
    """It rises by a quarter along x, through 0 at the origin."""
    return sv.Scene(terrain=sv.Terrain(np.tile([-25.0, 25.0], (2, 1)), (200, 200)), **more)


def corners(mesh):
    return trimesh.transform_points(mesh.vertices, mesh.transform)


def test_a_model_leans_with_the_slope_or_stands_level_with_no_foot_in_the_air():
    scene = slope()
    (leaning,) = sv.place(scene, box(), (8, 3), height=2, heading=30)
    x, y, _ = corners(leaning).T
    assert np.sort((y - x / 4) / np.hypot(1, 0.25)) == pytest.approx([0] * 4 + [2] * 4, abs=1e-5)
    (level,) = sv.place(scene, box(), (8, 3), upright=True, sink=0.5)
    assert corners(level).min(axis=0) == pytest.approx((7, 7 / 4 - 0.5, 0))
    assert corners(level).max(axis=0) == pytest.approx((9, 7 / 4 + 3.5, 6))
    assert scene.meshes == [leaning, level]


def test_copies_keep_off_water_trees_meshes_and_each_other():
    scene = slope(lake=sv.Lake(level=0, radius=500), trees=sv.Trees([(10, 2.5, 0)], heights=20))
    sv.place(scene, box(), (10, 10), upright=True)
    (copies,) = sv.place(scene, box(), (0, 0), height=0.4, count=150, radius=20, seed=1)
    places = (matrices_of(copies) @ (7, 6, 9, 1))[:, :3]
    x, y, z = places.T
    assert len(x) == 150 and x.min() > 0.3 and np.hypot(x, z).max() <= 20
    assert y == pytest.approx(x / 4, abs=1e-4)
    assert (
        np.hypot(x - 10, z).min() > 4 and np.maximum(abs(x - 10) - 1, abs(z - 10) - 3).min() > 0.3
    )
    assert np.sort(np.linalg.norm(places[:, None] - places, axis=2))[:, 1].min() > np.hypot(
        0.2, 0.6
    )
    with pytest.raises(sv.SkyvaleError, match=r"free ground for only \d+ of 50 copies"):
        sv.place(scene, box(), (50, 0), count=50, radius=5)


def test_a_model_follows_its_path_facing_ahead_and_flow_follows_it():
    scene = sv.Scene(sv.Camera((10, 12, 0), (10, 0, 0), 90))
    sv.place(scene, box(), path=[(0, 0), (20, 0), (20, 20)], speed=2)
    for time, middle, ahead in (-1, (0, 2, 0), 0), (5, (10, 2, 0), 0), (99, (20, 2, 20), 2):
        (mesh,) = sv.scene_at(scene, time).meshes
        assert corners(mesh).mean(axis=0) == pytest.approx(middle)
        assert mesh.transform[:3, 2] == pytest.approx(np.eye(3)[ahead])
    renderer = sv.Renderer((16, 16), outputs=("instances", "normal", "flow"), **RAW)
    assert renderer.render(scene, 5).flow[8, 8] == pytest.approx((2 / 60, 0), abs=1e-4)
    for frame in renderer.frames(scene, 3, fps=4, start=5):
        assert frame.flow[8, 8] == pytest.approx((0.5, 0), abs=1e-4)
    before = sv.Moment.of(sv.scene_at(scene, 4.75), 4.75)
    frame = renderer.render(sv.scene_at(scene, 5), 5, before)
    assert frame.flow[8, 8] == pytest.approx((0.5, 0), abs=1e-4)


def test_scene_files_place_models_and_keep_them(tmp_path):
    BOX.export(tmp_path / "box.glb")
    keys = (
        {"at": (3, 4), "height": 1},
        {"count": 5, "seed": 2},
        {"path": [(0, 0), (9, 0)], "loop": True},
    )
    scene, text = sv.Scene(), "format = 1\n"
    for own in keys:
        sv.place(scene, tmp_path / "box.glb", label="crate", **own)
        text += '[[models]]\nfile = "box.glb"\nlabel = "crate"\n'
        text += "".join(f"{k} = {str(np.array(v).tolist()).lower()}\n" for k, v in own.items())
    (tmp_path / "a.toml").write_text(text)
    sv.save_scene(scene, tmp_path / "b.toml")
    assert sv.load_scene(tmp_path / "a.toml") == scene == sv.load_scene(tmp_path / "b.toml")


@pytest.mark.parametrize(
    ("model", "arguments", "words"),
    [
        (floor(1, matte()), {"height": 2}, "flat"),
        ([], {}, "no triangles"),
        (3, {}, "model must be a file or a list"),
        (box(), {"at": (1, 2, 3)}, "at must be 2"),
        (box(), {"path": [(1, 1), (1, 1)]}, "different places"),
        (box(), {"path": [(0, 0), (1, 1)], "count": 2}, "cannot also"),
    ],
)
def test_what_cannot_be_placed_is_refused(model, arguments, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        sv.place(sv.Scene(), model, **arguments)
