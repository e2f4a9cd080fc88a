import numpy as np
import pytest
from post.processing import process

from skyvale.core.srgb import linear_to_srgb, srgb_to_linear
from skyvale.scene.environment import Adjustments, Glow
from skyvale.scene.textures import Texture

GREYS = [[0.05, 0.18, 0.5, 1.0]]


def encoded(light):
    return 255 * linear_to_srgb(np.asarray(light))


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({"exposure": 0.5}, [0.025, 0.09, 0.25, 0.5]),
        ({"tonemap": "reinhard", "white": 2.0}, [0.0482, 0.1594, 0.375, 0.625]),
        ({"tonemap": "filmic"}, [0.0774, 0.3059, 0.6936, 1.0]),
        ({"tonemap": "aces", "white": 0.2}, [0.0459, 0.3, 0.7478, 1.0]),
        ({"tonemap": "agx"}, [0.0424, 0.18, 0.4145, 0.5961]),
    ],
)
def test_tone_mappers_give_godots_greys(gpu, settings, shown):
    assert process(gpu, GREYS, **settings)[0, :, 1] == pytest.approx(encoded(shown), abs=0.6)


@pytest.mark.parametrize("size", [(1, 1), (1, 7), (2, 3), (3, 5), (5, 2), (67, 35)])
def test_every_byte_lands_in_its_place(gpu, size):
    codes = np.random.default_rng(1).integers(0, 256, (size[1], size[0], 3))
    assert np.array_equal(process(gpu, srgb_to_linear(codes / 255), debanding=True), codes)


def test_dither_is_one_step_and_keeps_the_mean(gpu):
    codes = np.broadcast_to(np.linspace(9, 11, 24), (512, 24))
    picture = process(gpu, srgb_to_linear(codes / 255), debanding=True)
    assert np.abs(picture[..., 0] - codes).max() < 1
    assert picture[..., 0].mean(axis=0) == pytest.approx(codes[0], abs=0.07)
    assert not np.ptp(picture, axis=2).any()


def test_adjustments_work_on_encoded_colour(gpu):
    color = np.array([0.4, 0.2, 0.05])
    contrasted = 127.5 + 1.2 * (encoded(0.8 * color) - 127.5)
    picture = process(gpu, [[color]], adjustments=Adjustments(0.8, 1.2, 0.5))
    assert picture[0, 0] == pytest.approx((contrasted + contrasted.mean()) / 2, abs=0.6)


def test_colour_correction_looks_up_channels_or_colours(gpu):
    color = np.array([[[0.3, 0.5, 0.7]]])
    steps = (np.arange(8) + 0.5) / 8
    negative = Texture(np.round(255 * (1 - steps))[None].astype(np.uint8))
    swap = Texture(np.stack(np.meshgrid(steps, steps, steps, indexing="ij"), axis=-1), "3d")
    for table, wanted in ((negative, 1 - color), (swap, color[..., ::-1])):
        adjustments = Adjustments(color_correction=table)
        picture = process(gpu, srgb_to_linear(color), adjustments=adjustments)
        assert picture == pytest.approx(255 * wanted, abs=1)


def test_a_debug_view_is_shown_as_it_is(gpu):
    graded = {"tonemap": "agx", "exposure": 3.0, "auto_exposure": True, "bloom": 0.5}
    assert np.array_equal(process(gpu, GREYS, debug="wind", **graded), process(gpu, GREYS))


def test_transparent_pictures_have_straight_alpha(gpu):
    alpha = np.array([[0.0, 0.25, 0.6, 1.0, 1.0]])
    light = alpha[..., None] * (0.5, 0.18, 0.05, 1.0)
    picture = process(gpu, light, transparent=True)
    assert picture[0, :, 3].tolist() == [0, 64, 153, 255, 255]
    assert picture[0, :, :3].tolist() == [[0, 0, 0]] + [[188, 118, 63]] * 4


@pytest.mark.parametrize(("bad", "shown"), [(np.nan, 0), (np.inf, 255), (-np.inf, 0)])
def test_what_is_not_finite_stays_in_its_pixel(gpu, bad, shown):
    light = np.full((64, 64), 0.1)
    stages = {"bloom": 0.05, "auto_exposure": True, "glow": Glow()}
    clean = process(gpu, light, **stages)
    light[30, 30] = bad
    picture = process(gpu, light, **stages)
    assert picture[30, 30, 1] == pytest.approx(shown, abs=30)
    picture[30, 30] = clean[30, 30]
    assert np.abs(picture - clean).max() <= 1
