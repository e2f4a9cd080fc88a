import numpy as np
import pytest
from post.processing import process

from skyvale.core.srgb import srgb_to_linear
from skyvale.scene.environment import Glow


def shown(gpu, light, **settings):
    return srgb_to_linear(process(gpu, light, debanding=True, **settings)[..., 1] / 255)


@pytest.mark.parametrize("corner", [(64, 64), (61, 70)])
def test_bloom_spreads_its_share_and_adds_nothing(gpu, corner):
    light = np.zeros((135, 141))
    light[corner[0] : corner[0] + 12, corner[1] : corner[1] + 12] = 1.0
    picture = shown(gpu, light, bloom=0.5)
    assert picture.sum() == pytest.approx(light.sum(), rel=0.02)
    assert 0.3 < picture[light == 0].sum() / light.sum() < 0.5
    assert (np.diff(picture[corner[0] + 6, corner[1] + 12 :]) < 1e-3).all()


def test_bloom_leaves_an_even_picture_even(gpu):
    assert np.unique(process(gpu, np.full((45, 77), 0.18), bloom=1.0)).tolist() == [118]


def test_a_glint_of_one_pixel_has_no_halo_and_a_sun_has(gpu):
    light = np.full((96, 96), 0.05)
    light[40, 40] = 20_000.0
    assert shown(gpu, light, bloom=0.05)[40, 44] == pytest.approx(0.05, rel=0.04)
    light[39:42, 39:42] = 2000.0
    assert shown(gpu, light, bloom=0.05)[40, 50] > 0.2


@pytest.mark.parametrize(
    ("mode", "wanted"),
    [
        ("additive", 0.4 + 0.156),
        ("screen", 0.4 + 0.156 - 0.4 * 0.156),
        ("soft_light", 0.4 + 0.156 * (0.4**0.5 - 0.4)),
        ("replace", 0.156),
        ("mix", 0.4 * 0.8 + 0.2 * 0.52),
    ],
)
def test_glow_blends_as_in_godot(gpu, mode, wanted):
    # The levels of an even 0.4 sum to 0.4 × 1.3, and the intensity is 0.3.
    glow = Glow(bloom=1.0, blend_mode=mode, mix=0.2)
    picture = shown(gpu, np.full((32, 32), 0.2), glow=glow, exposure=2.0)
    assert picture.mean() == pytest.approx(wanted, rel=0.01)


@pytest.mark.parametrize(
    ("light", "settings", "wanted"),
    [
        (0.9, {}, 0.0),
        (2.0, {}, 1.0),  # Half-way up the knee.
        (500.0, {}, 12.0),
        (8.0, {"strength": 0.5}, 2.0),  # It applies at each level.
        (8.0, {"levels": (0,) * 7}, 0.0),
    ],
)
def test_glow_has_a_threshold_and_a_cap(gpu, light, settings, wanted):
    glow = Glow(levels=(0, 1, 0, 0, 0, 0, 0), intensity=0.05, blend_mode="replace")
    picture = shown(gpu, np.full((32, 32), light), glow=glow.replace(**settings))
    assert picture.mean() == pytest.approx(0.05 * wanted, rel=0.02)


def test_each_glow_level_is_twice_as_wide(gpu):
    light = np.zeros((8, 512))
    light[:, 252:260] = 0.5
    spreads = []
    for level in (2, 3):
        glow = Glow(levels=np.eye(7)[level], bloom=1.0, intensity=1.0, blend_mode="replace")
        profile = shown(gpu, light, glow=glow).mean(axis=0)
        assert profile.sum() == pytest.approx(4.0, rel=0.03)
        spreads.append(np.sqrt(np.average((np.arange(512) - 255.5) ** 2, weights=profile)))
    # Gaussians of 1.85 texels at 2, 4 and 8 pixels a texel, and a spline of 0.58 at the last.
    assert spreads == pytest.approx([17.9, 35.8], rel=0.04)
