"""Textures, undo, reading pixels and Godot scenes, as a sky's author uses them."""

# ruff: noqa: F811

import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tools.viewer.test_panel import FIELD, LEFT, hands, row  # noqa: F401
from tools.viewer.test_saving import material_in, project  # noqa: F401
from tools.viewer.viewing import edit, light, save

import skyvale as sv
from skyvale.formats.assignments import apply_assignments
from skyvale.formats.godot.drafts import Draft, draft_of, packed
from skyvale.tools.cli.view import unsaved_options

SAMPLED = """shader_type sky;
uniform sampler2D ramp : hint_default_black;
void sky() { COLOR = texture(ramp, vec2(0.5)).rgb; }
"""
RED = Draft("Gradient", {"colors": packed("PackedColorArray", (1, 0, 0, 1) * 2)})


def choose(hands, x, y=27):
    """Open the first sampler's chooser, which is pushed to the left, and click in it."""
    hands.click(FIELD, row(0))
    hands.look()
    hands.click(x, row(0) + y)
    hands.look()


def test_a_gradient_is_made_dragged_undone_and_saved(hands, folder, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    save("flat.gdshader", SAMPLED)
    hands.look()
    viewer = hands.viewer
    choose(hands, LEFT + 50)
    assert light(viewer) == [0.5] * 3
    hands.drag((LEFT + 300, row(1)), (LEFT + 250, row(1)), (LEFT + 100, row(1)))  # White's stop.
    assert light(viewer) == [1.0] * 3
    hands.press("Control", "z")
    assert light(viewer) == [0.5] * 3
    hands.press("Control", "y")
    assert light(viewer) == [1.0] * 3

    again = material_in("flat.gdshader")
    words = unsaved_options(viewer)
    apply_assignments(again, words[1::2])
    assert again == viewer.material
    viewer.save_material("ramp.tres")
    assert draft_of(material_in("ramp.tres").parameters["ramp"]) == draft_of(
        again.parameters["ramp"]
    )


def test_a_curve_passes_through_a_point_that_is_added(hands):
    save("flat.gdshader", SAMPLED)
    hands.look()
    choose(hands, LEFT + 120)
    assert light(hands.viewer) == [0.5] * 3
    hands.click(LEFT + 165, row(0) + 18)  # The middle of the top.
    assert hands.viewer.frame().linear[0, 0, 0] == pytest.approx(1.0, abs=0.03)


def test_a_picture_is_picked_and_a_broken_one_is_refused(hands):
    save("flat.gdshader", SAMPLED)
    Image.new("RGB", (2, 2), (0, 255, 0)).save("a.png")
    Path("b.png").write_text("no picture")
    hands.look()
    choose(hands, LEFT + 50, 92)
    assert light(hands.viewer) == [0.0, 1.0, 0.0]
    choose(hands, LEFT + 50, 112)
    assert light(hands.viewer) == [0.0, 1.0, 0.0]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_update_replaces_a_texture_and_leaves_nothing_unused(project, newline):
    Path("main.tscn").write_text(Path("main.tscn").read_text(), newline=newline)
    material = material_in("main.tscn")
    noise = draft_of(material.parameters["noise"])
    for seed in (1, 2):
        edited = noise.changed(noise=noise.properties["noise"].changed(seed=seed)).texture()
        material.set_shader_parameter("noise", edited)
        material.set_shader_parameter(
            "photo", Draft("GradientTexture1D", {"gradient": RED}).texture()
        )
        sv.save_material(material, "main.tscn", update=True)
    text = Path("main.tscn").read_bytes().decode()
    assert material_in("main.tscn") == material
    assert text.count("\n") == text.count(newline)
    assert text.count('type="FastNoiseLite"') == 2  # The array still uses the first.
    assert "seed = 1" not in text and "my photo.png" not in text and "; too bright?" in text


@pytest.mark.parametrize("in_nits", [False, True])
def test_a_godot_scene_shows_what_was_tuned(project, in_nits):
    if in_nits:
        save("project.godot", "[rendering]\nlights_and_shadows/use_physical_light_units=true\n")
    edit("sky/textured.gdshader", "+ lift", "+ LIGHT0_COLOR * LIGHT0_ENERGY * LIGHT0_DIRECTION")
    finish = "glow_enabled = true\nfog_enabled = true\nfog_sky_affect = 0.2\nsky_rotation = "
    edit("main.tscn", "background_mode", f"{finish}Vector3(0.1, 1, 0)\nbackground_mode")
    with sv.Viewer("main.tscn", size=(32, 24)) as viewer:
        controls = viewer.controls
        controls.sun, controls.sun_energy = (0.3, 0.5, 0.8), 0.5
        controls.tonemap, controls.stops = "agx", -14.0 if in_nits else 1.0
        controls.camera = sv.Camera((1, 2, 3), (4, 3, 1), fov=50)
        viewer.tune("gain", 0.25)
        viewer.save_scene("tuned.tscn")
        with pytest.raises(sv.SkyvaleError, match="it exists"):
            viewer.save_scene("tuned.tscn")
        shown = viewer.frame().rgb.astype(int)
    with sv.Viewer("tuned.tscn", size=(32, 24)) as viewer:
        assert shown.std() > 5
        assert np.abs(viewer.frame().rgb - shown).max() <= 1


@pytest.mark.parametrize("reduced", [False, True])
def test_nan_shows_where_it_is(backend, reduced):
    from skyvale.tools.viewer.viewport import describe_pixel

    color = "vec3(sqrt(-EYEDIR.x))"
    mode, color = (
        ("", color)
        if not reduced
        else ("render_mode use_half_res_pass;", f"AT_HALF_RES_PASS ? {color} : HALF_RES_COLOR.rgb")
    )
    scene = sv.Scene()
    shader = sv.Shader(f"shader_type sky; {mode} void sky() {{ COLOR = {color}; }}")
    scene.environment.sky = sv.Sky(sv.ShaderMaterial(shader))
    with sv.Viewer(scene, (32, 24), backend) as viewer, warnings.catch_warnings(action="ignore"):
        viewer.controls.debug = "nan"
        is_marked = (viewer.frame().linear[..., :3] == (1, 0, 1)).all(axis=2)
        assert is_marked[:, 16:].all() and not is_marked[:, :14].any()
        assert "NaN" in describe_pixel(viewer.picture, (0.9, 0.5))
        assert "NaN" not in describe_pixel(viewer.picture, (0.1, 0.5))


@pytest.mark.parametrize(
    ("code", "doc"),
    [
        ("/** Two\n * [b]lines[/b]. */\nuniform float a;", "Two lines."),
        ("/** Short. */ uniform float a; // Not this.", "Short."),
        ("/** Of b. */\nuniform float b;\nuniform float a;", ""),
        ("/* Plain. */\nuniform float a;", ""),
        ("// Above.\nuniform float a; // After.", "Above. After."),
        ("// uniform float old;\nuniform float a;", ""),
        ("// A heading.\n\nuniform float a;", ""),
    ],
)
def test_a_uniform_keeps_its_comment(code, doc):
    assert sv.Shader(f"shader_type sky;\n{code}\nvoid sky() {{}}").uniforms["a"].doc == doc
