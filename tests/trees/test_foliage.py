import numpy as np
import pytest

from skyvale.world.plants.foliage import Canvas


@pytest.mark.parametrize("transmission", [0.0, 0.5])
def test_an_ink_paints_its_colour_however_opaque_it_is(transmission):
    canvas = Canvas((1.0, 1.0))
    canvas.line([0j, 1j], 0.2, canvas.ink(np.array([0.25, 0.04, 0.0]), transmission))
    coverage, channels = canvas.texels()
    assert coverage.mean() == pytest.approx(0.2, abs=0.01)
    painted = channels[:4, coverage == 1].mean(1)
    assert painted == pytest.approx([0.5, 0.2, 0.0, transmission], abs=0.005)
