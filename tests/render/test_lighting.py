import warnings

import numpy as np
import pytest
from shapes import RAW, floor, glow, matte, quad, rays, wall

import skyvale as sv

FROM_ABOVE = {"position": (0, 10, 0), "target": (0, 0, 0), "fov": 2 * np.degrees(np.arctan(0.2))}


def light(backend, scene, size=(64, 64), **options):
    return sv.Renderer(size, backend, **RAW, **options).render(scene).linear[..., :3]


@pytest.mark.parametrize("degrees", [0, 60, 80])
def test_a_white_matte_floor_returns_the_cosine_of_the_sun(backend, degrees):
    angle = np.radians(degrees)
    sun = sv.DirectionalLight((np.sin(angle), np.cos(angle), 0))
    scene = sv.Scene(sv.Camera(**FROM_ABOVE), lights=[sun], meshes=[floor(5, matte())])
    assert light(backend, scene) == pytest.approx(np.cos(angle), abs=0.002)


def test_of_more_than_eight_lights_the_strongest_shine_and_the_user_is_told_once(backend):
    faint = [sv.DirectionalLight((0, 1, 0), 0.01, (1, 0, 0)) for _ in range(8)]
    strong = [sv.DirectionalLight((0, 1, 0), 0.25, (0, 1, 0), shadows=False) for _ in range(2)]
    scene = sv.Scene(sv.Camera(**FROM_ABOVE), lights=faint, meshes=[floor(5, matte())])
    renderer = sv.Renderer((8, 8), backend, **RAW)
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always", sv.SkyvaleWarning)
        assert renderer.render(scene).linear[4, 4, 0] == pytest.approx(0.08, abs=0.001)
        assert not told
        scene.lights += strong
        for _ in range(2):
            assert renderer.render(scene).linear[4, 4, :2] == pytest.approx((0.06, 0.5), abs=0.001)
    assert [str(each.message) for each in told] == [
        "the scene has 10 lights, and only the 8 strongest light it"
    ]


def test_lights_add_and_sky_only_ones_do_not(backend):
    lights = [
        sv.DirectionalLight((0, 1, 0), 0.5, (1, 0, 0)),
        sv.DirectionalLight((0, 1, 0), 0.25, (0, 1, 0)),
        sv.DirectionalLight((0, 1, 0), sky_mode="sky_only"),
    ]
    scene = sv.Scene(sv.Camera(**FROM_ABOVE), lights=lights, meshes=[floor(5, matte())])
    assert light(backend, scene)[32, 32] == pytest.approx((0.5, 0.25, 0), abs=0.001)


def shadow_edge(backend, diameter, quality="medium", shadows=True):
    """Light across 4 m of floor, whose left half a roof 20 m up shades."""
    roof = quad((-3, 20, -3), (3, 0, 0), (0, 0, 6), matte(), shadows=shadows)
    sun = sv.DirectionalLight((0, 1, 0), angular_diameter=diameter)
    scene = sv.Scene(sv.Camera(**FROM_ABOVE), lights=[sun], meshes=[floor(3, matte()), roof])
    return light(backend, scene, (200, 200), quality=quality)[100, :, 1]


@pytest.mark.parametrize("quality", ["low", "medium", "high"])
def test_a_shadow_falls_where_it_should(backend, quality):
    row = shadow_edge(backend, 0.0, quality)
    assert row[:90].max() == 0
    assert row[110:].min() == pytest.approx(1, abs=0.002)
    assert row.sum() == pytest.approx(100, abs=4)


def test_a_penumbra_is_as_wide_as_the_sun_seen_from_the_caster(backend):
    row = shadow_edge(backend, 3.0)
    # From a tenth to nine tenths of a disc's light lies 69% of its diameter.
    expected = 0.69 * 20 * np.radians(3.0)
    assert ((row > 0.1) & (row < 0.9)).sum() * 4 / 200 == pytest.approx(expected, rel=0.25)


def test_a_mesh_may_cast_no_shadow(backend):
    assert shadow_edge(backend, 0.0, shadows=False).min() == pytest.approx(1, abs=0.002)


def test_a_corner_gets_less_of_the_sky_than_open_floor(backend):
    scene = sv.Scene(sv.Camera((0, 2, 2), (0, 0, -2), 60), meshes=[floor(9, matte())])
    scene.environment.background_color = (1, 1, 1)
    scene.environment.ambient_occlusion = True
    assert light(backend, scene, (128, 128)) == pytest.approx(1, abs=0.005)
    scene.meshes.append(wall(9, 2, matte()))
    column = light(backend, scene, (128, 128))[:, 64, 1]
    assert column[62:66].mean() < 0.8
    assert column[-8:] == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("height", [0.0, 1200.0])
def test_haze_follows_beer_s_law_and_thins_with_height(backend, height):
    scene = sv.Scene(sv.Camera((0, height, 0), (0, height, -1)), meshes=[wall(9e3, 8e3, glow(1))])
    scene.environment.haze = sv.Haze(distance=(16e3, 8e3, 4e3))
    depth = np.array([0.5, 1, 2]) * np.exp(-height / 1200)
    assert light(backend, scene, (9, 9))[4, 4] == pytest.approx(np.exp(-depth), rel=0.005)


