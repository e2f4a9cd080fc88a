import numpy as np
import pytest
from PIL import Image
from post.processing import process

from skyvale.core.srgb import linear_to_srgb, srgb_to_linear

DEFAULTS = {"antialiasing": "fxaa", "sharpen": 0.3}
WIDTH, HEIGHT = 99, 81


def half_plane(degrees, samples=1):
    """The share of each pixel that lies on one side of a line through the middle."""
    y, x = (np.indices((HEIGHT * samples, WIDTH * samples)) + 0.5) / samples
    angle = np.radians(degrees)
    inside = (y - 40.2) * np.cos(angle) > (x - 50.1) * np.sin(angle)
    return inside.reshape(HEIGHT, samples, WIDTH, samples).mean(axis=(1, 3))


def error(picture, light):
    return np.linalg.norm((picture[..., 1] - 255 * linear_to_srgb(light))[8:-8, 8:-8])


@pytest.mark.parametrize("degrees", [2.5, 11, 31, 64, 86, 100, 160])
def test_fxaa_recovers_the_cover_of_a_straight_edge(gpu, degrees):
    aliased, truth = (0.1 + 0.4 * half_plane(degrees, samples) for samples in (1, 8))
    smooth = error(process(gpu, aliased, **DEFAULTS), truth)
    assert smooth < 0.45 * error(process(gpu, aliased), truth)


def test_sharpening_does_not_bring_stairs_back(gpu):
    for step in (0.4, 0.035):  # The second is so faint that sharpening has not faded out.
        aliased = 0.1 + step * half_plane(11)
        raw, sharpened = (process(gpu, aliased, sharpen=amount) for amount in (0.0, 1.0))
        smooth, both = (
            process(gpu, aliased, antialiasing="fxaa", sharpen=amount) for amount in (0.0, 1.0)
        )
        assert np.abs(smooth - raw).max() > 3
        assert np.abs((both - smooth) - (sharpened - raw)).max() <= 1


def test_sharpening_lifts_faint_detail_and_leaves_edges(gpu):
    stripes = np.tile([0.2, 0.215], (8, 8))
    assert np.ptp(process(gpu, stripes, sharpen=1.0)) >= 1.7 * np.ptp(process(gpu, stripes))
    edge = 0.1 + 0.4 * half_plane(11)
    assert np.array_equal(process(gpu, edge, sharpen=1.0), process(gpu, edge))


def test_a_very_bright_edge_is_smoothed_and_gets_no_specks(gpu):
    picture = process(gpu, 0.02 + 1000 * half_plane(11), **DEFAULTS)[..., 1]
    assert (np.diff(picture, axis=0) >= 0).all()
    assert picture.min() == picture[0, 0] == 39
    assert len(np.unique(picture)) > 5


def test_stars_of_one_pixel_are_left_alone(gpu):
    light = np.full((20, 20), 0.002)
    light[5, 5], light[12, 14] = 0.2, 50.0
    assert np.array_equal(process(gpu, light, **DEFAULTS), process(gpu, light))


@pytest.mark.parametrize("size", [(1, 1), (1, 70), (3, 37), (67, 35)])
def test_every_pixel_of_a_picture_full_of_edges_is_written(gpu, size):
    squares = np.indices(size[::-1]).sum(axis=0) % 2
    picture = process(gpu, 0.2 + 0.6 * squares, **DEFAULTS)
    assert picture.min() >= 123
    assert picture.max() <= 232
    assert not np.ptp(picture, axis=2).any()


def test_an_outline_against_nothing_is_smoothed_without_a_dark_fringe(gpu):
    light = half_plane(11)[..., None] * (0.5, 0.18, 0.05, 1.0)
    picture = process(gpu, light, transparent=True, **DEFAULTS)
    assert np.abs(picture[..., 3] / 255 - half_plane(11, 8))[:, 8:-8].max() < 0.2
    assert np.abs(picture[picture[..., 3] > 0, :3] - (188, 118, 63)).max() <= 1


@pytest.mark.parametrize("degrees", [20, 45, 115])
def test_enlarging_beats_bilinear_and_does_not_ring(gpu, degrees):
    truth = 0.1 + 0.4 * half_plane(degrees, 4)[:80, :98]
    small = truth.reshape(40, 2, 49, 2).mean(axis=(1, 3))
    bilinear = Image.fromarray(small.astype(np.float32)).resize((98, 80), Image.Resampling.BILINEAR)
    picture = process(gpu, small, size=(98, 80))
    assert error(picture, truth) < 0.85 * error(process(gpu, np.asarray(bilinear)), truth)
    assert srgb_to_linear(np.array([picture.min(), picture.max()]) / 255) == pytest.approx(
        [0.1, 0.5], rel=0.01
    )


def test_fxaa_comes_before_enlarging(gpu):
    truth = 0.1 + 0.4 * half_plane(8, 4)[:78, :99]
    small = 0.1 + 0.4 * half_plane(8)[1:78:3, 1:99:3]
    raw, smooth = (process(gpu, small, size=(99, 78), antialiasing=aa) for aa in ("none", "fxaa"))
    assert error(smooth, truth) < 0.8 * error(raw, truth)


@pytest.mark.parametrize("transparent", [False, True])
def test_smoothing_in_place_gives_the_same_picture_as_from_a_list(gpu, transparent):
    light = np.random.default_rng(2).random((18, 23, 4)).repeat(2, 0).repeat(3, 1) ** (3, 3, 3, 0.1)
    listed, in_place = (
        process(gpu, light, lists_edges=lists, transparent=transparent, **DEFAULTS)
        for lists in (True, False)
    )
    assert np.abs(listed - in_place).max() <= 1
    assert np.abs(listed - process(gpu, light, transparent=transparent)).max() > 20
