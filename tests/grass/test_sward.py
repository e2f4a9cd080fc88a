import numpy as np
import pytest
from grass.meadows import (
    FOCAL_1080P,
    below_horizon,
    block_means,
    from_above,
    meadow,
    positions,
)
from shapes import RAW

import skyvale as sv
from skyvale.gpu.wgsl import constants_of
from skyvale.render.grass import GrassFeature, _Lists


def drawn(scene, size, backend=None, **options):
    return sv.Renderer(size, backend, outputs=("depth",), **RAW | options).render(scene)


@pytest.mark.parametrize("wrong", [{"density": 0}, {"height": 3}, {"dryness": -1}, {"seed": 0.5}])
def test_settings_out_of_range_are_refused_by_name(wrong):
    with pytest.raises(sv.SkyvaleError, match=f"Grass.{next(iter(wrong))} must be"):
        sv.Grass(**wrong)


def blades_in_a_square_metre(backend, **settings):
    renderer = sv.Renderer((600, 600), backend, **RAW)
    renderer.render(meadow(from_above(1.7, 1.0), height=0.1, flowers=0, seed_heads=0, **settings))
    commands, targets = renderer._keeper.pipeline.commands, renderer._keeper.pipeline._targets
    buffer = targets.scratch("camera", ((600, 600),) * 2).buffer("solid ids", 8 * 600 * 600)
    ids = commands.read(buffer, (600 * 600, 2), "u4")
    commands.submit()
    instances = np.unique(ids.get()[:, 0])
    soil = constants_of("render/grass/plants.wgsl", "TISSUE_")["soil"]
    return np.count_nonzero((instances >> 24) & 31 != soil)


def test_density_counts_the_blades_at_the_cameras_feet(backend):
    assert blades_in_a_square_metre(backend, density=300) == pytest.approx(300, rel=0.2)
    assert blades_in_a_square_metre(backend) > 1800


@pytest.mark.parametrize("quality", ["low", "medium"])
@pytest.mark.parametrize("pitch", [-8, -20])
def test_little_ground_shows_from_eye_height(quality, pitch):
    camera = sv.Camera((0, 1.7, 0), (0, 1.7 + np.tan(np.radians(pitch)), -1), fov=12)
    frame = drawn(meadow(camera), (240, 120), quality=quality)
    assert (positions(camera, frame.depth)[..., 1] < 0).mean() < 0.05


def test_the_same_seed_gives_the_same_bytes_and_another_does_not(backend):
    camera = below_horizon(1.0, 90, 200)
    first, again, other = (drawn(meadow(camera, seed=k), (160, 90), backend).rgb for k in (3, 3, 4))
    assert np.array_equal(first, again)
    assert abs(first.astype(int) - other).mean() > 8


@pytest.mark.parametrize("backend", ["gl"], indirect=True)
def test_back_ends_agree(backend):
    scene = meadow(below_horizon(0.8, 90, 200), wind=6.0)
    ours, usual = (drawn(scene, (160, 90), name).rgb for name in (backend, None))
    assert abs(ours.astype(int) - usual).mean() < 0.1


def test_sharing_plants_among_threads_changes_no_pixel(backend, tune):
    scene = meadow(below_horizon(0.6, 90, 900), flowers=1)
    frames = []
    for pixels, threads in ((1e6, 1), (16.0, 12)):
        tune(grass_pixels_a_thread=pixels, grass_threads_a_plant=threads)
        frames.append(drawn(scene, (320, 90), backend).rgb.astype(int))
    assert abs(frames[0] - frames[1]).mean() < 0.01


def test_plants_stay_put_as_the_camera_enters_another_tile_of_every_grid(backend):
    cameras = (below_horizon(1.7, 90, 300, x=x) for x in (-1e-5, 1e-5))
    left, right = (drawn(meadow(camera), (160, 90), backend).depth for camera in cameras)
    assert (abs(left / right - 1) > 0.002).mean() < 0.01


def test_no_plant_is_culled_that_would_lean_into_the_picture():
    scene = meadow(below_horizon(0.5, 90, 150), wind=12.0)
    narrow, wide = (drawn(scene, (width, 90)).depth for width in (40, 160))
    assert (abs(narrow / wide[:, 60:100] - 1) > 0.002).mean() < 0.005


