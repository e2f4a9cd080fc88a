"""Frames that repeat an earlier frame's commands. conftest.py audits each repetition."""

import dataclasses
import gc
import weakref

import numpy as np
import pytest

import skyvale as sv
from skyvale.core.settings import Settings
from skyvale.gpu.native import QueueCalls

SIZE = (96, 54)
OUTPUTS = ("flow", "labels")
pytestmark = pytest.mark.usefixtures("small_valley")


def full_scene():
    scene = sv.valley()
    scene.camera.lens = sv.Lens(focus_distance=3.0)
    corners = np.add(scene.camera.position, [(-1, -1, -4), (1, -1, -4), (0, 1, -4)])
    scene.meshes = [sv.Mesh(corners, [(0, 1, 2)])]
    environment = scene.environment
    environment.fog, environment.glow = sv.Fog(density=1e-4), sv.Glow()
    environment.adjustments = sv.Adjustments()
    return scene


def walk(scene, time):
    scene.camera.position = np.add(scene.camera.position, (0.05, 0.01, 0.02))
    scene.camera.lens.focus_distance += 0.1
    scene.lights[0].direction = np.add(scene.lights[0].direction, (0.01, 0.0, 0.0))
    scene.wind.speed += 0.1
    scene.environment.exposure += 0.01


def test_a_moving_scene_repeats_its_commands_and_gives_the_same_frames(backend):
    scene, renderer = full_scene(), sv.Renderer(SIZE, backend, quality="low", outputs=OUTPUTS)
    for _ in renderer.frames(scene, 3, update=walk):
        pass
    tapes = dict(renderer._keeper.pipeline.commands._tapes)
    walk(scene, 0.0)
    repeated = renderer.render(scene, 1.0)
    assert tapes and renderer._keeper.pipeline.commands._tapes == tapes

    fresh = sv.Renderer(SIZE, backend, quality="low", outputs=OUTPUTS).render(scene, 1.0)
    for name in ("rgb", "linear", *OUTPUTS):
        assert np.array_equal(getattr(repeated, name), getattr(fresh, name))
    assert set(fresh.passes) >= set(repeated.passes) >= {"trees raster", "dof", "fxaa"}


def edits(settings):
    """Another value for each number, vector, flag and optional part in a tree of settings."""
    for field in dataclasses.fields(settings):
        value = getattr(settings, field.name, None)
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, Settings) and not isinstance(
                part, sv.Terrain | sv.Biome | sv.Water
            ):
                yield from edits(part)
        if isinstance(value, Settings) and field.default is None:
            yield settings, field.name, None
        elif isinstance(value, bool):
            yield settings, field.name, not value
        elif isinstance(value, float):
            yield settings, field.name, 0.9 * value or 0.1
        elif isinstance(value, tuple) and value and isinstance(value[0], float):
            yield settings, field.name, tuple(0.9 * each or 0.1 for each in value)


@pytest.mark.parametrize("antialiasing", ["fxaa", "msaa4"])
def test_no_edit_is_missed_by_repeated_commands(antialiasing, monkeypatch):
    scene = full_scene()
    renderer = sv.Renderer(SIZE, quality="low", antialiasing=antialiasing, outputs=OUTPUTS)
    renderer.render(scene)
    monkeypatch.setattr(QueueCalls, "submit", lambda *_: 0)  # The audit needs no pixels.
    changes = [*edits(scene), *edits(renderer.options)]
    others = {"layers": (), "undergrowth": (), "meadow": sv.Meadow(), "seed": 1}
    changes += [(scene, "biome", scene.biome.replace(**{k: v})) for k, v in others.items()]
    assert len(changes) > 80
    for settings, name, value in changes:
        earlier = getattr(settings, name)
        for each in (value, earlier):
            setattr(settings, name, each)
            for _ in range(3):  # The first may allocate, and the last repeats.
                renderer.submit(scene)


def test_the_audit_finds_a_drawing_that_reads_a_global(monkeypatch):
    scene, renderer = sv.Scene(), sv.Renderer(SIZE)
    gc.collect()  # Freeing what earlier tests left would drop the tape.
    for _ in range(2):
        renderer.render(scene)
    monkeypatch.setattr("skyvale.render.post.stage._DITHER_STEPS", 0.5)
    with pytest.raises(AssertionError):
        renderer.render(scene)


@pytest.mark.parametrize("part", ["lake", "trees"])
def test_an_edit_to_the_terrains_surroundings_reaches(part):
    outer = sv.Terrain(np.ones((2, 2)), size=200.0, canopy=np.ones((2, 2)))
    scene = sv.Scene(
        terrain=sv.Terrain(-np.ones((2, 2)), size=8.0, surroundings=outer),
        camera=sv.Camera(position=(0.0, 2.0, -20.0), target=(0.0, 0.0, -25.0)),
        lights=[sv.DirectionalLight()],
    )
    if part == "lake":
        scene.lake = sv.Lake(level=0.0, centre=(0.0, 0.0), radius=90.0)
    else:
        scene.trees = sv.Trees([(0.0, 0.0, -40.0)], undergrowth=1.0)
    renderer = sv.Renderer(SIZE, quality="low")
    renderer.render(scene)
    outer.heights = -outer.heights
    fresh = sv.Renderer(SIZE, quality="low").render(scene)
    assert np.array_equal(renderer.render(scene).rgb, fresh.rgb)


def test_kept_commands_do_not_hold_the_targets_of_an_earlier_size():
    scene, renderer = sv.Scene(), sv.Renderer(SIZE, antialiasing="none", sharpen=0.0)
    for _ in range(3):  # Freeing what earlier tests left may cut a taping short.
        renderer.render(scene)
    (tape,) = renderer._keeper.pipeline.commands._tapes.values()
    target = weakref.ref(tape.result.linear)
    del tape
    renderer.resize((8, 8))
    renderer.render(scene)
    assert target() is None
