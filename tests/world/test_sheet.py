import numpy as np
import pytest

from skyvale.world.sheet import Sheet


def sheet_of(commands, height, cell, side):
    sheet = Sheet(commands, (0, 0), cell, (side, side), 0)
    z, x = np.indices((side, side)) * cell
    sheet.texture.write(np.stack([height(x, z)] * 4, -1))
    return sheet


def heights_of(sheet):
    texels = sheet.commands.read_texture(sheet.texture)
    sheet.commands.submit()
    return texels.get()[..., 0]


def test_refining_gives_a_bowl_exactly(commands):
    def bowl(x, z):
        return 0.01 * (x - 70) ** 2 + 0.02 * (z - 90) ** 2

    fine = Sheet(commands, (20, 20), 2.5, (45, 45), 0)
    fine.refine(sheet_of(commands, bowl, 10.0, 17))
    z, x = 20 + 2.5 * np.indices((45, 45))
    assert heights_of(fine) == pytest.approx(bowl(x, z), abs=1e-3)


def test_gullies_run_down_a_slope_and_spare_the_level_ground(commands):
    sheet = sheet_of(commands, lambda x, z: 0.7 * np.maximum(z - 128, 0), 4.0, 128)
    before = heights_of(sheet).copy()
    sheet.cut_gullies(0.2, 40)
    cut = heights_of(sheet) - before
    assert not cut[:28].any()
    down, across = (np.abs(np.diff(cut[40:], axis=axis)).mean() for axis in (0, 1))
    assert across > 2 * down > 0
