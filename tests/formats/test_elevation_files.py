"""Elevation files that GDAL wrote, against known answers and GDAL's own warping."""

import http.server
import math
import pickle
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
from rasterio import Affine
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS
from rasterio.enums import ColorInterp
from rasterio.warp import transform as project

import skyvale as sv

pytestmark = pytest.mark.filterwarnings(
    "error::skyvale.SkyvaleWarning", "ignore::rasterio.errors.NotGeoreferencedWarning"
)

ROWS, COLUMNS = np.indices((21, 31))
RAMP = (1000 + 3 * ROWS + 10 * COLUMNS).astype("f4")
HOLE = (abs(ROWS - 10) < 2) & (abs(COLUMNS - 12) < 2)
UTM = Affine(30, 0, 499_535, 0, -30, 5_200_000)  # Its middle is on the zone's meridian.
ASCII = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 5200000\ncellsize 50\n1 2.5 3\n4 5 6\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(heights=RAMP, crs="EPSG:32632", transform=UTM, name="a.tif", edit=None, **options):
    bands = heights.reshape(-1, *heights.shape[-2:])
    count, height, width = bands.shape
    with rasterio.open(
        name, "w", None, width, height, count, crs, transform, bands.dtype, **options
    ) as file:
        if edit:
            edit(file)
        file.write(bands)
    return name


def setting(**values):
    return lambda file: [setattr(file, name, value) for name, value in values.items()]


def read(*arguments, **options):
    return sv.Terrain.from_file(write(*arguments, **options))


def around(crs, longitude, latitude, cell):
    (x,), (y,) = project("EPSG:4326", crs, [longitude], [latitude])
    return Affine(cell, 0, x - 15.5 * cell, 0, -cell, y + 10.5 * cell)


def on_the_ground(crs, xs, ys, longitude, latitude):
    """Metres east and north of a place, by GDAL."""
    plane = f"+proj=tmerc +lon_0={longitude} +lat_0={latitude} +datum=WGS84"
    return np.array(project(crs, plane, np.ravel(xs), np.ravel(ys))).reshape(2, *np.shape(xs))


def slope(terrain):
    """Towards +X and −Z, about the middle."""
    step, at = min(terrain.size) / 8, terrain.height_at
    return np.array([at(step, 0) - at(-step, 0), at(0, -step) - at(0, step)]) / (2 * step)


@pytest.mark.parametrize(
    ("crs", "longitude", "latitude", "cell"),
    [
        ("EPSG:32632", 11.5, 47, 30),
        ("EPSG:3395", 10, 60, 30),
        ("EPSG:3857", 10, -60, 30),
        ("+proj=merc +lat_ts=41 +datum=WGS84 +units=km", 10, 5, 0.03),
        ("EPSG:4087", 10, 60, 30),
        ("EPSG:4326", 179.999, 70, 1 / 3600),
        ("EPSG:4807", 2, 45, 1e-3),  # Grads, from Paris.
        ("EPSG:2263+6360", -74, 40.7, 10),
        ("EPSG:3035", -8, 40, 25),
        ("EPSG:5070", -120, 45, 30),
        ("EPSG:3413", 100, 85, 32),
        ("EPSG:6933", 10, 60, 30),
    ],
)
def test_the_size_is_that_on_the_ground(crs, longitude, latitude, cell):
    grid = around(crs, longitude, latitude, cell)
    terrain = read(crs=crs, transform=grid, edit=setting(units=["m"]))
    ends = rasterio.transform.xy(grid, [10, 10, 0, 20], [0, 30, 15, 15])
    west, east, north, south = on_the_ground(crs, *ends, longitude, latitude).T
    assert terrain.size == pytest.approx((math.dist(west, east), math.dist(north, south)), rel=1e-3)
    assert np.array_equal(terrain.heights, RAMP)
    turn = -math.degrees(math.atan2(*(north - south)))
    assert terrain.georeference.north == pytest.approx(turn, abs=0.6)


