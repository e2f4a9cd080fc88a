"""The valley looks as it did when its goldens were last looked at."""

import functools
import os

import pytest
from gallery.goldens import DRIVER, SIZE, assert_looks_like, view

import skyvale as sv
from examples.gallery import VIEWS
from skyvale.gpu import list_adapters


@pytest.fixture(autouse=True)
def mesa():
    if not os.environ.get("CI") and sum(DRIVER in each.name for each in list_adapters()) < 2:
        pytest.skip("the goldens need both of Mesa's software drivers")


@pytest.fixture(scope="module")
def draw():
    renderer = functools.cache(lambda backend: sv.Renderer(SIZE, backend, adapter=DRIVER))
    return lambda scene, backend="vulkan": renderer(backend).render(scene).rgb


# The other views differ from these only in their place, hour and clouds.
ON_OPENGL = "valley", "lake-at-dawn", "moonlight", "flowers"
CASES = [*(("vulkan", name) for name in VIEWS), *(("gl", name) for name in ON_OPENGL)]


@pytest.mark.parametrize(("backend", "name"), CASES, indirect=["backend"])
def test_each_view_looks_like_its_golden(name, backend, draw, tmp_path):
    assert_looks_like(name, draw(view(name), backend), tmp_path)


WORSE = {
    "no flowers": lambda scene: setattr(scene.grass, "flowers", 0.0),
    "no haze": lambda scene: setattr(scene.environment, "haze", None),
    "no shadows": lambda scene: setattr(scene.lights[0], "shadows", False),
    "muddy lake": lambda scene: setattr(scene.lake, "color", (0.08, 0.06, 0.03)),
}


@pytest.mark.parametrize("change", WORSE)
def test_a_worse_picture_is_noticed(change, draw, tmp_path):
    scene = view("valley")
    WORSE[change](scene)
    with pytest.raises(AssertionError, match="FLIP"):
        assert_looks_like("valley", draw(scene), tmp_path)
    assert (tmp_path / "valley-difference.png").exists()
