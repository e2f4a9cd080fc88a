"""Every snippet of the README and the manual runs, small, and every link leads somewhere."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import rasterio
from formats.gltf.gltf_files import Sheet, square, write_glb
from gallery.goldens import golden
from PIL import Image

import skyvale as sv
from skyvale.render.frame.options import Options
from skyvale.tools import cli, viewer

TOP = Path(__file__).parent.parent
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
WIDEST = 320
# A line's own value of each option is replaced. With None the option goes, so no line leaves
# this process.
CAPS = {"--size": "64x32", "--frames": "2", "--count": "1", "--prefilter": "32", "--cube": "16"}
CAPS |= {"--workers": None, "--scheduler": None}
# A data set's own choice of land, season and weather would compile shaders that no other page uses.
FAIR_VALLEY = {"--land": "valley", "--biome": "alpine", "--date": "summer", "--weather": "fair"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@pytest.fixture
def newcomer(tmp_path, monkeypatch):
    """An empty folder but for the files that the manual asks its reader to bring."""
    monkeypatch.chdir(tmp_path)
    for folder in ("examples", "skies", "."):
        shutil.copytree(TOP / "examples", folder, dirs_exist_ok=True)
    sv.save_material(sv.ShaderMaterial(sv.load_shader("dusk.gdshader")), "dusk.tres")
    sv.save_image("photo.exr", np.linspace(2, 0, 16 * 32 * 3, dtype="f4").reshape(16, 32, 3))
    Path("my_game").mkdir()
    Path("my_game/project.godot").touch()
    write_glb(Path("hut.glb"), *square())
    Sheet().clip("Run", (0, "scale", [0, 1], [[1, 1, 1], [2, 1, 1]])).write(Path("fox.glb"))
    hill = 1800 + 90 * np.outer(np.hanning(40), np.hanning(40))
    place = {"crs": "EPSG:32612", "transform": rasterio.Affine(30, 0, 288e3, 0, -30, 4868e3)}
    with rasterio.open("mackay.tif", "w", "GTiff", 40, 40, 1, dtype="float32", **place) as file:
        file.write(hill, 1)
    header = "ncols 40\nnrows 40\nxllcorner 640400\nyllcorner 5189600\ncellsize 30"
    np.savetxt("alps.asc", hill, "%.1f", header=header, comments="")


@pytest.fixture
def cheap(monkeypatch):
    """Renderers draw small, once a pixel and at low quality, and a window shows one frame."""
    assign = Options.__setattr__

    def assign_cheaply(options, name, value):
        assign(options, name, value)  # So the manual's own value is checked.
        if name == "size" and value[0] > WIDEST:
            assign(options, name, (WIDEST, WIDEST * value[1] // value[0]))
        elif name in ("quality", "supersample"):
            assign(options, name, {"quality": "low", "supersample": 1}[name])

    def glance(subject, size=None):
        shown = subject if isinstance(subject, sv.Viewer) else sv.Viewer(subject)
        assert shown.frame().rgb.any() and shown.error is None
        return shown

    monkeypatch.setattr(Options, "__setattr__", assign_cheaply)
    monkeypatch.setattr(viewer, "view", glance)
    monkeypatch.setattr("skyvale.api.view", glance)


def capped(words):
    """A command's words with its size and its counts cut down."""
    if (words[0] == "bench" or ".mp4" in " ".join(words)) and "--frames" not in words:
        words += ["--frames", ""]
    if words[0] not in ("check", "export", "info") and "--size" not in words:
        words += ["--size", ""]
    if words[0] == "dataset":
        words += [word for pair in FAIR_VALLEY.items() if pair[0] not in words for word in pair]
    for option, cap in CAPS.items():
        if option in words:
            at = words.index(option)
            words[at : at + 2] = [option, cap] if cap else []
    return words


def run_shell(text, monkeypatch):
    """Lines of other programs, such as pip and make, are passed over."""
    for line in text.replace("\\\n", "").splitlines():
        program, *words = shlex.split(line, comments=True) or [""]
        if program == "cd":
            monkeypatch.chdir(words[-1])
        elif program == "mkdir":
            Path(words[-1]).mkdir()
        elif program == "skyvale":
            assert cli.main(capped(words)) == 0, line
            if "-o" in words:
                output = Path(words[words.index("-o") + 1])
                assert any(output.parent.glob(output.stem + "*")), line