@pytest.mark.parametrize(
    ("crs", "grid", "size"),
    [
        ("EPSG:32632", UTM, (900, 600)),
        ("EPSG:3395", Affine(30, 0, 0, 0, -30, 8_362_698), (451.1, 300.8)),
        ("EPSG:3031", Affine(1, 0, -15.5, 0, -1, 10.5), (30 / 0.97277, 20 / 0.97277)),  # The pole.
        ("+proj=longlat +R=1737400", Affine(0.1, 0, 0, 0, -0.1, 1.05), (90_970, 60_647)),  # Moon.
        ('LOCAL_CS["site",UNIT["foot",0.3048]]', Affine(10, 0, 0, 0, -10, 0), (91.44, 60.96)),
    ],
)
def test_known_sizes(crs, grid, size):
    terrain = read(crs=crs, transform=grid, edit=setting(units=["m"]))
    assert terrain.size == pytest.approx(size, rel=2e-4)


@pytest.mark.parametrize(
    ("crs", "band", "scale", "offset"),
    [
        ("EPSG:32632", {"scales": [0.1], "offsets": [-50]}, 0.1, -50),
        ("EPSG:32632", {"units": ["Feet"], "scales": [2], "offsets": [10]}, 0.6096, 3.048),
        ("EPSG:32632", {"units": ["ftUS"]}, 1200 / 3937, 0),
        ("EPSG:32632", {"units": ["cm"]}, 0.01, 0),
        ("EPSG:32632", {"units": ["meters above sea level"]}, 1, 0),
        ("EPSG:32632+6360", {}, 1200 / 3937, 0),
        ("EPSG:32632+8228", {}, 0.3048, 0),
        ("EPSG:32632+5715", {}, -1, 0),  # Depths.
    ],
)
@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_heights_are_metres(crs, band, scale, offset, version):
    terrain = read(RAMP.astype("i2"), crs, edit=setting(**band), GEOTIFF_VERSION=version)
    assert terrain.heights == pytest.approx(RAMP * scale + offset, rel=5e-7)


def test_a_unit_of_height_that_is_in_doubt_is_named():
    with pytest.warns(sv.SkyvaleWarning, match="names no unit of height"):
        assert np.array_equal(read(crs="EPSG:2263").heights, RAMP)
    with pytest.warns(sv.SkyvaleWarning, match="'cubits' is not known"):
        read(edit=setting(units=["cubits"]))
    assert sv.Terrain.from_file("a.tif", height_range=(0, 9)).heights.max() == 9


def turned(change):
    middle = Affine.translation(15.5, 10.5)
    return UTM @ middle @ change @ ~middle


GRIDS = {
    "south-up": turned(Affine.scale(1, -1)),
    "mirrored": turned(Affine.scale(-1, 1)),
    "quarter": turned(Affine.rotation(90)),
    "transposed": turned(Affine(0, 1, 0, 1, 0, 0)),
    "1°": turned(Affine.rotation(1)),
    "30°": turned(Affine.rotation(30)),
    "200°, oblong": turned(Affine.rotation(200) @ Affine.scale(1, -2)),
    "sheared": turned(Affine.shear(25, 0)),
}


@pytest.mark.parametrize("name", GRIDS)
def test_any_grid_gives_the_same_hillside(name):
    def hillside(x, y):
        return 1000 + 0.1 * (x - 500_000) + 0.2 * (y - 5_199_685)

    heights = hillside(*(GRIDS[name] @ (COLUMNS + 0.5, ROWS + 0.5))).astype("f4")
    terrain = read(heights, transform=GRIDS[name])
    x, z = np.random.default_rng(0).uniform(-180, 180, (2, 50))
    assert terrain.height_at(x, z) == pytest.approx(1000 + 0.1 * x - 0.2 * z, abs=0.01)
    place = terrain.georeference
    assert (*place.middle, *place.along_x, *place.along_z) == pytest.approx(
        (500_000, 5_199_685, terrain.size[0], 0, 0, -terrain.size[1])
    )
    if name in ("south-up", "mirrored", "quarter", "transposed"):
        assert sorted(terrain.heights.flat) == sorted(heights.flat)


