"""A user's paths: where they lie, and what keeps off them."""

import numpy as np
import pytest
from shapes import rays

import skyvale as sv

SIZE = 128, 128
FIRST_TREE = 1 << 24
CORNER = [(-900, 0), (0, 0), (0, 900)]  # West to the middle, and then south.
FRAYED_M = 0.55
ALPINE = sv.biome("alpine")
# It has no bare soil or dry patches of its own.
TURF = ALPINE.replace(ground=ALPINE.ground.replace(scars=0), layers=())
UTM = 500_000.0, 4_800_000.0


def draw(backend, paths, height, centre=(0.0, 0.0), **parts):
    """From straight above level ground: the frame, its labels, and each pixel's x and z."""
    x, z = centre
    camera = sv.Camera((x, height, z), (x, 0, z), fov=40, up=(0, 0, -1))
    terrain = sv.Terrain(np.zeros((9, 9)), 2000, centre, paths=paths)
    scene = sv.Scene(camera, lights=[sv.DirectionalLight((0, 1, 0))], terrain=terrain, **parts)
    outputs = "labels", "depth", "instances"
    frame = sv.Renderer(SIZE, backend, quality="low", outputs=outputs).render(scene)
    offsets = rays(camera, SIZE) * frame.depth[..., None]
    return frame, np.array(frame.label_names)[frame.labels], offsets[..., 0], offsets[..., 2]


def from_corner(x, z):
    return np.minimum(np.hypot(np.maximum(x, 0), z), np.hypot(x, np.minimum(z, 0)))


@pytest.mark.parametrize("centre", [(0.0, 0.0), UTM])
def test_a_path_is_labelled_bare_soil_along_its_line_and_moves_no_ground(backend, centre):
    path = sv.Footpath(np.add(CORNER, centre), width=3)
    frame, labels, x, z = draw(backend, [path], 16, centre)
    plain, plain_labels, *_ = draw(backend, [], 16, centre)
    on, off = from_corner(x, z) < 1.5 - FRAYED_M, from_corner(x, z) > 1.5 + FRAYED_M
    assert set(labels[on]) == {"path"} and np.array_equal(labels[off], plain_labels[off])
    assert np.mean(labels == "path") == pytest.approx(np.mean(from_corner(x, z) < 1.5), rel=0.15)
    red, green, _ = frame.linear[on].mean(0)[:3]
    assert red > green > plain.linear[on, 0].mean()
    assert np.array_equal(frame.depth, plain.depth)
    far = from_corner(x, z) > 3
    assert frame.linear[far] == pytest.approx(plain.linear[far], abs=1e-3)


def test_blades_keep_off_a_path_and_are_short_at_its_verge(backend):
    frame, labels, x, z = draw(backend, sv.Footpath(CORNER, 1.6), 8, grass=sv.Grass())
    away, heights = from_corner(x, z), 8 - frame.depth
    assert set(labels[away < 0.4]) == {"path"} and np.abs(heights[away < 0.4]).max() < 1e-3
    assert 0 < heights[(away > 0.8) & (away < 1.1)].mean() < 0.5 * heights[away > 2].mean()


def test_a_track_has_two_bare_ruts_and_a_grassy_crown(backend):
    track = sv.Footpath([(0, -50), (0, 50)], 4, "track")
    frame, labels, x, _ = draw(backend, track, 9, grass=sv.Grass(), biome=TURF)
    ruts, crown = np.abs(np.abs(x) - 1.24) < 0.2, np.abs(x) < 0.3
    assert set(labels[ruts]) == {"path"} and set(labels[crown]) == {"path", "grass"}
    greenness = frame.linear[..., 1] - frame.linear[..., 0]
    assert greenness[ruts].mean() < 0 < greenness[crown].mean()


def test_a_path_narrower_than_a_pixel_keeps_its_share_of_the_light(backend):
    def added_red(height):
        both = [sv.Footpath(CORNER, 1.5)], []
        path, plain = (draw(backend, paths, height, biome=TURF)[0] for paths in both)
        return (path.linear - plain.linear)[..., 0].mean() * height

    assert added_red(600) == pytest.approx(added_red(60), rel=0.3)  # Pixels of 3.4 and 0.34 m.


def test_what_would_stand_on_a_path_is_not_drawn_and_the_rest_keep_their_ids(backend):
    feet = [(-20, 0, 0), (0, 0, 20), (-9, 0, 2.5), (0, 0, -7), (15, 0, 15), (-20, 0, -15)]
    kinds = ["spruce", "shrub", "boulder", "log", "spruce", "boulder"]
    trees = sv.Trees(feet, kinds, [15, 3, 2.5, 16, 15, 2.5])

    def seen(paths):
        return set(np.unique(draw(backend, paths, 90, trees=trees)[0].instances)[1:] - FIRST_TREE)

    assert seen([]) == {0, 1, 2, 3, 4, 5}
    assert seen(sv.Footpath(CORNER, 2)) == {4, 5}


def test_undergrowth_keeps_off_a_path(backend):
    terrain = sv.Terrain(np.zeros((9, 9)), 200, canopy=np.ones((2, 2)))
    camera = sv.Camera((0, 8, 0), (0, 0, 0), fov=40, up=(0, 0, -1))
    scene = sv.Scene(camera, terrain=terrain, trees=sv.Trees([(80, 0, 80)], undergrowth=1))
    renderer = sv.Renderer(SIZE, backend, quality="low", outputs=["depth"])
    middle = np.s_[:, 44:84]  # 0.9 m to each side.
    assert np.mean(renderer.render(scene).depth[middle] < 7.99) > 0.05
    terrain.paths = [sv.Footpath([(0, -50), (0, 50)], 3)]
    depth = renderer.render(scene).depth
    assert depth[middle].min() > 7.99 > depth.min()


def test_paths_go_through_a_scene_file(tmp_path):
    (tmp_path / "a.toml").write_text(
        "format = 1\n[terrain]\nheights = [[0, 0], [0, 9]]\n"
        '[[terrain.paths]]\npoints = [[0, 0], [30, 4.5]]\nkind = "Track"\nwidth = 3'
    )
    scene = sv.load_scene(tmp_path / "a.toml")
    assert scene.terrain.paths == (sv.Footpath([(0, 0), (30, 4.5)], 3, "track"),)
    scene.terrain.paths += (sv.Footpath(np.linspace((0, 0), (99, 7), 200)),)
    sv.save_scene(scene, tmp_path / "b.toml")
    assert sv.load_scene(tmp_path / "b.toml") == scene


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: sv.Footpath([(0, 0)]), "two or more places"),
        (lambda: sv.Footpath([(0, 0, 0), (1, 0, 1)]), "N × 2"),
        (lambda: sv.Footpath([(0, 0), (np.nan, 1)]), "finite"),
        (lambda: sv.Footpath(CORNER, 0), "width"),
        (lambda: sv.Footpath(CORNER, kind="road"), "'trodden', 'track'"),
        (lambda: sv.Terrain(np.eye(2), paths=sv.Footpath([(0, 0), (3e6, 0)])), "2,000 km"),
        (lambda: draw(None, sv.Footpath(np.zeros((3000, 2))), 9), "points close together"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        make()
