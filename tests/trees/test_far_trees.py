"""Trees that are made by tile round the camera, beyond `scene.trees`."""

import numpy as np
import pytest
from shapes import rays

import skyvale as sv
from skyvale.render.scatter import far_trees, nursery
from skyvale.world.ecology import Things, scatter
from skyvale.world.ecology.land import land_bindings
from skyvale.world.ecology.tiles import Tiles
from skyvale.world.grid import land_maker

FIRST_FAR = 1 << 25
SIZE = 96, 96
FAR_OUT = 30_720.0, -20_480.0  # Four tiles meet here.
GROVE = sv.Community("grove", sv.Member("spruce", heights=(18, 22)), density=12)
BIOME = sv.Biome("groves", communities=[GROVE])


def plain(biome=BIOME, inner=2048, **parts):
    """Level ground out to 65 km, with nothing in `scene.trees`."""
    level = np.zeros((9, 9))
    terrain = sv.Terrain(level, inner, surroundings=sv.Terrain(level, 130_000))
    trees = sv.Trees(np.zeros((0, 3)), scatter_beyond=inner)
    sun = sv.DirectionalLight((0.6, 0.8, 0))
    parts = {"wind": sv.Wind(speed=0), "terrain": terrain, "trees": trees} | parts
    return sv.Scene(lights=[sun], biome=biome, **parts)


def renderer_for(backend, size=SIZE):
    return sv.Renderer(size, backend, quality="low", outputs=["labels", "depth", "instances"])


@pytest.fixture(scope="module")
def renderer():
    return renderer_for(None)


def look_down(renderer, scene, place, height=400, time=0.0):
    """The frame, and each pixel's place as x + iz."""
    x, z = place
    scene.camera = sv.Camera((x, height, z), (x, 0, z), fov=30, up=(0, 0, -1))
    frame = renderer.render(scene, time)
    offsets = rays(scene.camera, frame.depth.shape[::-1]) * frame.depth[..., None]
    return frame, x + offsets[..., 0] + 1j * (z + offsets[..., 2])


def places_by_id(frame, places):
    ids = np.unique(frame.instances[frame.instances > 0])
    return {int(each): places[frame.instances == each].mean() for each in ids}


@pytest.fixture(scope="module")
def known():
    return places_by_id(*look_down(renderer_for(None, (160, 160)), plain(), FAR_OUT, 560))


def test_an_id_names_one_tree_for_any_camera_size_history_and_back_end(backend, known, monkeypatch):
    monkeypatch.setattr(far_trees, "_KEPT_ROWS", 0)
    scene, renderer = plain(), renderer_for(backend)
    first, places = look_down(renderer, scene, np.add(FAR_OUT, 20))
    elsewhere = places_by_id(*look_down(renderer, scene, (-50_000, 10_000)))
    again, _ = look_down(renderer, scene, np.add(FAR_OUT, 20))
    seen = places_by_id(first, places)
    assert len(seen) == pytest.approx(12 * 2.14**2, rel=0.25)  # The picture is 214 m across.
    assert max(abs(place - known[each]) for each, place in seen.items()) < 5
    assert len(elsewhere) > 30 and not elsewhere.keys() & known.keys()
    assert min(seen | elsewhere) >= FIRST_FAR
    assert np.array_equal(again.instances, first.instances)
    assert np.array_equal(again.linear, first.linear)
    assert np.array_equal(first.instances > 0, first.labels == first.label_names.index("tree"))


def test_a_roaming_camera_reuses_the_room_for_tiles_and_sees_the_same(monkeypatch):
    monkeypatch.setattr(far_trees, "_KEPT_ROWS", 30)
    monkeypatch.setattr(nursery, "_UPLOADED", 4000)  # Two tiles at a time.
    scene, renderer = plain(), renderer_for(None)
    first, _ = look_down(renderer, scene, FAR_OUT)
    places = [np.add(FAR_OUT, (2048 * step, 0)) for step in (1, 2, 3, 4, 5, 6)]
    for place in places:
        look_down(renderer, scene, place)
    monkeypatch.setattr(nursery, "Planted", lambda *_: pytest.fail("more room was taken"))
    for place in places:
        assert look_down(renderer, scene, np.add(place, (0, 4096)))[0].instances.any()
    again, _ = look_down(renderer, scene, FAR_OUT)
    assert np.array_equal(again.instances, first.instances)
    assert np.array_equal(again.linear, first.linear)


def own_things(scene, tiles):
    made = Tiles(land_maker(None, None), scene, scene.trees.scatter_beyond).scattered(tiles)
    return Things.joined([things.where(np.arange(len(things.seeds)) < own) for things, own in made])


