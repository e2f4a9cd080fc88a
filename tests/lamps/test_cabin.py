"""The example builds the scenes that the gallery shows."""

import runpy
from pathlib import Path

TOP = Path(__file__).parents[2]


def test_the_cabin_and_the_car_are_objects_that_carry_their_lamps(small_valley, monkeypatch):
    monkeypatch.syspath_prepend(TOP / "examples")
    views = runpy.run_path(str(TOP / "examples/cabin.py"))["VIEWS"]
    scene = views["cabin-at-night"]()
    lamps = dict.fromkeys(("cabin", "car", "track"), 0)
    for mesh in scene.meshes:
        lamps[mesh.name] += sum(lamp.energy > 0 for lamp in mesh.lights)
    assert lamps == {"cabin": 2, "car": 2, "track": 0}
    page = (TOP / "docs/gallery.md").read_text()
    assert all(f"gallery/{name}.jpg" in page for name in views)
