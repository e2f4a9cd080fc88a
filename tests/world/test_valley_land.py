import numpy as np
import pytest

import skyvale as sv
from skyvale.core.cache import without_cache
from skyvale.gpu import open_gpu
from skyvale.tools.cli.options import AdapterOptions, SceneOptions
from skyvale.world.grid import Grid


@pytest.fixture(scope="module", params=[0, 1])
def scene(request):
    return sv.valley(request.param)


def slopes(terrain):
    rise_z, rise_x = np.gradient(terrain.heights, terrain.size[0] / (len(terrain.heights) - 1))
    return np.degrees(np.arctan(np.hypot(rise_x, rise_z)))


def test_all_rain_on_a_funnel_reaches_its_bottom(commands):
    square = Grid(commands, (0, 0), 10.0, (61, 50), 0)
    rows, columns = np.indices((50, 61))
    square.heights.write(np.hypot(rows - 40, columns - 25).astype(np.float32))
    loads = commands.read(square.route(), (50, 61, 2), np.uint32)
    commands.submit()
    water = loads.get()[..., 0]
    assert water[40, 25] == 50 * 61 * water[0, 60]


def test_a_seed_gives_the_same_bytes_again():
    with without_cache():
        again = sv.valley(0)
    assert again == sv.valley(0)


def test_the_ground_is_where_saved_scenes_expect_it():
    """As 0.2.0 gave it. Adapters round differently, so crags are left out."""
    scene = sv.valley(0)
    assert scene.lake.level == pytest.approx(-22.521, abs=0.01)
    x, z = np.array([(40, -120), (-300, 200), (900, -400), (-1500, -2500)], float).T
    assert scene.terrain.height_at(x, z) == pytest.approx([-16.24, -8.36, 16.08, 79.78], abs=0.05)


class Generated(Exception):
    """Holds the adapter that was asked for land."""


@pytest.fixture
def maker_of(monkeypatch):
    def stop(gpu, _plan):
        raise Generated(gpu.adapter)

    def maker_of(make):
        with without_cache(), pytest.raises(Generated) as caught:
            make()
        return caught.value.args[0]

    monkeypatch.setattr("skyvale.world.valley.generate_land", stop)
    return maker_of


def test_both_back_ends_of_an_adapter_get_one_valley(maker_of, backend):
    assert maker_of(lambda: sv.valley(backend=backend)) == open_gpu("vulkan").adapter


@pytest.mark.parametrize("backend", ["gl"], indirect=True)
def test_a_broken_default_adapter_does_not_stop_another(gpu, maker_of, monkeypatch, tmp_path):
    wanted = gpu.adapter

    def only_wanted(backend=None, adapter=None):
        if (gpu := open_gpu(backend, adapter)).adapter != wanted:
            raise sv.SkyvaleError("broken")
        return gpu

    monkeypatch.setattr("skyvale.world.grid.open_gpu", only_wanted)
    path = tmp_path / "a.toml"
    path.write_text("format = 1\n[valley]\n")
    options = AdapterOptions(backend="gl")
    for make in (
        lambda: SceneOptions().load(None, options),
        lambda: SceneOptions().load(path, options),
        lambda: sv.Dataset(land="valley").shot(0, adapter=wanted.index),
        lambda: sv.Viewer(path, backend="gl"),
    ):
        assert maker_of(make) == wanted


def test_a_scene_file_never_names_an_adapter(tmp_path):
    path = tmp_path / "a.toml"
    sv.save_scene(sv.valley(0, adapter=0), path)
    assert "adapter" not in path.read_text() and "[terrain]" not in path.read_text()
    path.write_text("format = 1\n[valley]\nadapter = 0")
    with pytest.raises(sv.FileError, match="adapter"):
        sv.load_scene(path)


