"""A raster of land cover decides what grows where."""

import numpy as np
import pytest
import rasterio
from PIL import Image
from rasterio.warp import transform
from world.planting import as_given

import skyvale as sv
from skyvale.tools.cli import main
from skyvale.world.ecology import land_cover_of

LEVEL = sv.Terrain(np.zeros((9, 9)), 1400)
# Bands of 200 m from west to east: forest, scrub, grass, bare, snow, water and wetland.
BANDS = np.tile(np.repeat([10, 20, 30, 60, 70, 80, 90], 10), (70, 1))
MIDDLES = np.arange(-600, 601, 200)
CORNER = np.array([[10, 30, 30], [30, 30, 30]], "u1")
WEST, NORTH = 600_000, 5_200_000


def from_origin(west, north, width, height):
    return rasterio.Affine(width, 0, west, 0, -height, north)


def canopy_of(*arguments):
    return land_cover_of(*arguments).maps[1]


def write_tiff(path, values, crs, place, **options):
    rows, columns = values.shape
    shape = {"width": columns, "height": rows, "count": 1, "dtype": values.dtype}
    with rasterio.open(path, "w", "GTiff", crs=crs, transform=place, **shape, **options) as file:
        file.write(values, 1)
    return path


@pytest.fixture
def surveyed(tmp_path):
    """A square of 1 km between the middles of its outer cells, in UTM."""
    place = from_origin(WEST - 50, NORTH + 50, 100, 100)
    path = write_tiff(tmp_path / "dem.tif", np.zeros((11, 11), "f4"), "EPSG:32632", place)
    return sv.Terrain.from_file(path)


def test_each_class_has_its_maps_and_its_plants():
    scene = as_given(LEVEL, land_cover=BANDS)
    x, z = np.meshgrid(MIDDLES, np.linspace(-600, 600, 30))
    found = {n: scene.terrain.cover_at(n, x, z).mean(0) for n in ("canopy", "scree", "snow")}
    assert found["canopy"] == pytest.approx([1, 0.3, 0, 0, 0, 0, 0], abs=0.01)
    assert found["scree"] == pytest.approx([0, 0, 0, 1, 1, 1, 0], abs=0.01)
    assert found["snow"] == pytest.approx([0, 0, 0, 0, 1, 0, 0], abs=0.01)
    assert scene.terrain.cover_at("wetness", x, z).mean(0)[-2:] == pytest.approx([1, 0.8], abs=0.01)

    trees = scene.trees
    tall = trees.positions[(trees.heights > 12) & (trees.species < 5), 0]
    forest, scrub, grass = ((np.abs(tall - middle) < 70).sum() for middle in MIDDLES[:3])
    assert forest > 4 * scrub > 40 * grass


