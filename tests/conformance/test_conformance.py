"""Small skies, each about one thing, against the picture or the verdict that Godot gives.

`cases.json` says what each is about. `references.npz` holds the pictures, drawn by Godot 4.7-dev
(Forward+, on Mesa's software Vulkan driver) and converted to our layout for panoramas.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import skyvale as sv

HERE = Path(__file__).parent
CASES = json.loads((HERE / "cases.json").read_text(encoding="utf-8"))

# A pixel is wrong when a channel is off by more than absolute + relative × Godot's. Then come the
# share of pixels that may be wrong, for hard edges, and the limit on each channel's mean error.
TOLERANCES = {
    "exact": (0.002, 0.005, 0.002, 0.005),
    "sampled": (0.008, 0.02, 0.005, 0.015),
    "radiance": (0.015, 0.03, 0.01, 0.015),
    "display": (2.0, 0.0, 0.002, 0.005),
}


def cases(*kinds):
    return [pytest.param(case, id=case["name"]) for case in CASES if case["kind"] in kinds]


@pytest.fixture(scope="module")
def renderer(backend):
    """One for all cases, so that state left over from another scene shows."""
    with sv.Renderer((96, 54), backend=backend, antialiasing="none", sharpen=0.0) as renderer:
        yield renderer


def draw(renderer, case):
    scene = sv.load_scene(HERE / (case.get("scene") or case["shader"]))
    time = case.get("time", 0.0)
    if case["kind"] == "panorama":
        return renderer.bake_panorama(scene, size=(96, 48), time=time)
    for earlier in case.get("earlier", []):
        renderer.render(scene, time=earlier)
    frame = renderer.render(scene, time=time)
    return frame.rgb if case["kind"] == "display" else frame.linear


@pytest.mark.filterwarnings("ignore::skyvale.SkyvaleWarning")
@pytest.mark.parametrize("case", cases("render", "display", "panorama"))
def test_godots_picture(renderer, case):
    with np.load(HERE / "references.npz") as references:
        reference = references[case["name"]].astype(float)
    error = draw(renderer, case)[..., :3] - reference
    if case["name"] == "uniform_filter_repeat" and "Mesa 22." not in renderer.adapter.driver:
        error[27:, 64:] = 0.0  # Each driver has its own anisotropic filter.
    if case["name"] == "uniform_anisotropic_horizon" and "Mesa 22." not in renderer.adapter.driver:
        pytest.skip("each driver has its own anisotropic filter")
    absolute, relative, wrong_share, bias = TOLERANCES[case["tolerance"]]
    right = (np.abs(error) <= absolute + relative * np.abs(reference)).all(axis=2)
    assert np.isfinite(error).all()
    assert (~right).mean() <= wrong_share
    assert np.abs(error[right].mean(axis=0)).max() <= bias * np.abs(reference[right]).mean()


@pytest.mark.parametrize("case", cases("invalid"))
def test_godots_verdict(case):
    with pytest.raises(sv.ShaderError) as caught:
        sv.load_shader(HERE / case["shader"])
    assert caught.value.line == case["line"]
