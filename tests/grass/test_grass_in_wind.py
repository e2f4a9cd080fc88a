import numpy as np
import pytest
from grass.meadows import (
    below_horizon,
    block_means,
    correlation,
    from_above,
    meadow,
    positions,
)
from shapes import RAW

import skyvale as sv
from skyvale.gpu import Buffer

MEASURE_BLADES = """
var<storage, read_write> found: array<vec2f>;

@compute @workgroup_size(64)
fn measure(@builtin(global_invocation_id) id: vec3u) {
    var plant: Plant;
    plant.place.bits = hash(id.x % 64u);
    plant.grown = 1.0;
    plant.sward.gust = 0.5 * f32(id.x / 64u);
    let wind = Wind(vec2f(1.0, 0.0), 6.0, 74.0, 0.0, 3.0, vec2f());
    let curve = plant_curve(plant, wind, 0.4, 0.1 + f32(id.x % 64u) / 40.0, 0.5);
    var metres = 0.0;
    for (var t = 0.0; t < 1.0; t += 1.0 / 64.0) {
        metres += distance(curve_point(curve, t), curve_point(curve, t + 1.0 / 64.0));
    }
    found[id.x] = vec2f(metres, curve_point(curve, 1.0).x);
}
"""


def test_blades_bend_downwind_and_keep_their_length(gpu, commands):
    found = Buffer(gpu, 8 * 5 * 64)
    kernel = gpu.kernel("render/grass/plants.wgsl", "measure", MEASURE_BLADES)
    commands.dispatch(kernel, 5 * 64, found=found)
    result = commands.read(found, (5, 64, 2), "f4")
    commands.submit()
    lengths, tips = np.moveaxis(result.get(), -1, 0)
    assert lengths == pytest.approx(0.4, rel=0.02)
    assert (np.diff(tips.mean(axis=1)) > 0.01).all()


def test_nothing_moves_in_a_calm(backend):
    renderer = sv.Renderer((160, 90), backend, outputs=("flow",), **RAW)
    scene = meadow(below_horizon(1.0, 90, 200))
    early, late = (renderer.render(scene, time) for time in (1.0, 2.5))
    assert np.array_equal(early.rgb, late.rgb)
    assert abs(late.flow).max() < 1e-3


def watch(camera, wind, times, backend):
    """A frame at each time, and the gust under each of its pixels."""
    renderer = sv.Renderer((320, 160), backend, outputs=("depth",), **RAW)
    scene = meadow(camera, flowers=0, seed_heads=0)
    scene.wind = wind
    ground = positions(camera, np.full((160, 320), camera.position[1]))[..., ::2].reshape(-1, 2)
    gusts = [renderer.sample_wind(scene, ground, time).reshape(160, 320) for time in times]
    return [renderer.render(scene, time) for time in times], gusts


@pytest.mark.parametrize("start", [2.0, 86_400.3])
def test_each_place_lies_lowest_when_the_gust_is_over_it(backend, start):
    wind = sv.Wind(speed=20, direction=(0.8, 0.6), wavelength=6, front_speed=6)
    frames, gusts = watch(from_above(5, 5), wind, start + np.arange(6) / 6, backend)
    heights = [np.maximum(5 - frame.depth, 0) for frame in frames]
    heights = np.array([block_means(each, 40) / block_means(each > 0, 40) for each in heights])
    sunk = 1 - heights / heights.mean(axis=0)
    gusts = np.array([block_means(each, 40) for each in gusts])
    assert correlation(sunk, gusts) > 0.5
    assert correlation(sunk, np.roll(gusts, 4, axis=2)) < 0.2


def test_gusts_cross_the_far_meadow_as_pale_bands(backend):
    (windy,), (gust,) = watch(from_above(300, 160), sv.Wind(), [5.0], backend)
    (calm,), _ = watch(from_above(300, 160), sv.Wind(speed=0), [5.0], backend)
    paler = windy.linear[..., 1] / calm.linear[..., 1]
    assert correlation(block_means(paler, 8), block_means(gust, 8)) > 0.85
    assert paler[gust > 0.8].mean() > 1.3 * paler[gust < 0.2].mean()


def test_flow_leads_to_where_each_plant_was(backend):
    renderer = sv.Renderer((240, 120), backend, outputs=("depth", "flow"), **RAW)
    scene = meadow(below_horizon(0.6, 120, 500), wind=8.0)
    before = renderer.render(scene, 1.0)
    now = renderer.render(scene, 1.03, previous=sv.Moment(scene.camera, 1.0))
    y, x = np.nonzero(np.linalg.norm(now.flow, axis=-1) > 2)
    was_x, was_y = np.round(np.stack([x, y]) - now.flow[y, x].T).astype(int)
    then = before.depth[was_y.clip(0, 119), was_x.clip(0, 239)]
    followed, unmoved = (
        (abs(d - now.depth[y, x]) < 0.02).mean() for d in (then, before.depth[y, x])
    )
    assert len(x) > 1000
    assert followed > 0.5
    assert followed > 2 * unmoved
