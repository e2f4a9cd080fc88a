import numpy as np
import pytest
from sky.language.godot_cases import ACCEPTED, CONVERTED, REFUSED, shader

import skyvale as sv
from skyvale.formats.godot.copies import for_godot, refusals
from skyvale.sky.language.extensions import STAND_INS
from skyvale.sky.language.parse.library import EXTENSIONS, LAND_FUNCTIONS


@pytest.mark.parametrize("name", ACCEPTED)
def test_what_godot_accepts_is_not_refused(name):
    assert refusals(sv.Shader(ACCEPTED[name])) == []


@pytest.mark.parametrize("name", CONVERTED)
def test_a_refusal_says_why_and_a_copy_has_none(name):
    code, reason = CONVERTED[name]
    assert any(reason in error.message for error in refusals(sv.Shader(code)))
    assert refusals(sv.Shader(for_godot(sv.Shader(code)))) == []


@pytest.mark.parametrize("name", REFUSED)
def test_what_only_the_author_can_rewrite_is_not_converted(name):
    code, reason = REFUSED[name]
    (error,) = refusals(sv.Shader(code))
    assert reason in error.message
    with pytest.raises(sv.ShaderError) as raised:
        for_godot(sv.Shader(code))
    assert (raised.value.message, raised.value.line) == (error.message, error.line)


def test_a_copy_draws_what_its_original_does(gpu):
    renderer = sv.Renderer((4, 4), gpu.adapter.backend, antialiasing="none")

    def drawn(code):
        sky = sv.Sky(sv.ShaderMaterial(sv.Shader(code)), radiance_size=32)
        return renderer.render(sv.Scene(environment=sv.Environment(sky=sky)), time=2.0).linear

    for name in ("wind", "matrix default", "constant time", "loop in a case", "two filters"):
        code = CONVERTED[name][0]
        assert not np.allclose(drawn(code)[..., :3], 0.25), name
        assert np.array_equal(drawn(for_godot(sv.Shader(code))), drawn(code)), name


def test_every_extension_has_a_stand_in_of_its_type():
    uses = [f"{type} v{name} = {name};" for name, type in EXTENSIONS.items()]
    uses += [
        f"{form.split()[0]} v{n} = {n}({form.split()[1]}(0));" for n, form in LAND_FUNCTIONS.items()
    ]
    original = sv.Shader(shader("", "\n".join(uses)))
    assert len(refusals(original)) == len(STAND_INS)
    assert sv.Shader(for_godot(original)).program.builtins.isdisjoint(STAND_INS)


def test_a_copy_keeps_the_comments_and_layout_of_its_includes():
    included = (
        "#define HALF(x) (x / 2.0)\n\n/** How much. */\nuniform float a = 1.0 / 4.0; // Some.\n"
    )
    code = 'shader_type sky;\n#include "a"\n\nvoid sky() {\n\tCOLOR.r = a * RAIN; // Red.\n}\n'
    copy = for_godot(sv.Shader(code, None, lambda name, _: (name, included)))
    assert "\n/** How much. */\nuniform float a = 0.25;" in copy
    assert copy.endswith("\n\nvoid sky() {\n\tCOLOR.r = a * skyvale_rain; // Red.\n}\n")
    assert "#" not in copy


def faults(code):
    with pytest.raises(sv.ShaderError) as raised:
        sv.Shader(code)
    return [error.line for error in (raised.value, *raised.value.others)]


def test_each_fault_is_found_and_none_that_follows_from_another():
    code = """shader_type sky;
        uniform float gain : hint_rang(0.0, 1.0);
        float f(float x) { return x * 2; }
        void sky() {
            float a = 1, b = 2.0;
            for (int i = 0; i < 2.0; i++) { COLOR.r += 1.0; }
            if (true) { COLOR = EYE_DIR; } else { COLOR = vec3(a * b * gain * f(1.0)); }
            COLOR *= 2.0
            float c = 1.0;
            COLOR *= c;
            COLOR = nothing;
        }"""
    assert faults(code) == [2, 3, 5, 6, 7, 9, 11]


def test_the_search_for_faults_ends_at_a_missing_brace_and_at_twenty():
    assert faults("shader_type sky;\nfloat f() { return 1.0;\nvoid sky() { COLOR = x; }") == [3]
    assert faults(shader("", "COLOR = x;\n" * 50)) == list(range(5, 25))
