"""What breaks up a smooth slope: gullies, outcrops, scars, stipples, ripples and brinks."""

import numpy as np
import pytest
from shapes import rays

import skyvale as sv

SIZE = 128, 128
X, Z = np.meshgrid(np.linspace(-256, 256, 129), np.linspace(-256, 256, 129))
LEVEL = sv.Terrain(np.zeros((33, 33)), 512)
SAND = sv.Biome(layers=sv.GroundLayer("sand", color=(0.5, 0.3, 0.2), grain="ripples"))
NOON = sv.DirectionalLight((0, 1, 0))


@pytest.fixture(scope="module")
def renderer(backend):
    outputs = "depth", "normal", "labels"
    return sv.Renderer(SIZE, backend, antialiasing="none", quality="low", outputs=outputs)


def from_above(renderer, terrain, biome, across, height=4000.0, light=NOON, **parts):
    """The frame, its labels by name, and the point that each pixel shows."""
    camera = sv.Camera((0, height, 0), (0, 0, 0), fov=np.degrees(across / height))
    scene = sv.Scene(camera, terrain=terrain, biome=biome, lights=[light], **parts)
    frame = renderer.render(scene)
    points = camera.position + rays(camera, SIZE) * frame.depth[..., None]
    return frame, np.array(frame.label_names)[frame.labels], points


@pytest.mark.parametrize("rise", [(0.5, 0.0), (0.0, -0.5), (0.3, 0.4)])
def test_gullies_run_down_the_slope_and_leave_its_depth(renderer, rise):
    slope = sv.Terrain(rise[0] * X + rise[1] * Z, 512, snow_line=9000)
    cut, _, points = from_above(renderer, slope, sv.Biome(ground=sv.Ground(gullies=2)), 400)
    plain, *_ = from_above(renderer, slope, sv.Biome(), 400)
    ways = (rise[0], np.dot(rise, rise), rise[1]), (rise[1], 0, -rise[0])
    down, aside = ((cut.normal - plain.normal) @ way / np.linalg.norm(way) for way in ways)
    assert aside.std() > 1.3 * down.std() and aside.std() > 0.05
    assert points[..., 1] == pytest.approx(slope.height_at(*points.T[::2]).T, abs=0.02)


def test_outcrops_break_through_a_slope_and_not_a_plain(renderer):
    land = sv.Terrain(0.75 * np.maximum(X, 0), 512, snow_line=9000)
    for outcrops in 0, 2:
        biome = sv.Biome(ground=sv.Ground(outcrops=outcrops))
        _, labels, points = from_above(renderer, land, biome, 440)
        assert "rock" not in labels[points[..., 0] < -10]
        share = (labels[points[..., 0] > 10] == "rock").mean()
        assert 0.02 < share < 0.5 if outcrops else share == 0


def test_blades_keep_off_the_scars_that_the_ground_shows(renderer):
    biome = sv.Biome(ground=sv.Ground(scars=1, mud=(0.5, 0, 0), soil=(0.5, 0, 0)))
    bare, *_ = from_above(renderer, LEVEL, biome, 14, 14)
    _, labels, _ = from_above(renderer, LEVEL, biome, 14, 14, grass=sv.Grass(height=0.1))
    is_scar = bare.linear[..., 0] > 8 * bare.linear[..., 1]
    assert 0.03 < is_scar.mean() < 0.7
    assert (labels[is_scar] == "grass").mean() < 0.2 * (labels[~is_scar] == "grass").mean()


def test_a_stipple_is_dots_in_its_habitat_with_shadows_away_from_the_sun(renderer):
    ramp = sv.Terrain(0.01 * X, 512)
    low = sv.Habitat(elevation=(-9, -8, -1e-4, 0))
    dots = sv.GroundLayer("bushes", low, (0.1, 0.1, 0.1), grain="stipple", label="bush")
    clay = sv.GroundLayer("clay", color=(0.4, 0.4, 0.4), relief=0, mottling=0)
    sun = sv.DirectionalLight((0, 0.6, 0.8))
    frame, labels, points = from_above(renderer, ramp, sv.Biome(layers=[dots, clay]), 30, 160, sun)
    is_bush, light = labels == "bush", frame.linear[..., 1]
    assert 0.03 < is_bush[points[..., 0] < 0].mean() < 0.3
    assert not is_bush[points[..., 0] > 0.1].any()
    is_shade = ~is_bush & (light < 0.5 * np.median(light))
    step = 2 * int(np.sign(points[1, 0, 2] - points[0, 0, 2]))  # Rows towards the sun.
    behind, before = (is_shade & np.roll(is_bush, way, 0) for way in (-step, step))
    assert behind.sum() > 30 and behind.sum() > 3 * before.sum()


@pytest.mark.parametrize(("wind", "axis"), [((1, 0), 1), ((0, 1), 0)])
def test_ripples_show_in_depth_across_the_wind(renderer, wind, axis):
    *_, points = from_above(renderer, LEVEL, SAND, 1.5, 3, wind=sv.Wind(direction=wind))
    heights = points[..., 1]
    assert heights.std() > 0.001 and abs(heights).max() < 0.01 and abs(heights.mean()) < 0.001
    assert np.diff(heights, axis=axis).std() > 2 * np.diff(heights, axis=1 - axis).std()


def test_a_dune_s_brink_is_sharper_than_its_grid(renderer):
    dune = sv.Terrain(np.minimum(0.2 * X, -0.6 * X), 512, sand=np.ones((2, 2)))
    frame, _, points = from_above(renderer, dune, SAND, 32)
    x, rise = points[..., 0].mean(0), -(frame.normal[..., 0] / frame.normal[..., 1]).mean(0)
    assert rise[x < -1] == pytest.approx(0.2, abs=0.1)
    assert rise[x > 1] == pytest.approx(-0.6, abs=0.1)
