"""The example builds the scenes that the gallery shows."""

from pathlib import Path

from examples import cabin


def test_the_cabin_and_the_car_are_objects_that_carry_their_lamps(small_valley):
    scene = cabin.VIEWS["cabin-at-night"]()
    lamps = dict.fromkeys(("cabin", "car", "track"), 0)
    for mesh in scene.meshes:
        lamps[mesh.name] += sum(lamp.energy > 0 for lamp in mesh.lights)
    assert lamps == {"cabin": 2, "car": 2, "track": 0}
    page = (Path(__file__).parents[2] / "docs/gallery.md").read_text()
    assert all(f"gallery/{name}.jpg" in page for name in cabin.VIEWS)