def save_block(text, suffix):
    """A block is saved under the name in its first line, if that is a comment with one."""
    named = re.match(rf"(?:#|//) (\S+\{suffix})\b", text)
    path = Path(named[1] if named else "snippet" + suffix)
    path.write_text(text, encoding="utf-8")
    return path


@each_page
@pytest.mark.filterwarnings("error::skyvale.core.errors.SkyvaleWarning")
def test_snippets_run(page, newcomer, cheap, small_valley, small_lands, monkeypatch):
    source, namespace = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(source):
        language, text = block.groups()
        if language == "python":
            placed = "\n" * source.count("\n", 0, block.start(2)) + text
            exec(compile(placed, page, "exec"), namespace)
        elif language == "sh":
            run_shell(text, monkeypatch)
        elif language in ("toml", "glsl"):
            path = save_block(text, ".toml" if language == "toml" else ".gdshader")
            assert sv.load_scene(path).environment.shows_sky
        else:  # A later snippet may read it.
            assert language in ("text", "yaml"), f"nothing runs a block of '{language}'"
            save_block(text, ".txt" if language == "text" else ".yaml")


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def links_of(page):
    """The file and the anchor of each relative link."""
    for target in re.findall(r"\]\(([^)\s]+)\)", prose_of(page)):
        if "://" not in target:
            name, _, anchor = target.partition("#")
            yield (page.parent / name).resolve() if name else page.resolve(), anchor


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_links_resolve(page):
    for path, anchor in links_of(page):
        assert path.exists()
        assert not anchor or anchors_of(path).count(anchor) == 1, f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {path for path, _ in links_of(PAGES[0])}


def test_the_gallery_of_lands_draws_the_pictures_that_its_page_shows(tmp_path, monkeypatch, cheap):
    monkeypatch.setattr(sys, "argv", ["lands.py", str(tmp_path), "dunes-7", "--size", "64x36"])
    monkeypatch.syspath_prepend(TOP / "examples")
    gallery = runpy.run_path(str(TOP / "examples/gallery_of_lands.py"), run_name="__main__")
    shown = {path.stem for path, _ in links_of(TOP / "docs/gallery.md")}
    assert gallery["VIEWS"].keys() <= shown
    with (
        Image.open(tmp_path / "dunes-7.jpg") as drawn,
        Image.open(TOP / "docs/gallery/dunes-7.jpg") as kept,
    ):
        assert abs(np.subtract(drawn, kept.resize(drawn.size), dtype=float)).mean() < 20


def test_the_gallery_draws_its_views_and_sheets(tmp_path, monkeypatch, cheap, small_valley):
    """The goldens check every view. Here, each file must hold the view of its name."""
    views = "lake-at-dawn", "overcast", "moonlight"
    words = [str(tmp_path), *views, "hours", "edges", "--size", "64x36"]
    monkeypatch.setattr(sys, "argv", ["gallery.py", *words])
    gallery = runpy.run_path(str(TOP / "examples/gallery.py"), run_name="__main__")
    drawn = {path.stem: np.asarray(Image.open(path), float) for path in tmp_path.glob("*.jpg")}
    assert drawn.keys() == {*views, *gallery["SHEETS"]}

    small = {name: Image.fromarray(golden(name)).reduce(4) for name in gallery["VIEWS"]}
    for name in views:
        assert min(small, key=lambda other: abs(drawn[name] - small[other]).mean()) == name

    # Six rows of six tiles: each cover from night to noon, and then from afternoon to night.
    tiles = drawn["hours"].reshape(6, 8, 6, 10, 3)[:, :3].mean((1, 3, 4))
    assert (tiles[:3, -1] > 1.5 * tiles[:3, 0]).all()
    assert (tiles[3:, 0] > 1.5 * tiles[3:, -1]).all()
    unsmoothed, *smoothed = np.split(drawn["edges"], 4, axis=1)
    assert abs(unsmoothed - smoothed[1]).mean() > 1