@pytest.mark.parametrize("sun", [(8, 0), (8, 90), (8, 180), (60, 90)])
def test_blades_end_in_the_grounds_own_shade(sun):
    scene = meadow(below_horizon(2.5, 48, 700), sun=sun, flowers=0)
    scene.terrain = sv.Terrain(np.zeros((33, 33)), size=(4000, 4000))
    grown = drawn(scene, (640, 48))
    scene.grass = None
    bare = drawn(scene, (640, 48))
    assert (grown.depth < 0.99 * bare.depth)[bare.depth < 60].mean() > 0.8
    for near, far in ((40, 60), (60, 100), (100, 250)):
        band = (bare.depth > near) & (bare.depth < far)
        ours, ground = (frame.linear[band][:, :3].mean(axis=0) for frame in (grown, bare))
        assert ours.sum() == pytest.approx(ground.sum(), rel=0.05)
        assert ours[0] / ours[1] == pytest.approx(ground[0] / ground[1], rel=0.06)


def test_distant_blades_change_no_more_in_a_slow_pan_than_supersampled_ones():
    def change(**options):
        renderer = sv.Renderer((64, 64), **options)
        cameras = (below_horizon(1.7, 64, FOCAL_1080P, yaw=k / 4 / FOCAL_1080P) for k in range(3))
        frames = [renderer.render(meadow(camera)).rgb[16:].astype(int) for camera in cameras]
        return abs(np.diff(frames, axis=0)).mean()

    assert change() < change(supersample=16, antialiasing="none")


def test_colour_is_a_meadows_and_its_variety_survives_averaging():
    color = drawn(meadow(from_above(30, 20), flowers=0), (256, 256)).linear[..., :3].astype(float)
    red, green, blue = color.mean(axis=(0, 1))
    assert 0.55 < red / green < 0.9
    assert blue / green < 0.4
    blocks = block_means(color[..., 1], 16)
    assert blocks.std() / blocks.mean() > 0.08


def test_settings_bring_flowers_seed_heads_and_straw():
    camera = below_horizon(1.2, 90, 250)
    plain = {"flowers": 0, "seed_heads": 0, "dryness": 0}
    green, flowering, seeding, dry = (
        drawn(meadow(camera, **plain | change), (160, 90))
        for change in ({}, {"flowers": 1}, {"seed_heads": 1}, {"dryness": 1})
    )

    def bright(frame):
        return (frame.linear[..., 0] > 0.35).mean()

    def top(frame):
        return np.percentile(positions(camera, frame.depth)[45:, :, 1], 95)

    assert bright(flowering) > 0.005 > 5 * bright(green)
    assert top(seeding) > 1.1 * top(green)
    assert dry.linear[..., 0].mean() > dry.linear[..., 1].mean()


def test_grass_stands_on_the_terrain_but_not_in_its_lake_or_under_its_crowns(backend):
    side = np.linspace(-16, 16, 33)
    terrain = sv.Terrain(
        np.tile(0.25 * side, (33, 1)),
        size=(32, 32),
        canopy=np.repeat(np.where(side > 0, 255, 0)[:, None], 33, axis=1).astype(np.uint8),
    )
    scene = meadow(from_above(14, 16))
    scene.terrain, scene.lake = terrain, sv.Lake(level=-0.5)
    x, y, z = np.moveaxis(positions(scene.camera, drawn(scene, (256, 256), backend).depth), -1, 0)
    standing = y - np.maximum(terrain.height_at(x, z), -0.5)
    assert (standing[(x > 3) & (z < -2)] > 0.03).mean() > 0.3
    assert standing.max() < 1.3
    assert standing[(x < -3) | (z > 3)].max() < 0.03


@pytest.mark.parametrize(
    ("camera", "settings"),
    [
        (sv.Camera((0, 0.3, 0), (0, 0.3, -1), fov=40), {"density": 10_000, "flowers": 1}),
        (sv.Camera((0, 1.0, 0), (0, 1.0, -1), fov=150), {"height": 2, "seed_heads": 1}),
        (sv.Camera((0, 0.5, 0), (0, 0.4, -1), fov=2), {"flowers": 1}),
        (sv.Camera((0, 0.02, 0), (0, 1, 0), near=0.001), {}),
        (sv.Camera((0, 1.2, 0), (0, 1.0, -1), fov=35), {"flowers": 1, "seed_heads": 1}),
        (sv.Camera((0, 0.5, 0), (0, 0.5, -1), fov=1), {"height": 2, "density": 10_000}),
    ],
)
def test_the_list_of_strokes_holds_the_thickest_views(camera, settings):
    renderer = sv.Renderer((160, 90), quality="high", **RAW)
    assert np.isfinite(renderer.render(meadow(camera, **settings)).linear).all()
    commands, features = renderer._keeper.pipeline.commands, renderer._keeper.pipeline._features
    lists = _Lists.kept_in(next(x for x in features if isinstance(x, GrassFeature))._memory)
    work = commands.read(lists.stroke_work, (4,), "u4")
    commands.submit()
    assert 0 < work.get()[3] < lists.strokes().size / 40
