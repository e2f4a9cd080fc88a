import numpy as np
import pytest
from post.processing import process

from skyvale.core.srgb import srgb_to_linear

MEADOW, CLOUD = (80, 80), (8, 60)


def landscape(width=160):
    """Light under a sun of energy 1."""
    light = np.empty((90, width, 3))
    light[:30] = 0.12, 0.2, 0.38
    light[4:16, 40:90] = np.linspace(0.5, 1.0, 50)[:, None]
    light[30:50] = 0.015, 0.025, 0.02
    light[50:] = 0.05, 0.07, 0.012
    return light


def exposed(gpu, light, tonemap="agx"):
    return process(gpu, light, auto_exposure=True, tonemap=tonemap, white=6.0)


def luminance(picture):
    return srgb_to_linear(picture / 255) @ (0.2126, 0.7152, 0.0722)


def colourfulness(picture):
    """How far the meadow's colour is from that of the white cloud."""
    meadow, white = (srgb_to_linear(picture[place] / 255) for place in (MEADOW, CLOUD))
    return np.linalg.norm(meadow / luminance(picture)[MEADOW] - white / luminance(picture)[CLOUD])


@pytest.mark.parametrize("tonemap", ["agx", "filmic", "reinhard"])
def test_a_meadow_is_middle_grey_and_clouds_keep_their_form(gpu, tonemap):
    picture = exposed(gpu, landscape(), tonemap)
    assert 90 <= picture[MEADOW][1] <= 130
    assert (np.diff(picture[8, 40:70:5, 1]) > 0).all()


def test_less_light_is_always_a_darker_picture_down_to_three_stops(gpu):
    levels = [
        luminance(exposed(gpu, landscape() * scale))[MEADOW]
        for scale in (100, 1, 1 / 4, 1 / 30, 1 / 1000)
    ]
    stops = np.log2(np.array(levels) / levels[1])
    assert (np.diff(stops) < 0).all()
    assert stops[0] < 1
    assert stops[-1] == pytest.approx(-3, abs=0.5)


def test_night_is_blue_and_pale_but_a_lamp_keeps_its_colour(gpu):
    light = landscape() / 1000
    light[60:62, 20:22] = 0.015, 0.001, 0.0
    day, night = exposed(gpu, landscape()), exposed(gpu, light)
    assert colourfulness(night) < 0.45 * colourfulness(day)
    assert night[CLOUD][2] > 1.1 * night[CLOUD][0]
    assert night[60, 20, 0] > night[60, 20, 2] + 30


def test_the_sun_entering_the_frame_barely_moves_the_exposure(gpu):
    light = landscape(260)
    light[18:21, 180:183] = 30_000.0
    pan = [luminance(exposed(gpu, light[:, x : x + 160]))[MEADOW] for x in range(10, 50, 3)]
    assert np.abs(np.diff(np.log2(pan))).max() < 0.06


def test_stars_on_black_stay_visible(gpu):
    light = np.zeros((40, 40))
    light[20, 20] = 0.2
    assert exposed(gpu, light)[20, 20, 1] > 100