def test_tiles_hold_the_things_that_one_list_would_and_none_of_the_middle():
    biome = BIOME.replace(communities=[GROVE.replace(companions=2, companion_spread=0.3)])
    gpu, wide = land_maker(None, None), sv.Terrain(np.zeros((9, 9)), 5000)
    whole = scatter(gpu, land_bindings(gpu, wide, 0, None, None), wide, biome)
    away = np.abs(whole.positions).max(axis=1)
    expected = whole.where((away >= 1024) & (away < 2048))
    found = own_things(plain(biome), [x for x in np.ndindex(4, 4) if {0, 3} & set(x)] - np.ones(2))
    assert len(found.seeds) == pytest.approx(3 * 12 * 12 * 10.24**2, rel=0.05)
    for ours, theirs in zip(found, expected, strict=True):
        assert np.array_equal(np.sort(ours, axis=0), np.sort(theirs, axis=0))


@pytest.mark.parametrize("kind", ["lake", "sea", "water"])
def test_none_stands_in_water(kind):
    scene = plain()
    rings = scene.terrain.surroundings
    rings.heights = np.tile(np.linspace(-650, 650, 9), (9, 1)) - 100  # It passes 0 at x = 10 km.
    if kind == "water":
        rings.water = np.zeros((2, 2))
    else:
        setattr(scene, kind, sv.Sea(0) if kind == "sea" else sv.Lake(0, (10_000, 0), 5000))
    x, y, _ = own_things(scene, [(10, 0)]).positions.T  # From 9,216 to 10,240 m.
    assert x.min() == pytest.approx(10_015, abs=10) and y == pytest.approx(x / 100 - 100, abs=0.01)


def test_they_cast_shadows_and_sway(renderer):
    scene = plain()
    morning, _ = look_down(renderer, scene, FAR_OUT, 150)
    scene.lights[0].direction = -0.6, 0.8, 0
    evening, _ = look_down(renderer, scene, FAR_OUT, 150)
    is_shaded = morning.linear[..., 1] < 0.5 * evening.linear[..., 1]
    assert np.mean(is_shaded & (morning.instances == 0)) > 0.02
    windy = plain(wind=sv.Wind(speed=25))
    early, late = (look_down(renderer, windy, FAR_OUT, 150, time)[0] for time in (0, 1.5))
    assert np.mean(early.instances != late.instances) > 0.001


def test_none_stands_on_a_path_and_a_path_changes_no_id(renderer, known):
    x, z = FAR_OUT
    scene = plain()
    scene.terrain.paths = sv.Footpath([(x, z - 200), (x, z + 200)], 20)
    seen = places_by_id(*look_down(renderer, scene, FAR_OUT))
    assert min(abs(place.real - x) for place in seen.values()) > 8
    assert min(abs(place.real - x) for place in known.values()) < 5
    assert max(abs(place - known[each]) for each, place in seen.items()) < 5


def test_a_tile_is_there_before_any_of_it_can_be_seen(renderer, monkeypatch):
    """Each picture is that of a renderer that has all the tiles round the camera."""
    x, z = FAR_OUT
    cameras = [
        sv.Camera((x + step, 300, z), (x + 3000, 0, z + turn), fov=6)
        for step, turn in ((63, 0), (-63, 1400), (500, -2200))
    ]
    scene = plain()
    frames = [renderer.render(scene.replace(camera=each)) for each in cameras]
    sight_of = far_trees._sight_of
    monkeypatch.setattr(far_trees, "_REACH_M", 5500)
    monkeypatch.setattr(far_trees, "_sight_of", lambda *a: sight_of(*a)._replace(angles=None))
    scene = plain()
    for camera, frame in zip(cameras, frames, strict=True):
        assert frame.instances.any()
        assert np.array_equal(frame.depth, renderer.render(scene.replace(camera=camera)).depth)


def test_a_view_that_cannot_show_them_makes_none(renderer, monkeypatch):
    monkeypatch.setattr(Tiles, "_batch", lambda *_: pytest.fail("a tile was made"))
    frame, _ = look_down(renderer, plain(inner=8192), (0, 0), 100)
    assert not frame.instances.any()
    walled = plain(inner=8192, camera=sv.Camera((0, 2, 0), (100, 20, 0), fov=10))
    walled.terrain.heights = np.tile([0, 0, 0, 0, 0, 0, 900, 0, 0], (9, 1))
    assert not renderer.render(walled).instances.any()


def test_a_scene_file_keeps_them_or_turns_them_off(renderer, tmp_path):
    scene = plain()
    frame, _ = look_down(renderer, scene, FAR_OUT)
    sv.save_scene(scene, path := tmp_path / "a.toml")
    assert np.array_equal(renderer.render(sv.load_scene(path)).instances, frame.instances)
    path.write_text(path.read_text().replace("scatter_beyond = 2048.0", "scatter_beyond = false"))
    assert frame.instances.any() and not renderer.render(sv.load_scene(path)).instances.any()