@pytest.mark.parametrize(
    ("crs", "longitude", "latitude"),
    [("EPSG:2053", 29, -26), ("EPSG:5513", 24.8, 49), ("ESRI:54008", 100, 50)],
    ids=["westing and southing", "southing and westing", "sinusoidal"],
)
def test_maps_whose_axes_are_not_east_and_north(crs, longitude, latitude):
    grid = around(crs, longitude, latitude, 30)
    east, north = on_the_ground(crs, *(grid @ (COLUMNS + 0.5, ROWS + 0.5)), longitude, latitude)
    terrain = read(1000 + 0.1 * east + 0.2 * north, crs, grid)
    assert slope(terrain) == pytest.approx([0.1, 0.2], abs=0.002)


def test_control_points_place_a_grid():
    points = [GroundControlPoint(r, c, *(UTM @ (c, r))) for r in (0, 21) for c in (0, 31)]
    assert read(transform=None, gcps=points).size == pytest.approx((900, 600))


def holed(mark, dtype="f4"):
    return np.where(HOLE, mark, RAMP.astype("f8")).astype(dtype)


def masked(is_inside, heights=None, **options):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_inside):
        heights = holed(0) if heights is None else heights
        return write(heights, edit=lambda file: file.write_mask(~HOLE), **options)


def with_alpha(dtype):
    bands = np.stack([holed(0), 255 * ~HOLE]).astype(dtype)
    return write(bands, edit=setting(colorinterp=[ColorInterp.gray, ColorInterp.alpha]))


HOLES = {
    "no-data": lambda: write(holed(0, "u2"), nodata=0),
    "no-data and scale": lambda: write(holed(-1, "i4") * 2, nodata=-2, edit=setting(scales=[0.5])),
    "no-data past 32 bits": lambda: write(holed(-1.7e308, "f8"), nodata=-1.7e308),
    "undeclared, low": lambda: write(holed(-3.4e38)),
    "undeclared, high": lambda: write(holed(1.70141e38)),
    "NaN": lambda: write(holed(np.nan), nodata=-9999),
    "LERC": lambda: write(holed(np.nan), compress="lerc"),
    "mask": lambda: masked(True),
    "mask beside": lambda: masked(False),
    "mask and no-data": lambda: masked(True, holed(0) * (ROWS * COLUMNS != 25), nodata=0),
    "alpha": lambda: with_alpha("u2"),
    "float alpha": lambda: with_alpha("f4"),
    "ASCII": lambda: write(holed(-1), name="a.asc", nodata=-1),
    "ASCII, undeclared": lambda: write(holed(-9999), name="a.asc"),
    "ASCII, NaN": lambda: write(holed(np.nan), name="a.asc", nodata=np.nan),
}


@pytest.mark.parametrize("kind", HOLES)
def test_holes_are_filled(kind):
    assert sv.Terrain.from_file(HOLES[kind]()).heights == pytest.approx(RAMP, abs=10)


def test_an_srtm_tile():
    heights = np.add.outer(np.arange(1201), np.zeros(1201)).astype(">i2")
    heights[600, 600] = -32768
    heights.tofile("s61w070.HGT")
    terrain = sv.Terrain.from_file("s61w070.HGT")
    assert terrain.size == pytest.approx((54_954, 111_421), rel=1e-4)  # A degree at 60.5°.
    assert terrain.heights[[0, 600, 1200], 600] == pytest.approx([0, 600, 1200], abs=0.5)
    assert terrain.georeference.middle == pytest.approx((-69.5, -60.5))
    with pytest.raises(sv.SkyvaleError, match="a name such as"):
        sv.Terrain.from_file(shutil.copy("s61w070.HGT", "tile.hgt"))


