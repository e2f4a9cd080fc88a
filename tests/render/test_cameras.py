"""Several cameras of one world, in one frame."""

from collections import Counter

import numpy as np
import pytest
from cameras import world_of

import skyvale as sv
from skyvale.render.frame.eye import Shot
from skyvale.render.frame.options import Options
from skyvale.render.pipeline import Pipeline
from skyvale.render.sky import SkyRenderer

SIZE, TIME = (96, 54), 1.5
AOVS = ("depth", "labels", "instances", "flow")


def in_the_forest(scene):
    """It has undergrowth of its own, a lens, and no lake in view."""
    trees = scene.trees
    tall = trees.positions[trees.heights > 20]
    x, _, z = tall[np.argsort(np.hypot(tall[:, 0], tall[:, 2]))[500]].astype(float) + 1.5
    y = scene.ground_at(x, z) + 1.7
    return sv.Camera((x, y, z), (x + 2, y - 2, z + 3), lens=sv.Lens(focus_distance=1.0))


def draw(pipeline, options, scene, shots):
    commands = pipeline.commands
    with commands.gpu.working():
        pending = pipeline.record(world_of(commands, options, scene, TIME), shots, ["linear"])
        commands.submit()
    return [{name: array.get() for name, array in each.arrays.items()} for each in pending]


def count_preparing(monkeypatch, pipeline):
    counts = Counter()
    for kind in (*map(type, pipeline._features), SkyRenderer):

        def counted(self, *given, prepare=kind.prepare):
            counts[self] += 1
            return prepare(self, *given)

        monkeypatch.setattr(kind, "prepare", counted)
    return counts


def test_each_camera_gets_the_pixels_of_its_own_frame(backend, small_valley, gpu, monkeypatch):
    scene = sv.valley()
    shader = sv.Shader("shader_type sky; void sky() { COLOR = 0.6 + 0.3 * sin(EYEDIR + TIME); }")
    scene.environment.sky = sv.Sky(sv.ShaderMaterial(shader))
    raised = scene.camera.replace(position=np.add(scene.camera.position, (3, 9, 0)), fov=90)
    sizes = SIZE, (64, 64), SIZE
    cameras = scene.camera, in_the_forest(scene), raised
    shots = [Shot(camera, size, camera) for camera, size in zip(cameras, sizes, strict=True)]
    alone = []
    for camera, size, *_ in shots:
        renderer = sv.Renderer(size, backend, quality="low", outputs=AOVS)
        alone.append(renderer.render(scene.replace(camera=camera), TIME))
    assert ["water" in frame.passes for frame in alone] == [True, False, True]

    pipeline, options = Pipeline(gpu), Options(quality="low", outputs=AOVS)
    counts = count_preparing(monkeypatch, pipeline)
    for frames in (1, 2, 3):  # The first allocates, and the last repeats commands.
        tapes = dict(pipeline.commands._tapes)
        for arrays, frame in zip(draw(pipeline, options, scene, shots), alone, strict=True):
            assert np.array_equal(arrays["picture"], frame.rgb)
            assert all(np.array_equal(arrays[name], getattr(frame, name)) for name in AOVS)
        assert [*counts.values()] == [frames] * (len(pipeline._features) + 1)
    assert len(tapes) >= len(shots) and pipeline.commands._tapes == tapes


@pytest.mark.parametrize("backend", ["vulkan"], indirect=True)
def test_a_sky_that_reads_its_position_is_seen_from_the_worlds_viewpoint(gpu):
    scene, options = sv.valley(), Options(SIZE, quality="low")
    turned = scene.camera.replace(target=np.add(scene.camera.position, (1, 0.2, 0)))
    shots = [Shot(camera, SIZE, camera) for camera in (in_the_forest(scene), turned)]
    elsewhere, here = draw(Pipeline(gpu), options, scene, shots)

    frame = sv.Renderer(SIZE, "vulkan", quality="low").render(scene.replace(camera=turned), TIME)
    assert np.array_equal(here["picture"], frame.rgb)
    (alone,) = draw(Pipeline(gpu), options, scene, shots[:1])
    assert np.array_equal(elsewhere["picture"], alone["picture"])
