"""A sky that gave NaN says so once, with a count."""

import re
import warnings

import pytest
from render.sky.helpers import material, renderer, scene_with

import skyvale as sv
from skyvale.tools.cli import main

HEAD = "uniform float below = -1.0;\n"
NAN = "sqrt(below)"
LEFT = f"COLOR = vec3(0.5); if (SCREEN_UV.x < 0.25) {{ COLOR.g = {NAN}; }}"


def told(action):
    """For each warning, its counts by their places."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        action()
    assert all(each.category is sv.SkyvaleWarning for each in caught)
    found = (re.findall(r"([\d,]+) samples? ([^,.]+)", str(each.message)) for each in caught)
    return [{place: int(count.replace(",", "")) for count, place in each} for each in found]


@pytest.mark.parametrize("more", ["", "COLOR.b += dFdx(EYEDIR.x);"], ids=["compute", "fragment"])
def test_pixels_on_screen_are_counted_once(backend, more):
    scene, drawer = scene_with(material(LEFT + more, HEAD)), renderer(backend, (36, 23))
    assert told(lambda: list(drawer.frames(scene, 4))) == [{"on screen": 9 * 23}]
    assert told(lambda: drawer.render(scene)) == []


def test_a_later_frame_tells_and_a_sound_sky_is_not_blamed(backend):
    drawer = renderer(backend)
    late = scene_with(material("COLOR = vec3(sqrt(2.5 - TIME));"))
    assert told(lambda: [drawer.render(late, time) for time in range(3)]) == []
    assert told(lambda: drawer.render(late, 3)) == [{"on screen": 32 * 24}]
    sound = scene_with(material(f"COLOR = vec3(1.0 / (below + 1.0)); ALPHA = {NAN};", HEAD))
    assert told(lambda: drawer.render(sound)) == []
    other = scene_with(material(LEFT, HEAD))
    assert told(lambda: drawer.render(other)) == [{"on screen": 8 * 24}]


@pytest.mark.parametrize(("name", "scale"), [("half", 2), ("quarter", 4)])
@pytest.mark.parametrize("output", ["COLOR.r", "ALPHA"])
def test_reduced_passes_are_counted(backend, name, scale, output):
    flag = name.upper()
    body = (
        f"if (AT_{flag}_RES_PASS) {{ {output} = {NAN}; }} else {{ COLOR = {flag}_RES_COLOR.rga; }}"
    )
    scene = scene_with(material(body, f"render_mode use_{name}_res_pass;\n{HEAD}"))
    expected = {"in the half or quarter pass": 32 * 24 // scale**2}
    assert told(lambda: renderer(backend).render(scene)) == [expected]


def test_the_radiance_map_is_counted_even_if_its_frame_is_never_read(backend):
    scene = scene_with(material(f"COLOR = vec3(AT_CUBEMAP_PASS ? {NAN} : 0.5);", HEAD), lit=True)
    drawer = renderer(backend)
    drawer.submit(scene)
    (counts,) = told(lambda: drawer.render(scene))
    assert counts == {"in the radiance map": pytest.approx(64 * 64, rel=0.3)}  # With its border.


def test_tables_and_light_functions_are_counted(backend):
    head = f"""{HEAD} uniform sampler2D table : filter_linear;
        vec3 sun_transmittance(vec3 direction) {{ return vec3({NAN}); }}"""
    table = sv.ShaderTexture(material(LEFT, HEAD), (8, 4))
    sky = material("COLOR = texture(table, SCREEN_UV).rgb;", head, table=table)
    scene = scene_with(sky, lit=True, lights=[sv.DirectionalLight()])
    expected = {"in a ShaderTexture": 8, "from sun_transmittance or cloud_shadow": 1}
    assert told(lambda: renderer(backend).render(scene)) == [expected]


def test_bakes_are_counted_whole(backend):
    scene = scene_with(material(f"COLOR = vec3({NAN});", HEAD))
    baker = sv.Baker(backend)
    assert told(lambda: baker.panorama(scene, (1023, 301))) == [{"in the bake": 1023 * 301}]
    assert told(lambda: baker.cube(scene, 5)) == []
    assert told(lambda: sv.Baker(backend).cube(scene, 5)) == [{"in the bake": 6 * 25}]
    (counts,) = told(lambda: sv.Baker(backend).prefiltered(scene, 32))
    assert set(counts) == {"in the radiance map", "in the bake"}


@pytest.mark.parametrize(
    "words",
    [
        "render -o a.png",
        "render --frames 40 -o film.webp",
        "render --frames 40 --workers 2 -o film.webp",
        "bake --frames 2 -o a.exr",
    ],
)
def test_the_command_line_says_it_in_one_line(backend, tmp_path, monkeypatch, capfd, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.gdshader").write_text(f"shader_type sky; {HEAD} void sky() {{ {LEFT} }}")
    command, *words = words.split()
    assert main([command, "a.gdshader", "--size", "16x8", "--backend", backend, *words]) == 0
    (line,) = (line for line in capfd.readouterr().err.splitlines() if "NaN" in line)
    assert re.match(r"warning: .*a\.gdshader gave NaN, which counts as 0: \d+ samples", line)
