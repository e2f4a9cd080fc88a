import math

import numpy as np
import pytest
from PIL import Image
from shapes import floor, matte

import skyvale as sv

FIRST_TREE = 1 << 24
OUTPUTS = ("labels", "instances", "depth", "flow")


@pytest.fixture(scope="module")
def renderer(backend):
    with sv.Renderer((64, 64), backend, "none", quality="low", outputs=OUTPUTS) as renderer:
        yield renderer


def scene_of(trees, wind=0.0, sun=(-1, 1, 1)):
    """Under a white sky."""
    scene = sv.Scene(trees=trees, wind=sv.Wind(speed=wind), lights=[sv.DirectionalLight(sun)])
    scene.environment.background, scene.environment.background_color = "color", (1, 1, 1)
    return scene


def draw(renderer, scene, size, time=0.0, previous=None):
    renderer.resize(size)
    return renderer.render(scene, time, previous)


def looking_at(target, distance, metres, elevation=0.0, azimuth=0.0):
    """A camera whose picture is `metres` high at the target."""
    up, turn = math.radians(elevation), math.radians(azimuth)
    away = np.array([math.sin(turn) * math.cos(up), math.sin(up), math.cos(turn) * math.cos(up)])
    fov = 2 * math.degrees(math.atan(metres / 2 / distance))
    return sv.Camera(target + distance * away, target, fov)


def share_of_outline(mask):
    """The outline is drawn on a grid of metres, which every one of the pictures resolves."""
    cells = np.asarray(Image.fromarray(mask.astype(np.float32)).resize((21, 24), Image.BOX))
    return cells.sum() / (cells > 0.1).sum()


