"""A loop runs all its turns or is reported; one with a known bound costs nothing for it."""

import pytest
from sky.language.probe import draw, shader

from skyvale.core.errors import ShaderError
from skyvale.sky.language import Variant, compile_shader, write_wgsl

UNIFORMS = "uniform float one = 1.0; uniform int steps = 20;"
HEADERS = {
    "int i = 0; i < 5; i++": 5,
    "int i = 0; i <= steps; i += 3": 7,
    "int i = 3; i > 7; i++": 0,
    "int i = 10; 0 < i; i -= 4": 3,
    "int i = -1; i <= 1; ++i": 3,
    "int i = 0; i != 6; i += 2": 3,
    "uint i = 1u; i < 100u; i *= 2u": 7,
    "float t = 0.5; t < 4.0; t += 0.5": 7,
    "int i = 0; i < min(steps / 2, 12) && COLOR.r < 4.0; i++": 4,
    "int i = 0; i < 50000; i++": 50000,
}


def watched_lines(body, before=UNIFORMS):
    translation = write_wgsl(
        compile_shader(shader(body, before)), Variant(constants=(("steps", 20),))
    )
    assert ("sky_fault" in translation.wgsl) == bool(translation.loops)
    return [error.line for error in translation.loops]


@pytest.mark.parametrize(("header", "turns"), HEADERS.items())
def test_a_known_bound_is_exact_and_unwatched(gpu, header, turns):
    body = f"for ({header}) COLOR.r += one;"
    assert watched_lines(body) == []
    assert draw(gpu, shader(body, UNIFORMS))[0, 0, 0] == turns


def test_a_large_picture_unrolls_only_loops_that_every_pixel_runs(gpu):
    march = "for (int i = 0; i < steps; i++) COLOR.r += float(i) * one;"
    program = compile_shader(shader(f"{march} if (EYEDIR.z < 0.0) {march}", UNIFORMS))
    variant = Variant(constants=(("steps", 20),), software=True, many_pixels=True)
    assert write_wgsl(program, variant).wgsl.count("loop {") == 1
    assert draw(gpu, program, many_pixels=True)[0, 0, 0] == 380


def test_a_bound_is_followed_through_arguments():
    march = "float march(int n) { float s; for (int i = 0; i < n; i++) s += one; return s; }"
    assert (
        watched_lines("int n = steps * 2; COLOR.r = march(n) + march(3);", UNIFORMS + march) == []
    )


@pytest.mark.parametrize(
    "loop",
    [
        "for (int i = 0; i < 5; i++) { i--; }",
        "for (int i = 0; i < 5; i--) {}",
        "for (int i = 0; i != 5; i += 2) {}",
        "for (uint i = 3u; i >= 0u; i--) {}",
        "for (int i = 0; i <= 2147483647; i++) {}",
        "for (int i = 0; i < 5; i *= 2) {}",
        "for (int i = 0; i < 5 || true; i++) {}",
        "for (float t = 0.0; t < 2e7; t += 1.0) {}",
        "for (int i = 0; i < int(one); i++) {}",
    ],
)
def test_a_bound_that_is_not_proven_is_watched(loop):
    assert watched_lines(loop) == [4]


def test_a_long_watched_loop_still_runs_every_turn(gpu):
    assert (
        draw(gpu, shader("while (COLOR.r < 40000.0) COLOR.r += one;", UNIFORMS))[0, 0, 0] == 40000
    )


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("while (true) { COLOR.r += one; }", 4),
        ("while (COLOR.g < 9.0) COLOR.g += one;\ndo { COLOR.r += one; } while (one > 0.0);", 5),
        ("for (int i = 0; i < int(one) * 9; i++)\nfor (;;) { if (COLOR.r < 0.0) break; }", 5),
        ("while (one > 0.0)\nfor (int i = 0; i < int(one) * 900; i++) COLOR.r += one;", 4),
        ("for (int i = 0; i < 2000; i++)\nfor (int j = 0; j < 2000; j++) COLOR.r += one;", 4),
    ],
)
def test_an_endless_loop_is_named(gpu, body, line):
    with pytest.raises(ShaderError, match="does not end") as caught:
        draw(gpu, shader(body, UNIFORMS), size=(64, 64))
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("body", "total"),
    [
        ("for (int i = 0; i < 300; i++) for (int j = 0; j < 300; j++) COLOR.r += one;", 90000),
        ("COLOR.r = count(count(0.0));", 80000),
        # Neighbours run as one, so the driver counts the turns of both branches.
        ("int n = int(FRAGCOORD.x) * 40000; for (int i = 0; i < n; i++) COLOR.r += one;"
         "for (int i = n; i < 40000; i++) COLOR.r += one;", 40000),
    ],
)  # fmt: skip
def test_the_software_drivers_limit_never_gives_a_silent_wrong_picture(gpu, body, total):
    count = "float count(float s) { for (int i = 0; i < 40000; i++) s += one; return s; }"
    try:
        pixels = draw(gpu, shader(body, UNIFORMS + count), size=(2, 1))
    except ShaderError as error:
        assert "software driver" in error.message
    else:
        assert pixels[0, :, 0].tolist() == [total, total]


def test_many_calls_of_a_bounded_loop_are_refused_before_they_run():
    count = "float count(float s) { for (int i = 0; i < 50000; i++) s += TIME; return s; }"
    with pytest.raises(ShaderError, match="too many turns"):
        watched_lines("COLOR.r = count(COLOR.r);" * 30, count)


MARCH_STEPS = {
    "two results": "int e; float f = frexp(here, e); if (here > 0.7) { sum += light(f); }",
    "skipped": "if (here < 0.5) continue; sum += light(here) * kept;",
    "guarded": "if (here > 0.7) { sum += light(kept); if (sum > 40.0) break; } sum += kept;",
    "two-sided": "if (here < 0.6) { sum += 0.25; i++; } else { sum += light(here + sum); }",
    "left early": "if (here > .98) break; if (here > .3) { sum += light(here); continue; } sum--;",
}


@pytest.mark.parametrize("derivative", ["", "COLOR.g = dFdx(EYEDIR.x);"])
@pytest.mark.parametrize("turn", MARCH_STEPS.values(), ids=MARCH_STEPS)
def test_a_march_gives_the_same_when_it_skips_its_costly_side(gpu, turn, derivative):
    light = """float light(float x) {
        for (int k = 0; k < 40; k++) x = fract(x * 2.0 + 0.25);
        return x + 3.0;
    }"""
    program = compile_shader(
        shader(
            "float sum = 0.0; for (int n = 0; n < 30; n++) { int i = n;"
            "ivec2 at = ivec2(FRAGCOORD.xy);"
            "float here = float((at.x * 37 + at.y * 11 + i * i) % 64) / 64.0;"
            f"float kept = here; kept += 0.5; {turn} }} COLOR.r = sum; {derivative}",
            light,
        )
    )
    assert "glsl_any_wants" in write_wgsl(program, Variant(software=True)).wgsl
    split, plain = (draw(gpu, program, size=(16, 8), software=each) for each in (True, False))
    assert (split == plain).all()
    assert len(set(plain[..., 0].flat)) > 8