def test_the_ecology_decides_where_the_raster_does_not_know():
    half = np.ma.masked_equal(np.tile(np.repeat([0, 99, 30, 30], 10), (40, 1)), 99)
    wooded = sv.Biome(woodland=sv.Woodland(cover=0.7, stand_size=100))
    own, given = (
        as_given(LEVEL, biome=wooded, land_cover=each).terrain.canopy for each in (None, half)
    )
    west, east = np.s_[:, : len(own) * 4 // 10], np.s_[:, len(own) * 6 // 10 :]
    assert np.abs(own[west].astype(int) - given[west]).max() <= 1
    assert given[east].max() == 0 < own[east].mean()


def test_forest_that_is_mapped_above_the_snow_line_lifts_that_line():
    high = sv.Terrain(np.full((9, 9), 3000.0), 300)
    assert as_given(high, land_cover=[[10, 10]] * 2).terrain.snow_line == 3330
    assert as_given(high, land_cover=[[60, 70]] * 2).terrain.snow_line is None


def test_ground_that_the_raster_does_not_know_has_snow_above_the_snow_line():
    high = sv.Terrain(np.full((9, 9), 3600.0), 1000)
    codes = np.tile(np.repeat([0, 60], 10), (20, 1))
    terrain = sv.landscape(high, land_cover=codes, dress=False).terrain
    assert terrain.cover_at("snow", [-300, 300], 0) == pytest.approx([1, 0])


def test_a_table_gives_other_codes_their_classes():
    table = {"5": "Forest", 10: "grass"}
    assert canopy_of(LEVEL, [[5, 10], [10, 10]], table).tolist() == [[255, 0], [0, 0]]


@pytest.mark.parametrize("suffix", [".npy", ".PNG", ".asc"])
def test_a_file_is_the_same_as_its_array(tmp_path, suffix):
    path = tmp_path / f"cover{suffix}"
    if suffix == ".npy":
        np.save(path, CORNER)
    elif suffix == ".PNG":
        image = Image.fromarray(CORNER)
        image.putpalette(bytes(range(255, 0, -1)))
        image.save(path)
    else:
        head = "\ufeffncols 3\r\nnrows 2\r\nxllcorner 0,5\r\nyllcorner 0\r\ncellsize 50\r\n"
        path.write_bytes(f"{head}10 30 30\r\n30 30 30\r\n".encode())
    assert canopy_of(LEVEL, path).tolist() == [[255, 0, 0], [0, 0, 0]]


def test_a_scene_remembers_the_file(tmp_path):
    np.save(tmp_path / "cover.npy", CORNER)
    scene = as_given(LEVEL.replace(size=100), land_cover=tmp_path / "cover.npy")
    assert tmp_path / "cover.npy" in scene.sources


def test_a_map_in_degrees_is_cut_to_a_terrain_in_metres(tmp_path, surveyed):
    """It is forest within 200 m of a point 300 m east and 400 m south of the terrain's corner."""
    (west,), (north,) = transform("EPSG:32632", "EPSG:4326", [WEST - 900], [NORTH + 700])
    cell = 1e-4
    longitudes, latitudes = np.meshgrid(*((np.arange(400) + 0.5) * cell,) * 2)
    points = (west + longitudes).ravel(), (north - latitudes).ravel()
    x, y = np.reshape(transform("EPSG:4326", "EPSG:32632", *points), (2, 400, 400))
    codes = np.where(np.hypot(x - WEST - 300, y - NORTH + 400) < 200, 10, 30).astype("u1")
    codes[y < NORTH - 900] = 255
    place = from_origin(west, north, cell, cell)
    path = write_tiff(tmp_path / "cover.tif", codes, "EPSG:4326", place, nodata=255)

    known, canopy, *_ = land_cover_of(surveyed, path).maps > 0
    assert canopy.shape == pytest.approx((91, 132), abs=2)  # Its cells are 11.1 by 7.6 m.
    south, east = np.meshgrid(*(np.linspace(0, 1000, n) for n in canopy.shape), indexing="ij")
    assert (east[canopy].mean(), south[canopy].mean()) == pytest.approx((300, 400), abs=3)
    assert canopy.mean() == pytest.approx(np.pi * 0.2**2, rel=0.05)
    assert known[south < 885].all() and not known[south > 915].any()


def test_a_map_of_somewhere_else_is_refused(tmp_path, surveyed):
    path = write_tiff(tmp_path / "far.tif", CORNER, "EPSG:32632", from_origin(4e5, 5e6, 10, 10))
    with pytest.raises(sv.SkyvaleError, match=r"far\.tif: none of it lies on the terrain"):
        as_given(surveyed, land_cover=path)


@pytest.mark.parametrize(
    ("raster", "classes", "words"),
    [
        ([[1, 2], [10, 2.5]], None, "not in ESA WorldCover's legend: 1, 2, 2.5; give"),
        (CORNER, {10: "forest"}, "not in land_cover_classes: 30"),
        (CORNER, {10: "wood"}, "code 10 must be one of 'forest'"),
        (CORNER, {"ten": "forest"}, "is a number, not 'ten'"),
        (CORNER, ["forest"], "a mapping from codes"),
        ([10, 20], None, "land_cover must be a grid of codes"),
        ("missing.tif", None, "no such file"),
        ("cover.jpg", None, r"one of \.tif"),
        (None, {10: "forest"}, "needs a land_cover"),
    ],
)
def test_mistakes_are_refused_by_name(raster, classes, words):
    with pytest.raises(sv.SkyvaleError, match=words):
        as_given(LEVEL, land_cover=raster, land_cover_classes=classes)


def test_a_map_with_too_many_cells_on_the_terrain_is_refused(surveyed, tmp_path):
    side, place = 100_000, from_origin(WEST, NORTH, 0.01, 0.01)
    tiles = {"tiled": True, "blockxsize": 4096, "blockysize": 4096, "sparse_ok": True}
    rasterio.open(
        tmp_path / "a.tif", "w", "GTiff", side, side, 1, "EPSG:32632", place, "uint8", **tiles
    ).close()
    with pytest.raises(sv.SkyvaleError, match="4,294,967,296 of its cells"):
        land_cover_of(surveyed, tmp_path / "a.tif")


def test_the_command_line_takes_a_table_of_classes(tmp_path, small_lands, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.save("cover.npy", np.array([[5, 9], [7, 5]]))
    line = "render --land hills --land-cover cover.npy -o a.png --land-cover-classes"
    assert main([*line.split(), "5=Forest, 9 = grass"]) == 1
    assert "not in land_cover_classes: 7;" in capsys.readouterr().err
    assert main([*line.split(), "5:forest"]) == 2
    assert "like 5=forest,9=grass" in " ".join(capsys.readouterr().err.replace("│", "").split())
