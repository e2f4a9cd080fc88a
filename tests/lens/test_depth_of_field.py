import math

import numpy as np
import pytest
from lens.lensing import FOCUS_M, blur_radius, through_lens

from skyvale import SkyvaleError

HEIGHT, WIDTH = 1080, 83  # A strip of a full-sized picture.
Y, X = np.indices((HEIGHT, WIDTH))
FROM_MIDDLE = np.hypot(X - 40.5, Y - 539.5)
DOT = FROM_MIDDLE < 1


def card(where, glow, depth, backdrop=0.0, backdrop_depth=60.0):
    return np.where(where, glow, backdrop), np.where(where, depth, backdrop_depth)


def disc_radius(picture):
    return math.sqrt(2 * np.average(FROM_MIDDLE**2, weights=picture) - 1)


@pytest.mark.parametrize("quality", ["low", "medium", "high"])
@pytest.mark.parametrize("depth", [1.6, 2.5, 3.3, 5.0, 50.0])
def test_a_highlight_becomes_an_even_disc_of_the_thin_lens_size(gpu, depth, quality):
    picture = through_lens(gpu, *card(DOT, 1000.0, depth), quality)[..., 1]
    radius = blur_radius(depth, HEIGHT)
    assert disc_radius(picture) == pytest.approx(radius, rel=0.05)
    assert picture.sum() == pytest.approx(4000.0, rel=0.05)
    inside = picture[0.5 * radius > FROM_MIDDLE]
    assert inside.std() < 0.05 * inside.mean()


def test_discs_stop_growing_at_32_pixels(gpu):
    picture = through_lens(gpu, *card(DOT, 1000.0, 0.3))[..., 1]
    assert disc_radius(picture) == pytest.approx(32, rel=0.02)


def test_a_view_of_sky_alone_is_at_infinity(gpu):
    picture = through_lens(gpu, 1000.0 * DOT, None)[..., 1]
    assert disc_radius(picture) == pytest.approx(blur_radius(1e9, HEIGHT), rel=0.02)


def test_a_sharp_foreground_leaves_no_halo_however_bright(gpu):
    post = abs(X - 0.03 * Y - 20) < 7
    picture = through_lens(gpu, *card(post, 60_000.0, FOCUS_M, backdrop=0.1))[..., 1]
    assert picture[~post] == pytest.approx(0.1, rel=0.01)
    assert picture[post] == pytest.approx(60_000.0, rel=0.002)


@pytest.mark.parametrize("behind", [FOCUS_M, 60.0])
def test_a_blurred_foreground_spreads_evenly_over_what_is_behind(gpu, behind):
    picture = through_lens(gpu, *card(X < 41, 1.0, 2.0, 0.0, behind))[540, :, 1]
    past = np.clip((np.arange(WIDTH) - 40.5) / blur_radius(2.0, HEIGHT), -1, 1)
    segment = (np.arccos(past) - past * np.sqrt(1 - past**2)) / np.pi
    assert picture == pytest.approx(segment, abs=0.06)
    silhouette = through_lens(gpu, *card(X < 41, 0.0, 2.0, 1.0, behind))[540, :, 1]
    assert silhouette == pytest.approx(1 - picture, abs=0.01)


def test_a_glint_is_not_copied_into_a_blurred_foreground(gpu):
    light, depth = card(X < 41, 0.1, 1.8, 0.2, FOCUS_M)
    light[540, 50] = 5000.0
    assert through_lens(gpu, light, depth)[:, :41, 1].max() < 0.2


def test_an_even_light_stays_even_at_any_depths(gpu):
    depth = np.exp(np.random.default_rng(0).uniform(0, 3, (120, 28))).repeat(9, 0).repeat(3, 1)
    picture = through_lens(gpu, np.full(depth.shape, 0.5), depth)
    assert np.abs(picture - (0.5, 0.5, 0.5, 1.0)).max() < 0.004


def test_focus_on_a_pixel_is_focus_at_its_depth(gpu):
    scene = card(FROM_MIDDLE < 5, 1.0, 2.5)
    wanted = through_lens(gpu, *scene, focus_distance=2.5)
    assert np.array_equal(through_lens(gpu, *scene, focus_pixel=(40, 540)), wanted)
    enlarged = {"picture_size": (2 * WIDTH, 2 * HEIGHT), "focus_pixel": (80, 1080)}
    assert np.array_equal(through_lens(gpu, *scene, **enlarged), wanted)


def test_a_shut_aperture_changes_nothing(gpu):
    light, depth = card(DOT, 8.0, 1.0)
    assert np.array_equal(through_lens(gpu, light, depth, f_number=math.inf)[..., 1], light)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("depth", [2.0, 3.85, 60.0])
def test_what_is_not_finite_stays_in_its_pixel(gpu, bad, depth):
    spot = (X == 40) & (Y == 540)
    picture = through_lens(gpu, *card(spot, bad, depth, 0.5, depth))[..., 1]
    assert np.isfinite(picture).all()
    assert picture[~spot] == pytest.approx(0.5, abs=0.003)


@pytest.mark.parametrize("size", [(1, 1), (3, 2), (2, 301)])
def test_tiny_pictures_work(gpu, size):
    picture = through_lens(gpu, np.full(size[::-1], 0.5), np.full(size[::-1], 0.5))
    assert picture[..., 1] == pytest.approx(0.5, abs=0.003)


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"focus_pixel": (WIDTH, 0)}, "outside the picture"), ({"focus_distance": 0.08}, "85 mm")],
)
def test_an_impossible_focus_is_refused(gpu, settings, words):
    with pytest.raises(SkyvaleError, match=words):
        through_lens(gpu, *card(DOT, 1.0, 2.0), **settings)
