import pickle

import numpy as np
import pytest
from PIL import Image

import skyvale as sv

tifffile = pytest.importorskip("tifffile")

GEO_KEYS, PIXEL_SCALE, TIE_POINT, NO_DATA = 34735, 33550, 33922, 42113


def ramp(rows=21, columns=31):
    return np.add.outer(np.arange(rows) * 2.0, np.arange(columns) * 0.5).astype(np.float32)


def write_geotiff(path, heights, step, north=0.0, keys=((1024, 1),), missing=None, **options):
    directory = [1, 1, 0, len(keys), *(n for key, value in keys for n in (key, 0, 1, value))]
    tags = [
        (GEO_KEYS, "H", len(directory), directory),
        (PIXEL_SCALE, "d", 3, (*step, 0)),
        (TIE_POINT, "d", 6, (0, 0, 0, 8, north, 0)),
    ]
    if missing is not None:
        tags.append((NO_DATA, "s", 0, missing))
    tifffile.imwrite(path, heights, extratags=tags, **options)
    return path


def test_columns_run_along_x_and_rows_along_z():
    terrain = sv.Terrain([[0, 10], [20, 70]], size=(100, 40), centre=(50, 20))
    assert terrain.height_at([0, 100, 0, 100], [0, 0, 40, 40]).tolist() == [0, 10, 20, 70]
    assert terrain.height_at(50, 20) == 25
    assert terrain.height_at(1e9, -np.inf) == 10


def test_surroundings_answer_beyond_the_edge():
    outer = sv.Terrain(np.full((3, 3), 5), size=100, canopy=np.ones((2, 2)))
    terrain = sv.Terrain(np.full((3, 3), 1), size=10, surroundings=outer)
    assert terrain.height_at([4, 6], 0).tolist() == [1, 5]
    assert terrain.cover_at("canopy", [4, 6], 0).tolist() == [0, 1]
    assert pickle.loads(pickle.dumps(terrain)) == terrain


def test_a_ring_of_surroundings_is_refused():
    terrain = sv.Terrain(np.zeros((2, 2)))
    terrain.surroundings = terrain
    with pytest.raises(sv.SkyvaleError, match="rings of surroundings"):
        terrain.height_at(0, 0)


@pytest.mark.parametrize("mask", [False, True])
def test_holes_are_filled_to_the_slope_round_them(mask):
    whole = ramp(65, 80)
    holes = np.zeros(whole.shape, bool)
    holes[20:33, 41:60] = True
    given = np.ma.masked_array(whole * ~holes, holes) if mask else np.where(holes, np.nan, whole)
    heights = sv.Terrain(given).heights
    assert np.array_equal(heights[~holes], whole[~holes])
    assert np.abs(heights - whole).max() < 2.0  # One row's rise.


@pytest.mark.parametrize(
    "settings",
    [
        {"heights": [1, 2, 3]},
        {"heights": [[1, 2]]},
        {"heights": [[1, 2], [3]]},
        {"heights": "alps.png"},
        {"heights": np.full((3, 3), np.nan)},
        {"heights": [[0, np.inf], [0, 0]]},
        {"heights": np.broadcast_to(0.0, (100_000, 100_000))},
        {"size": 0},
        {"size": (1, 2, 3)},
        {"canopy": np.full((2, 2), 2.0)},
        {"surroundings": np.zeros((2, 2))},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_bad_settings_are_refused_by_name(settings):
    with pytest.raises(sv.SkyvaleError, match=rf"Terrain\.{next(iter(settings))} must be"):
        sv.Terrain(**{"heights": np.zeros((2, 2))} | settings)


def test_a_png_keeps_all_16_bits(tmp_path):
    path = tmp_path / "höhe map.PNG"
    Image.fromarray(np.array([[0, 1], [32768, 65535]], np.uint16)).save(path, "PNG")
    terrain = sv.Terrain.from_file(path, size=10, height_range=(100, 100 + 65535))
    assert terrain.heights.ravel() == pytest.approx([100, 101, 32868, 65635], abs=0.01)
    with pytest.raises(sv.SkyvaleError, match="height_range"):
        sv.Terrain.from_file(path, size=10)
    with pytest.raises(sv.SkyvaleError, match="size"):
        sv.Terrain.from_file(path, height_range=(0, 1))


@pytest.mark.parametrize(
    ("dtype", "hole", "tag"),
    [("f4", -9999, "-9999"), ("i2", -32768, None), ("f4", np.nan, "nan"), ("u2", 65535, "65535")],
)
def test_a_geotiff_gives_its_size_and_loses_its_holes(tmp_path, dtype, hole, tag):
    whole = 2 * ramp()
    holed = whole.astype(dtype)
    holed[9:11, 12:15] = hole
    path = write_geotiff(tmp_path / "dem.tif", holed, (30, 20), missing=tag, compression="lzw")
    terrain = sv.Terrain.from_file(path)
    assert terrain.size == (900, 400)
    assert np.abs(terrain.heights - whole).max() < 1.5


def test_degrees_and_feet_become_metres(tmp_path):
    second = 1 / 3600
    path = write_geotiff(tmp_path / "a.tif", ramp(), (second, second), 60, [(1024, 2)])
    assert sv.Terrain.from_file(path).size == pytest.approx((30 * 15.44, 20 * 30.89), rel=0.005)
    keys = [(3076, 9002), (4099, 9002)]
    terrain = sv.Terrain.from_file(write_geotiff(tmp_path / "b.tif", ramp(), (10, 10), keys=keys))
    assert terrain.size == pytest.approx((91.44, 60.96))
    assert terrain.heights.max() == pytest.approx(55 * 0.3048)


@pytest.mark.parametrize("name", ["cut.tif", "cut.png", "cut.npy", "map.jpg", "absent.tif"])
def test_unreadable_files_are_named(tmp_path, name):
    if name != "absent.tif":
        (tmp_path / name).write_bytes(b"II*\0 not much")
    with pytest.raises(sv.SkyvaleError, match=f"cannot read .*{name}"):
        sv.Terrain.from_file(tmp_path / name, size=10, height_range=(0, 1))


def test_one_place_is_sampled_as_many_are():
    chance = np.random.default_rng(0)
    ring = sv.Terrain(chance.random((4, 7)), size=(30, 30))
    terrain = sv.Terrain(chance.random((5, 3)), size=(10, 8), surroundings=ring)
    places = [*chance.uniform(-16, 16, (60, 2)).tolist(), (5.0, 4.0), (np.inf, -np.inf)]
    assert [terrain.height_at(*each) for each in places] == [
        *terrain.height_at(*np.array(places).T)
    ]