@pytest.mark.parametrize("species", ["spruce", "pine", "beech"])
def test_a_crown_covers_the_same_share_of_its_outline_at_10_50_and_200_m(renderer, species):
    # A tree of 20 m, as many pixels high as a picture of 540 rows and 40° shows it. One camera
    # takes all three, so that perspective plays no part.
    scene = scene_of(sv.Trees([(0, 0, 0)], species, 20.0))
    scene.camera = looking_at((0, 10, 0), 300, 24)
    masks = []
    for metres in (10, 50, 200):
        side = round(24 * 742 / metres)
        masks.append(draw(renderer, scene, (side * 7 // 8, side)).labels > 0)
    assert [mask.mean() for mask in masks[1:]] == pytest.approx([masks[0].mean()] * 2, rel=0.1)
    shares = [share_of_outline(mask) for mask in masks]
    assert shares[1:] == pytest.approx([shares[0]] * 2, rel=0.1)
    assert 0.3 < shares[0] < 0.8  # Sky shows through it.


def test_the_switch_to_an_impostor_leaves_no_gap_and_no_step(renderer):
    scene = scene_of(sv.Trees([(0, 0, 0)], "spruce", 9.0))
    scene.camera = looking_at((0, 4.5, 0), 300, 10)
    areas, greens = [], []
    for side in range(170, 300, 10):
        frame = draw(renderer, scene, (side, side))
        mask = frame.labels > 0
        assert mask[side // 5 : side * 9 // 10].any(1).all()
        areas.append(mask.mean())
        greens.append(frame.linear[mask][:, 1].mean())
    assert np.abs(np.diff(np.log(areas))).max() < 0.05
    assert max(greens) < 1.2 * min(greens)


@pytest.mark.parametrize("elevation", [-20, 18, 50, 89])
def test_an_impostor_stands_where_its_model_does_from_any_side(renderer, elevation):
    scene = scene_of(sv.Trees([(0, 0, 0)], "spruce", 28.0))
    scene.camera = looking_at((0, 14, 0), 400, 34, elevation, azimuth=70)
    model, impostor = (draw(renderer, scene, (side, side)) for side in (400, 100))
    near, far = model.labels > 0, impostor.labels > 0
    assert far.mean() == pytest.approx(near.mean(), rel=0.3)
    assert np.argwhere(far).mean(0) == pytest.approx(np.argwhere(near).mean(0) / 4, abs=3)
    assert impostor.depth[far].mean() == pytest.approx(model.depth[near].mean(), abs=2.5)


def test_a_distant_stand_stays_closed_as_it_is_thinned(renderer):
    x, z = np.random.default_rng(1).uniform(-400, 400, (2, 19_000))
    scene = scene_of(sv.Trees(np.column_stack([x, 0 * x, z])))
    scene.camera = looking_at((0, 10, 0), 5000, 200, elevation=35)
    frames = [draw(renderer, scene, (side * 3, side)) for side in (192, 64, 24)]
    covered = [(frame.labels > 0).mean() for frame in frames]
    assert covered[0] > 0.8
    assert covered[1:] == pytest.approx([covered[0]] * 2, abs=0.08)


@pytest.mark.parametrize("rows", [100, 330], ids=["impostors", "models"])
def test_each_crown_follows_the_gust_at_its_own_position(renderer, rows):
    # Two like trees, half a wavelength apart downwind.
    places = np.array([(-18.5, 0, 0), (18.5, 0, 0)])
    scene = scene_of(sv.Trees(places, "spruce", 25.0, seeds=3), wind=14.0)
    scene.camera = looking_at((0, 14, 0), 200, 30)
    times = np.arange(12) * 0.41
    leans = []
    for time in times:
        top = draw(renderer, scene, (rows * 7 // 4, rows), time).instances[: rows // 3]
        leans.append([np.nonzero(top == FIRST_TREE + k)[1].mean() for k in range(2)])
    gusts = [renderer.sample_wind(scene, places[:, ::2], time) for time in times]
    agreement = np.corrcoef(np.transpose(leans), np.transpose(gusts))[:2, 2:]
    assert agreement.diagonal().min() > 0.7
    assert agreement[::-1].diagonal().max() < 0


@pytest.mark.parametrize("rows", [100, 330], ids=["impostors", "models"])
def test_flow_is_the_motion_of_the_crown(renderer, rows):
    scene = scene_of(sv.Trees([(0, 0, 0)], "spruce", 25.0), wind=30.0)
    scene.camera = looking_at((0, 14, 0), 200, 30)
    lull, *_, gust = sorted(
        np.arange(0, 3, 0.2), key=lambda t: renderer.sample_wind(scene, [(0, 0)], t)
    )
    before = draw(renderer, scene, (rows, rows), lull)
    after = draw(renderer, scene, (rows, rows), gust, sv.Moment(scene.camera, lull))
    was, now = (np.nonzero(frame.labels[: rows // 2]) for frame in (before, after))
    moved = now[1].mean() - was[1].mean()
    assert moved > rows / 200
    assert after.flow[now][:, 0].mean() == pytest.approx(moved, rel=0.2)


def test_nothing_moves_in_a_calm_and_stones_never_do(renderer):
    places = [(x, 0, z) for x, z in ((-4, 0), (4, 0), (0, -300), (1, 20))]
    scene = scene_of(sv.Trees(places, ["beech", "pine", "spruce", "fern"]))
    scene.camera = sv.Camera((0, 2, 25), (0, 8, 0))
    first, later = (draw(renderer, scene, (200, 260), time) for time in (0.0, 7.3))
    assert np.array_equal(first.linear, later.linear)
    assert np.abs(later.flow).max() < 1e-3

    scene.wind.speed = 20.0
    assert not np.array_equal(first.labels, draw(renderer, scene, (200, 260), 7.3).labels)
    scene.trees.species = ["boulder", "log", "boulder", "boulder"]
    first, later = (draw(renderer, scene, (200, 260), time) for time in (0.0, 7.3))
    assert first.labels.any()
    assert np.array_equal(first.linear, later.linear)


def test_every_species_has_its_index_label_and_size(renderer):
    places = [(7 * k - 32, 0, 0) for k in range(10)]
    scene = scene_of(sv.Trees(places, sv.Trees.SPECIES, [8, 8, 8, 8, 8, 3, 1, 2, 3, 2]))
    scene.camera = looking_at((0, 4, 0), 500, 10)
    frame = draw(renderer, scene, (1500, 200))
    labels = ["tree"] * 5 + ["shrub", "shrub", "boulder", "tree", "shrub"]
    for index, height in enumerate([8, 8, 8, 8, 8, 3, 1, 2, None, 2]):
        rows, columns = np.nonzero(frame.instances == FIRST_TREE + index)
        assert {sv.label_names()[label] for label in frame.labels[rows, columns]} == {labels[index]}
        assert (columns.mean() - 750) / 20 == pytest.approx(places[index][0], abs=1)
        if height:
            assert (180 - rows.min()) / 20 == pytest.approx(height, rel=0.13)


def test_leaves_pass_light_and_the_inside_of_a_crown_is_dark(renderer):
    scene = scene_of(sv.Trees([(0, 0, 0)], "beech", 20.0), sun=(0, 0.3, -1))
    scene.camera = looking_at((0, 10, 0), 100, 22)
    under_sky = draw(renderer, scene, (300, 300))
    crown = under_sky.labels > 0
    scene.environment.background_color = (0, 0, 0)
    backlit = draw(renderer, scene, (300, 300)).linear[crown]
    red, green, blue = backlit.mean(0)[:3]
    assert green > 0.01
    assert green > red > 2 * blue

    skylit = under_sky.linear[crown][:, 1] - backlit[:, 1]
    assert np.quantile(skylit, 0.1) < 0.4 * np.quantile(skylit, 0.9)


def test_a_hill_hides_no_more_than_it_covers(renderer):
    rng = np.random.default_rng(2)
    terrain = sv.Terrain(rng.uniform(0, 45, (9, 9)), size=600)
    x, z = rng.uniform(-250, 250, (2, 700))
    scene = scene_of(sv.Trees(np.column_stack([x, terrain.height_at(x, z), z])))
    scene.camera = sv.Camera((0, 55, 330), (0, 30, 0), 30)
    alone = draw(renderer, scene, (320, 120))
    scene.terrain = terrain
    both = draw(renderer, scene, (320, 120))
    assert (both.depth < alone.depth).mean() > 0.1
    assert (both.depth > alone.depth).mean() < 1e-3


def test_edits_and_odd_stands_are_drawn(renderer):
    scene = scene_of(sv.Trees([]))
    scene.camera = looking_at((0, 13, 0), 100, 30)
    assert not draw(renderer, scene, (64, 64)).labels.any()
    scene.trees.positions = [(9e6, 0, -9e6), (0, 0, 0), (-9e6, 9e6, 9e6)]
    assert set(np.unique(draw(renderer, scene, (64, 64)).instances)) == {0, FIRST_TREE + 1}
    scene.camera = sv.Camera((0, 3, 0), (0, 30, 0))  # Inside the stem, looking up it.
    frame = draw(renderer, scene, (64, 64))
    assert frame.labels.any()
    assert np.isfinite(frame.linear).all()


@pytest.mark.parametrize("spacing", [1.0, 5.0])
def test_no_thing_is_lost_between_blocks(renderer, spacing):
    row, column = np.divmod(np.arange(15 * 15), 15)
    places = np.column_stack([column - 7, 0 * row, row - 7]) * spacing
    scene = scene_of(sv.Trees(places, "boulder", spacing * (0.2 + 0.1 * (column % 3))))
    scene.camera = looking_at((0, 0, 0), 100, 17 * spacing, elevation=80)
    found = np.unique(draw(renderer, scene, (256, 256)).instances)
    assert found.tolist() == [0, *range(FIRST_TREE, FIRST_TREE + len(places))]


def test_undergrowth_is_under_any_crowns_stays_put_and_is_not_counted(renderer):
    scene = scene_of(sv.Trees([(0, 0, 0)], undergrowth=1.0))
    wooded = np.tile(np.linspace(-1, 1, 65) > 0, (65, 1))
    scene.terrain = sv.Terrain(np.zeros((65, 65)), size=4000, canopy=wooded)

    def from_above(x):
        """At 10 pixels a metre."""
        scene.camera = sv.Camera((x, 500, 900), (x, 0, 900), 2 * math.degrees(math.atan(0.01)))
        return draw(renderer, scene, (100, 100))

    shrub = sv.label_names().index("shrub")
    here, aside = from_above(1500), from_above(1502)
    assert 0.1 < (here.labels == shrub).mean() < 0.9
    both = np.stack([here.labels[:, 20:], aside.labels[:, :-20]]) == shrub
    by_square_metre = both.reshape(2, 10, 10, 8, 10).mean((2, 4)).reshape(2, -1)
    assert np.corrcoef(by_square_metre)[0, 1] > 0.8
    assert not here.instances.any()
    assert not (from_above(-1500).labels == shrub).any()
    scene.trees.undergrowth = 0
    assert not (from_above(1500).labels == shrub).any()


def test_near_stems_are_there_in_a_small_picture(renderer):
    x, z = np.random.default_rng(3).uniform(-60, 60, (2, 400))
    clear = np.hypot(x, z) > 7
    scene = scene_of(sv.Trees(np.c_[x, 0 * x, z][clear], "pine"))
    scene.camera = sv.Camera((0, 1.7, 0), (0, 1.7, -1), 90)
    small = draw(renderer, scene, (64, 16)).depth[7:9]
    large = draw(renderer, scene, (576, 144)).depth[4::9, 4::9][7:9]  # The same rays.
    met = large < 45
    assert met.sum() > 15
    assert np.isclose(small[met], large[met], rtol=0.05).mean() > 0.9


def test_a_tree_casts_a_shadow_under_a_light_from_the_side():
    scene = sv.Scene(camera=sv.Camera((0, 2, 0), (0, 2, -1), 50), meshes=[floor(40, matte())])
    scene.trees = sv.Trees([(-9, 0, -10)], "spruce", 12)
    scene.lights = [sv.DirectionalLight((-1, 0.6, 0))]
    ground = sv.Renderer((64, 48), outputs="linear").render(scene).linear[30:, 28:36, 1]
    assert ground.min() < 0.3 * ground.max()
