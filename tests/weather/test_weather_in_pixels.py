"""Small scenes under a white sky, whose answers come from definitions and from geometry."""

import math

import numpy as np
import pytest
from shapes import RAW, floor, glow, matte, quad, wall

import skyvale as sv

SIZE = 96, 96
BLACK = glow(0.0)
TRUTH = "depth", "labels", "instances", "flow"


@pytest.fixture(scope="module")
def renderer():
    with sv.Renderer(SIZE, quality="low", **RAW) as renderer:
        yield renderer


def under_white(weather, *meshes, wind=0.0, fov=50.0, **air):
    return sv.Scene(
        sv.Camera(fov=fov),
        sv.Environment(background="color", background_color=(1, 1, 1), **air),
        [sv.DirectionalLight((1, 1, 1), energy=0.5)],
        sv.Wind(abs(wind), (math.copysign(1, wind), 0)),
        list(meshes),
        weather=weather,
    )


def light(renderer, scene, time=0.0):
    return renderer.render(scene, time).linear[..., 1].astype(float)


def falling(renderer, scene, time=0.0):
    """What drops or flakes add in front of a black wall, where the air is clear."""
    scene.weather.visibility, scene.weather.wetness = 1e9, 0.0
    return light(renderer, scene, time)


@pytest.mark.parametrize(
    ("weather", "haze"),
    [
        (sv.Weather(visibility=60), None),
        (sv.Weather(visibility=400, fog_depth=100), sv.Haze(mist_distance=2000)),
        (sv.Weather(visibility=2000, rain=8), sv.Haze()),
        (sv.Weather(visibility=20_000), sv.Haze()),
        (sv.Weather(visibility=90_000), sv.Haze()),  # Clearer than the haze alone.
    ],
)
def test_a_black_thing_at_the_visibility_has_a_twentieth_of_its_contrast(renderer, weather, haze):
    away = weather.visibility
    scene = under_white(weather, wall(0.005 * away, away, BLACK), fov=1.0, haze=haze)
    seen = light(renderer, scene)
    thing, horizon = np.median(seen[40:56, 40:56]), np.median(seen[40:56, :16])
    assert math.log(20) / -math.log(1 - thing / horizon) == pytest.approx(1, abs=0.05)


def test_fog_hides_a_sky_shader_as_it_does_the_land_and_fair_weather_does_not(renderer):
    code = "shader_type sky; void sky() { COLOR = vec3(step(0.5, fract(EYEDIR.x * 8.0))); }"
    scene = sv.Scene(environment=sv.Environment(sky=sv.Sky(sv.ShaderMaterial(sv.Shader(code)))))
    plain = renderer.render(scene)
    fair = renderer.render(scene.replace(weather="clear"))
    assert np.array_equal(fair.linear, plain.linear) and np.ptp(plain.linear[40, :, 1]) == 1
    thick = sv.Haze((90, 90, 90)), sv.Haze(mist_distance=30, mist_height=300)
    scenes = [scene.replace(environment=scene.environment.replace(haze=each)) for each in thick]
    for veiled in scene.replace(weather=sv.Weather(visibility=80)), *scenes:
        assert np.abs(np.diff(light(renderer, veiled)[40])).max() < 0.1


def test_fog_takes_the_shadows_but_leaves_most_of_the_light(renderer):
    shade = quad((1, 1, 1), (4, 0, 0), (0, 0, 4), BLACK)
    scene = under_white(None, floor(20, matte(), -2.0), shade)
    scene.environment.background_color, scene.lights[0].energy = (0.1, 0.1, 0.1), 1.0
    scene.camera = sv.Camera((0, 0, 0), (0, -2, 0), up=(0, 0, -1), fov=110)
    clear = light(renderer, scene)
    foggy = light(renderer, scene.replace(weather=sv.Weather(visibility=100)))
    assert clear.min() < 0.2 * clear.max() and foggy.min() > 0.85 * foggy.max()
    assert 0.4 < foggy.max() / clear.max() < 0.8