@pytest.mark.parametrize("name", ["höhe #1?.v2.ASC", "a.asc"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_an_ascii_grid_as_people_save_it(name, encoding):
    text = ASCII.upper().replace(" ", "\t").replace(".", ",")
    Path(name).write_text(text, encoding, newline="\r\n")
    assert sv.Terrain.from_file(name).size == (100, 50)
    feet = CRS.from_string("EPSG:2263+6360").to_wkt(version="WKT2_2019")
    Path(name).with_suffix(".PRJ").write_text(feet, encoding)
    heights = sv.Terrain.from_file(name).heights
    assert heights / 0.3048 == pytest.approx(np.array([[1, 2.5, 3], [4, 5, 6]]), rel=1e-5)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (" 5 ", " NA ", r"a\.asc:7:3: 'NA' is not a number"),
        (" 5 ", " 1,234.5 ", "is not a number"),
        ("cellsize 50", "cellsize 5O", r"a\.asc:5"),
        ("ncols 3", "ncols 2", "holds 6 heights"),
        pytest.param(" 5 ", " 5" * 600_000, "too large for ncols", id="long"),
        ("ncols 3", "ncols 9000", "8192 a side"),
        ("ncols 3", "A title\nncols 3", "is not an ASCII grid"),
        ("500000\nyllcorner 5200000\ncellsize 50", "9\nyllcorner 46\ncellsize .001", "in degrees"),
    ],
)
def test_a_faulty_ascii_grid_says_why(old, new, words):
    Path("a.asc").write_text(ASCII.replace(old, new))
    with pytest.raises(sv.SkyvaleError, match=words):
        sv.Terrain.from_file("a.asc")


@pytest.mark.parametrize("keeper", ["a.tfw", "a.tif.aux.xml"])
def test_sidecars_place_a_plain_tiff(keeper):
    expected = read(crs="EPSG:3395")
    write(crs="EPSG:3395", PROFILE="BASELINE", TFW=keeper == "a.tfw")
    if keeper == "a.tfw":
        Path("a.tif.aux.xml").unlink()
        Path("a.prj").write_text(CRS.from_epsg(3395).to_wkt(version="WKT1_ESRI"))
    Path("a.toml").write_text('format = 1\nterrain.file = "a.tif"')
    scene = sv.load_scene("a.toml")
    assert scene.terrain.size == expected.size
    assert keeper in [path.name for path in scene.sources]


def test_a_file_that_cannot_tell_its_size_takes_one():
    for options, words in [
        ({"crs": None, "transform": None}, "does not say"),
        ({"crs": "EPSG:4326"}, "outside its own coordinate system"),
    ]:
        with pytest.raises(sv.SkyvaleError, match=f"{words}.*give its size"):
            read(**options)
        assert sv.Terrain.from_file("a.tif", 9) == sv.Terrain(RAMP, 9)


@pytest.mark.parametrize("crs", ["EPSG:32632", "+proj=tmerc +lon_0=9.1 +x_0=500000", None])
def test_the_georeference_outlasts_copies_and_scene_files(crs):
    terrain = read(crs=crs, transform=GRIDS["30°"])
    place = terrain.georeference
    assert (place.crs and CRS.from_string(place.crs)) == (crs and CRS.from_string(crs))
    copy = pickle.loads(pickle.dumps(terrain.replace(centre=(5, 5), size=9)))
    sv.save_scene(sv.Scene(terrain=copy), "a.toml")
    assert sv.load_scene("a.toml").terrain.georeference == place


def test_what_is_too_large_or_no_elevation_is_refused_unread():
    rasterio.open("a.tif", "w", "GTiff", 10**5, 10**5, 1, dtype="float32", SPARSE_OK=True).close()
    with pytest.raises(sv.SkyvaleError, match="100000 × 100000"):
        sv.Terrain.from_file("a.tif")
    with pytest.raises(sv.SkyvaleError, match="one band"):
        read(np.zeros((3, 4, 4), "u1"))


