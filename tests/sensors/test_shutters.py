"""Motion blur, the rolling shutter, noise and vignetting."""

import numpy as np
import pytest
from shapes import RAW, glow, moved, quad, wall

import skyvale as sv

SIZE = 96, 48
PIXELS_A_METRE = 6.0  # At a depth of 4 m, through 90°.
COLUMNS = np.arange(SIZE[0]) + 0.5


@pytest.fixture(scope="module")
def renderer():
    return sv.Renderer(SIZE, outputs=("depth", "instances", "flow"), quality="low", **RAW)


def bar_scene(shutter):
    """An upright bar, 6 pixels wide, in the middle of a dark wall."""
    bar = quad((-0.5, -9, -4), (1, 0, 0), (0, 18, 0), glow(1.0))
    return sv.Scene(sv.Camera(fov=90, shutter=shutter), meshes=[bar, wall(40, 8, glow(0.0))])


def passing(renderer, scene, mover, speed):
    """The frame in which the bar goes right at `speed` m/s, or the camera goes left."""
    if mover == "path":
        keys = [sv.CameraKey(t, (-speed * t, 0, 0), (-speed * t, 0, -1)) for t in (-1, 1)]
        return renderer.render(scene.replace(camera_path=sv.CameraPath(keys, ease=False)))

    def update(scene, time):
        if mover == "mesh":
            scene.meshes[0].transform = moved(speed * time, 0, 0)
        else:
            scene.camera.position, scene.camera.target = (
                (-speed * time, 0, 0),
                (-speed * time, 0, -1),
            )

    return next(renderer.frames_at(scene, [0.0], update, 0.1))


@pytest.mark.parametrize("instants", [1, 3])
@pytest.mark.parametrize("mover", ["mesh", "camera", "path"])
def test_a_streak_is_the_speed_times_the_exposure(renderer, mover, instants):
    renderer.options.outputs += ("linear",)
    frame = passing(renderer, bar_scene(sv.Shutter(0.1, instants=instants)), mover, 30.0)
    streak = 30 * 0.1 * PIXELS_A_METRE
    exact = np.clip((streak + 6) / 2 - abs(COLUMNS - 48), 0, 6) / streak
    assert abs(frame.linear[..., 0].mean(axis=0) - exact).max() < 0.05
    assert frame.linear[..., 0].sum(axis=1).mean() == pytest.approx(6, rel=0.06)

    sharp = passing(renderer, bar_scene(sv.Shutter(0.0)), mover, 30.0)
    assert np.array_equal(frame.instances, sharp.instances)
    assert np.allclose(frame.depth, sharp.depth, 1e-5) and np.allclose(
        frame.flow, sharp.flow, 0, 1e-3
    )


@pytest.mark.parametrize("instants", [1, 5])
@pytest.mark.parametrize("mover", ["mesh", "path"])
def test_a_rolling_shutter_slants_the_picture_and_its_ground_truth(renderer, mover, instants):
    renderer.options.outputs += ("linear",)
    frame = passing(renderer, bar_scene(sv.Shutter(0.0, 0.1, instants)), mover, 30.0)
    exact = 48 + 30 * PIXELS_A_METRE * 0.1 * ((np.arange(48) + 0.5) / 48 - 0.5)
    for weights in frame.linear[..., 0], frame.instances == 1:
        error = abs(weights @ COLUMNS / weights.sum(axis=1) - exact)
        # A face is rasterised and then picked. Two such roundings are a third of a pixel off.
        assert error.mean() < 0.35 and error.max() < 1
    assert np.allclose(frame.depth, np.where(frame.instances == 1, 4, 8), 0.01)


def test_a_turning_mesh_keeps_its_size(renderer):
    renderer.options.outputs += ("linear",)
    hand = quad((2, -0.3, 0), (1, 0, 0), (0, 0.6, 0), glow(1.0))
    scene = sv.Scene(sv.Camera(fov=90, shutter=sv.Shutter(0.1, instants=15)), meshes=[hand])

    def turn(_, time):
        cosine, sine = np.cos(20 * time), np.sin(20 * time)
        hand.transform = [[cosine, -sine, 0, 0], [sine, cosine, 0, 0], [0, 0, 1, -4], [0, 0, 0, 1]]

    rows, columns = np.nonzero(
        next(renderer.frames_at(scene, [0], turn, 0.1)).linear[..., 0] > 0.03
    )
    places = (columns - 47.5 + 1j * (rows - 23.5)) / PIXELS_A_METRE
    assert abs(places).min() > 1.8 and abs(places).max() < 3.2 and np.ptp(np.angle(places)) > 1.9


def test_what_stands_still_is_not_blurred(renderer):
    still, exposed = (renderer.render(bar_scene(x)) for x in (None, sv.Shutter(0.1, 0.03, 3)))
    assert abs(still.linear - exposed.linear).max() < 1e-3


def test_the_wind_blurs_a_tree():
    scene = sv.Scene(sv.Camera((0, 8, 9), (0, 8, 0), fov=12), wind=sv.Wind(speed=18.0))
    scene.trees = sv.Trees([(0, 0, 0)], species="birch", heights=[9.0])
    renderer = sv.Renderer((64, 64), transparent=True, quality="low", **RAW)
    mean = np.mean([renderer.render(scene, t).linear[..., 3] for t in np.linspace(1.9, 2.1, 9)], 0)
    sharp = renderer.render(scene, 2.0).linear[..., 3]
    scene.camera.shutter = sv.Shutter(0.2, instants=3)
    blurred = renderer.render(scene, 2.0).linear[..., 3]
    assert abs(blurred - mean).mean() < 0.6 * abs(sharp - mean).mean()


def grey(sensor, light=0.25):
    environment = sv.Environment(debanding=False)
    return sv.Scene(sv.Camera(sensor=sensor), environment, meshes=[wall(40, 8, glow(light))])


@pytest.mark.parametrize("light", [0.1, 0.4])
def test_noise_has_the_variance_of_a_sensors(renderer, light):
    picture = renderer.render(grey(sv.Sensor(noise=0.05, read_noise=0.01), light)).rgb
    values = ((picture / 255 + 0.055) / 1.055) ** 2.4
    assert values.mean() == pytest.approx(light, rel=0.01)
    assert values.std() == pytest.approx(np.sqrt(0.05**2 * light + 0.01**2), rel=0.04)


def test_noise_follows_from_the_seed_and_the_time(renderer):
    first, again, later, other = (
        renderer.render(grey(sv.Sensor(noise=0.05, seed=seed)), time).rgb.ravel()
        for seed, time in ((1, 0), (1, 0), (1, 0.1), (2, 0))
    )
    assert np.array_equal(first, again)
    assert abs(np.corrcoef([first, later, other]) - np.eye(3)).max() < 0.05


def test_vignetting_takes_its_share_from_the_corners(renderer):
    light = renderer.render(grey(sv.Sensor(vignetting=0.6), 1.0)).linear[..., 0]
    assert light[24, 48] == pytest.approx(1, abs=0.002)
    assert light[::47, ::95] == pytest.approx(0.4, abs=0.01)