def slant(picture):
    """The tangent by which streaks lean to the right as they go down, from their gradients."""
    down, right = np.gradient(picture)
    return -math.tan(0.5 * math.atan2(2 * (down * right).sum(), (right**2 - down**2).sum()))


def shift(first, second):
    """The pixels right and down by which the most of a picture has moved."""
    spectra = [np.fft.fft2(each - each.mean()) for each in (first, second)]
    match = np.fft.fftshift(np.fft.ifft2(spectra[1] * spectra[0].conj()).real)
    return np.subtract(np.unravel_index(match.argmax(), match.shape), len(match) // 2)[::-1]


def test_rain_slants_with_the_wind_and_more_in_its_gusts(backend):
    scene = under_white(sv.Weather(rain=40), wall(9, 4, BLACK), fov=20)
    with sv.Renderer(SIZE, backend, quality="low", **RAW) as renderer:
        assert slant(falling(renderer, scene)) == pytest.approx(0, abs=0.06)
        times = np.linspace(0, 5, 12)
        for way in 1, -1:
            scene.wind = sv.Wind(8, (way, 0))
            slants = [way * slant(falling(renderer, scene, time)) for time in times]
            gusts = [renderer.sample_wind(scene, [(0, -2)], time)[0] for time in times]
            assert 0.3 < np.mean(slants) < 1.0
            assert np.corrcoef(slants, gusts)[0, 1] > 0.9


@pytest.mark.parametrize("wind", [-5.0, 5.0])
def test_flakes_drift_with_the_wind_from_frame_to_frame(renderer, wind):
    scene = under_white(sv.Weather(snow=3), wall(9, 1.5, BLACK), wind=wind)
    pairs = [(time, time + 1 / 50) for time in (0.0, 1.0, 255.99, 1e6)]
    moves = [shift(*(falling(renderer, scene, each) for each in pair)) for pair in pairs]
    right, down = np.transpose(moves)
    # A metre is about 100 pixels, and near the ground the wind has about half its speed.
    assert (right * np.sign(wind) >= 2).all() and (np.abs(right) < 16).all()
    assert (down >= 0).all() and 1 <= down.mean() <= 5


def test_drops_stand_in_the_world_whichever_way_the_camera_is_turned(renderer):
    scene = under_white(sv.Weather(snow=3), wall(9, 4, BLACK), wind=4)
    upright = falling(renderer, scene, 2.0)
    scene.camera.up = 0, -1, 0
    assert upright.max() > 0.1
    assert falling(renderer, scene, 2.0)[::-1, ::-1] == pytest.approx(upright, abs=0.01)


@pytest.mark.parametrize("weather", [sv.Weather(rain=40), sv.Weather(snow=3)])
def test_nothing_falls_under_a_roof_or_shows_through_a_wall(renderer, weather):
    roof = quad((-0.3, 0.5, 5), (30, 0, 0), (0, 0, -30), BLACK)
    seen = falling(renderer, under_white(weather, wall(3, 4, BLACK), roof, wind=5))
    assert seen[:, :24].mean() > 0.002 and seen[:, 48:].max() < 1e-3
    assert falling(renderer, under_white(weather, wall(3, 0.2, BLACK))).max() < 1e-3


def test_a_roof_shelters_what_a_far_orthographic_camera_looks_at(renderer):
    scene = under_white(None, floor(20, matte(0.3)), quad((0, 9, -4), (30, 0, 0), (0, 0, 8), BLACK))
    scene.camera = sv.Camera((0, 300, 600), (0, 0, 0), projection="orthographic", extent=8)
    scene.lights[0].shadows = False
    ratio = light(renderer, scene.replace(weather=sv.Weather(wetness=1))) / light(renderer, scene)
    assert ratio[40:56, 64:] == pytest.approx(1, rel=0.01)
    assert abs(ratio[40:56, :32] - 1).mean() > 0.1


def test_rain_darkens_what_it_reaches_and_leaves_puddles_that_ring(renderer):
    roof = quad((0, 9, -20), (30, 0, 0), (0, 0, 40), BLACK)
    scene = under_white(None, floor(20, matte(0.3), -6.0), roof)
    scene.camera = sv.Camera((0, 0, 0), (0, -6, 0), up=(0, 0, -1), fov=90)
    scene.lights[0].shadows = False
    dry = light(renderer, scene)
    wet = light(renderer, scene.replace(weather=sv.Weather(wetness=1)))
    assert wet[:, 52:] == pytest.approx(dry[:, 52:], rel=0.01)
    assert 0.45 < np.median(wet[:, :44] / dry[:, :44]) < 0.75

    row, column = np.unravel_index(wet.argmin(), wet.shape)
    x, z = (column - 47.5) / 8, (row - 47.5) / 8
    scene.camera = sv.Camera((x - 0.3, -5.8, z - 0.3), (x, -6, z), fov=30)
    scene.weather = sv.Weather(wetness=1, rain=1e-6)
    still = [light(renderer, scene, time) for time in (0.0, 0.2)]
    scene.weather.rain = 20
    ringed = [light(renderer, scene, time) for time in (0.0, 0.2)]
    assert np.ptp(still, axis=0).max() < 0.01 and (np.ptp(ringed, axis=0) > 0.01).mean() > 0.1


def test_a_crown_keeps_off_some_of_the_rain(renderer):
    scene = under_white(sv.Weather(rain=40), wall(9, 1.5, BLACK, shadows=False))
    open_air = falling(renderer, scene).mean()
    scene.trees = sv.Trees([(0.5, -3, 1.0)], "beech", 20.0)
    assert 0.2 < falling(renderer, scene).mean() / open_air < 0.7


def test_a_bolt_flashes_the_land_and_is_hidden_by_it(renderer):
    scene = under_white(sv.Weather(lightning=6), wall(1, 10, matte()))
    scene.environment.background_color, scene.lights[0].energy = (0.01, 0.01, 0.01), 0.01
    strikes = sv.lightning_strikes(scene, 0, 600)
    assert len(strikes) == pytest.approx(60, abs=1)
    time, (x, _, z) = next(each for each in strikes if math.hypot(*each.position) > 1500)
    scene.camera.target = x, 500, z
    ahead = np.array([x, 0, z]) / math.hypot(x, z)
    aside = 99 * np.cross(ahead, (0, 1, 0))
    ridge = quad(100 * ahead - aside - (0, 99, 0), 2 * aside, (0, 99 + 28, 0), matte())
    before, open_view = (light(renderer, scene, time + each) for each in (-0.01, 0.01))
    dark, hidden = (light(renderer, scene.replace(meshes=[ridge]), time + t) for t in (-0.01, 0.01))
    assert before.max() < 0.03 and open_view[20:40].max() > 0.3 and open_view[60:76].max() > 0.3
    assert hidden[20:40].max() > 0.3 and hidden[60:].max() < 0.15
    assert hidden[60:].mean() > 1.5 * dark[60:].mean()


def test_weather_changes_no_ground_truth_and_a_fair_day_runs_none_of_it():
    scene = under_white(None, floor(20, matte(), -1.0), wall(1, 5, matte()), wind=6, haze=sv.Haze())
    with sv.Renderer((32, 32), quality="low", outputs=TRUTH, **RAW) as renderer:
        renderer.render(scene)
        plain, clear, cloudy, storm = (
            renderer.render(scene.replace(weather=each))
            for each in (None, "clear", "cloudy", "storm")
        )
    assert plain.passes == clear.passes == cloudy.passes
    added = "fog over sky", "rain", "lightning", "weather streaks"
    assert {*storm.passes} - {*plain.passes} >= {*added, "shelter mesh raster"}
    for name in TRUTH:
        assert np.array_equal(getattr(storm, name), getattr(plain, name))