def test_gdal_prints_nothing():
    tifffile.imwrite("odd.tif", holed(-3.4e38), extratags=[(42113, "s", 0, "-3.4e+38")])
    Path("cut.tif").write_bytes(Path(write()).read_bytes()[:-999])
    write(crs="EPSG:4326")
    code = """if True:
        import skyvale as sv
        for name in ("odd.tif", "a.tif", "cut.tif"):
            try:
                print(sv.Terrain.from_file(name, 9).heights.min())
            except sv.SkyvaleError as error:
                print(str(error).partition(" (")[0])"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "1000.0\n1000.0\ncannot read cut.tif: it is damaged or cut short\n"
    assert done.stderr == ""


def test_threads_and_a_system_without_links(monkeypatch):
    expected = read()

    def refuse(*_):
        raise OSError

    monkeypatch.setattr(Path, "symlink_to", refuse)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(sv.Terrain.from_file, ["a.tif"] * 4)) == [expected] * 4


@pytest.fixture
def url(monkeypatch):
    """That of a server of our own, which nothing may ask."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def log_message(self, *words):
            asked.append(words)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "2")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a.tif"
        server.shutdown()
    assert asked == []


def vrt(source):
    return f"""<VRTDataset rasterXSize="31" rasterYSize="21">
    <Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>
    <VRTRasterBand dataType="Byte" band="1"><SimpleSource>
    <SourceFilename>{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"""


def test_no_host_is_asked(url):
    remote = f"/vsicurl/{url}"
    for name in ("v.tif", "v.asc", "v.vrt", "m.tif.msk", "a.tif.ovr"):
        Path(name).write_text(vrt(remote))
    write(name="m.tif")
    write(name="o.tif", edit=lambda file: file.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=remote))
    Path("p.asc").write_text(ASCII)
    Path("p.asc.aux.xml").write_text(
        f'<PAMDataset><Metadata domain="overviews"><MDI key="overview_file">{remote}</MDI>'
        "</Metadata></PAMDataset>"
    )
    for name in (url, remote, "v.tif", "v.asc", "v.vrt", "m.tif", "o.tif", "p.asc"):
        with pytest.raises(sv.SkyvaleError, match="cannot read"):
            sv.Terrain.from_file(name, 9)
    assert np.array_equal(read().heights, RAMP)


def test_no_other_file_is_read():
    Path("inside").mkdir()
    Path("secret.prj").write_text(CRS.from_epsg(3395).to_wkt())
    Path("inside/a.asc").write_text(ASCII)
    Path("inside/a.prj").symlink_to("../secret.prj")
    with pytest.raises(sv.SkyvaleError, match="leads outside"):
        sv.Terrain.from_file("inside/a.asc")


def mercator(datum_grid):
    return (
        'PROJCS["p",GEOGCS["g",DATUM["d",SPHEROID["s",6378137,0],'
        f'EXTENSION["PROJ4_GRIDS","{datum_grid}"]],PRIMEM["Greenwich",0],'
        'UNIT["degree",0.0174532925199433]],PROJECTION["Mercator_1SP"],UNIT["metre",1]]'
    )


def test_a_coordinate_system_may_name_a_datum_grid_but_no_path():
    Path("a.asc").write_text(ASCII)
    Path("a.prj").write_text(mercator("absent.gsb"))
    width = 100 / math.cosh(5_200_050 / 6_378_137)
    assert sv.Terrain.from_file("a.asc").size[0] == pytest.approx(width)
    Path("a.prj").write_text(mercator("../absent.gsb"))
    tifffile.imwrite("b.tif", RAMP, extratags=[(34737, "s", 0, mercator("../absent.gsb"))])
    for name in ("a.asc", "b.tif"):
        with pytest.raises(sv.SkyvaleError, match="refers to another file"):
            sv.Terrain.from_file(name, 9)


def test_the_extra_is_named(monkeypatch):
    write()
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(sv.SkyvaleError, match=r"skyvale\[geotiff\]"):
        sv.Terrain.from_file("a.tif")