def test_mist_in_shadow_is_dark(backend):
    roof = quad((-500, 30, 100), (500, 0, 0), (0, 0, -600), matte(0))
    scene = sv.Scene(
        lights=[sv.DirectionalLight((0, 1, 0))], meshes=[wall(400, 200, glow(0)), roof]
    )
    scene.environment.haze = sv.Haze(mist_distance=300)
    row = light(backend, scene)[32, :, 1]
    assert row[50] > 0.02
    assert row[14] < 0.1 * row[50]


def test_fog_covers_geometry_by_distance(backend):
    scene = sv.Scene(meshes=[wall(400, 50, glow(0))])
    scene.environment.fog = sv.Fog(color=(1, 0.5, 0), density=0.02)
    assert light(backend, scene, (9, 9))[4, 4] == pytest.approx(
        (1 - np.exp(-1)) * np.array([1, 0.5, 0]), abs=0.002
    )


def fresnel(cosine, index=1.333):
    inside = np.sqrt(1 - (1 - cosine**2) / index**2)
    s = (cosine - index * inside) / (cosine + index * inside)
    p = (index * cosine - inside) / (index * cosine + inside)
    return (s * s + p * p) / 2


def still_lake(**more):
    lake = sv.Lake(color=(0, 0, 0), radius=1e5)
    return sv.Scene(sv.Camera((0, 2, 0), (0, 2, -1)), lake=lake, wind=sv.Wind(speed=0), **more)


def test_still_water_mirrors_the_sky_by_fresnel_s_equations(backend):
    scene = still_lake()
    scene.environment.background_color = (1, 1, 1)
    ray = rays(scene.camera, (64, 64))[32:]
    expected = fresnel(-ray[..., 1] / np.linalg.norm(ray, axis=-1))
    np.testing.assert_allclose(light(backend, scene)[32:, :, 1], expected, rtol=0.01)


def test_the_lake_mirrors_what_stands_over_it_and_not_what_lies_under(backend):
    over = quad((1, 1, -10), (2, 0, 0), (0, 2, 0), glow(1, 0, 0))
    under = quad((-3, -1.5, -4), (2, 0, 0), (0, 1, 0), glow(0, 1, 0))
    scene = still_lake(meshes=[over, under])
    scene.lake.absorption = (99, 99, 99)
    picture = light(backend, scene, (256, 256))
    y, x = np.nonzero(picture[160:, :, 0] > 0.05)
    focal = 128 / np.tan(np.radians(37.5))
    assert (x.mean() + 0.5, y.mean() + 160.5) == pytest.approx(
        (128 + 0.2 * focal, 128 + 0.4 * focal), abs=2
    )
    assert picture[..., 1].max() == 0


def test_deeper_water_takes_the_red_first(backend):
    def seen(depth):
        scene = still_lake(meshes=[floor(50, glow(1), height=-depth)])
        scene.camera = sv.Camera(**FROM_ABOVE)
        return light(backend, scene, (9, 9))[4, 4]

    shallow, deep = seen(0.1), seen(3.0)
    assert shallow.min() > 0.85
    assert deep[0] < 0.1 < deep[1] < 0.5


def test_a_lake_out_of_view_is_not_mirrored(backend):
    scene, renderer = still_lake(), sv.Renderer((16, 16), backend, outputs=("labels", "depth"))
    frame = renderer.render(scene)
    assert "water" in frame.passes
    assert sv.label_names()[frame.labels[-1, 8]] == "water"
    assert frame.depth[-1, 8] == pytest.approx(-2 / rays(scene.camera, (16, 16))[-1, 8, 1])
    scene.camera.target = (0, 9, -1)
    assert not [name for name in renderer.render(scene).passes if "mirror" in name]


def test_water_is_rough_where_the_gust_is(backend):
    scene = still_lake()
    scene.wind, scene.camera = sv.Wind(speed=8, wavelength=20), sv.Camera((0, 30, 0), (0, 0, 0))
    renderer = sv.Renderer((256, 256), backend, outputs=("normal",))
    for time in (1.0, 1.3):
        tilt = np.hypot(*renderer.render(scene, time).normal[..., ::2].reshape(-1, 2).T)
        points = 30 * rays(scene.camera, (256, 256))[..., ::2].reshape(-1, 2)
        gusts = renderer.sample_wind(scene, points, time)
        assert tilt[gusts > 0.7].mean() > 3 * tilt[gusts < 0.3].mean()


def test_the_sun_s_glitter_returns_fresnel_s_share_of_it(backend):
    scene = still_lake(lights=[sv.DirectionalLight((0, 1, -1), angular_diameter=4.0)])
    scene.camera = sv.Camera((0, 2, 0), (0, 0, -2), fov=12)
    picture = light(backend, scene, (128, 128))[..., 1]
    steradians = np.radians(12 / 128) ** 2
    assert picture.sum() * steradians / np.pi == pytest.approx(fresnel(0.5**0.5), rel=0.05)