def test_the_land_is_alpine(scene):
    terrain = scene.terrain
    assert terrain.size[0] >= 8000
    assert terrain.levels()[-1].size[0] >= 60_000
    assert terrain.heights.max() - scene.lake.level > 1200
    steepness, heights = slopes(terrain)[::2, ::2], terrain.heights[::2, ::2]
    assert np.median(steepness[(terrain.scree > 240) & (heights < 850)]) == pytest.approx(35, abs=3)
    assert (steepness > 55).mean() > 0.03
    assert 0.2 < terrain.canopy.mean() / 255 < 0.5
    assert heights[terrain.canopy > 128].min() > scene.lake.level
    assert heights[terrain.canopy > 128].max() < 900


def test_the_squares_meet_without_a_step(scene):
    for level in scene.terrain.levels()[:-1]:
        x = level.centre[0] + np.linspace(-0.5, 0.5, len(level.heights)) * level.size[0]
        outside = level.surroundings.height_at(x, level.centre[1] - level.size[1] / 2)
        assert level.heights[0] == pytest.approx(outside, abs=0.05)


def test_the_lake_holds_all_ground_below_its_level(scene):
    terrain, lake = scene.terrain, scene.lake
    places = np.argwhere(terrain.heights < lake.level)[:, ::-1] / (len(terrain.heights) - 1) - 0.5
    out = np.hypot(*(places * terrain.size + terrain.centre - lake.centre).T)
    assert 300 < out.max() < lake.radius


def test_the_default_view_is_composed(scene):
    camera = scene.camera
    assert camera.position[1] - scene.terrain.height_at(0, 0) == pytest.approx(1.7)
    bare = sv.Scene(camera=camera, terrain=scene.terrain)
    depth = sv.Renderer((160, 90), quality="low", outputs=("depth",)).render(bare).depth
    assert 0.2 < np.isinf(depth).mean() < 0.36
    assert np.median(depth[-1]) < 12
    assert (depth[np.isfinite(depth)] > 6000).mean() > 0.01
    rises = (45 - 0.5 - np.arange(90)[:, None]) / 45 * camera.half_extents(1)[1]
    _, up, back = camera.axes()
    heights = camera.position[1] + depth * (rises * up[1] - back[1])
    assert (heights < scene.lake.level).mean() > 0.06


def test_two_seeds_are_not_one_valley_mirrored():
    first, second = (sv.valley(seed).terrain for seed in (0, 1))
    x, z = np.mgrid[-2000:2000:50.0, -5500:-3000:50.0]
    assert np.abs(first.height_at(x, z) - second.height_at(-x, z)).mean() > 200
    assert first.rock_color != second.rock_color


@pytest.mark.parametrize("seed", [-1, 1.5, "0", None, 2**64])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(sv.SkyvaleError, match="seed must be"):
        sv.valley(seed)


def test_the_view_has_a_boulder_and_a_tree_group_and_stays_open(scene):
    trees = scene.trees
    x, _, z = trees.positions.T
    distance, bearing = np.hypot(x, z), np.degrees(np.abs(np.arctan2(x, -z)))
    assert distance.min() > 5
    boulders = trees.species == trees.SPECIES.index("boulder")
    assert (boulders & (distance < 14) & (bearing < 30)).any()
    tall = trees.heights > 15
    assert (tall & (distance < 85) & (bearing < 35)).sum() >= 2
    assert not (tall & (distance < 400) & (bearing < 18)).any()


@pytest.mark.parametrize("backend", ["gl"], indirect=True)
def test_an_adapter_that_rounds_differently_leaves_the_trees_in_their_places(gpu, monkeypatch):
    here = sv.valley(0)
    monkeypatch.setattr("skyvale.world.valley.land_maker", lambda *_: gpu)
    there = sv.valley(0)
    assert not np.array_equal(here.terrain.heights, there.terrain.heights)
    a, b = (np.rint(each.trees.positions[:, ::2] * 20) @ (1.0, 1e6) for each in (here, there))
    assert np.isin(a, b).mean() > 0.99
