import numpy as np
import pytest

from skyvale.world.plants.mips import extents


def test_a_pictures_extent_ends_where_its_filtered_mask_is_cut():
    mask = np.zeros((8, 8), np.uint8)
    mask[:2, 1:5] = mask[:6, 3:5] = 255  # A stem, with a low bough on one side.
    width, height = extents(mask, 4)[:, :2].T / 255
    assert width == pytest.approx([0.75, 0.75, 0.25, 0.25], abs=0.01)
    assert height == pytest.approx(0.75, abs=0.01)
    assert (width >= [0.75, 0.75, 0.25, 0.25]).all() and (height >= 0.75).all()


@pytest.mark.parametrize("value", [0, 255])
def test_an_even_picture_shows_nowhere_or_everywhere(value):
    assert (extents(np.full((6, 3), value, np.uint8), 16)[:, :2] == value).all()
