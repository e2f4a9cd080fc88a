"""Past a limit a shader is refused by name; just inside it, it still runs."""

from pathlib import Path

import pytest
from sky.language.probe import draw, shader

from skyvale.core.errors import ShaderError
from skyvale.sky.language import Variant, compile_shader, write_wgsl


def numbered(first, template, count):
    return "\n".join([first, *(template.format(n=n, before=n - 1) for n in range(1, count + 1))])


def call_chain(count, calls="f{before}(x)"):
    template = "float f{n}(float x) {{ return " + calls + "; }}"
    functions = numbered("float f0(float x) { return x + 1.0; }", template, count)
    return shader(f"COLOR.r = f{count}(TIME);", functions)


def nested(opening, inner, closing, depth):
    return opening * depth + inner + closing * depth


TOO_MUCH = {
    "characters": shader("//" + "x" * 1_000_000),
    "tokens": shader(";" * 300_000),
    "word": shader("float " + "a" * 5000 + ";"),
    "macros expand": shader(
        "M40", numbered("#define M0 ;", "#define M{n} M{before} M{before}", 40)
    ),
    "expand to": shader(nested("F(", ";", ")", 40), "#define F(x) x x"),
    "macros are nested": shader("M60", numbered("#define M0", "#define M{n} M{before}", 60)),
    "code is nested": shader(f"ALPHA = {nested('(', '1.0', ')', 5000)};"),
    "is nested": shader(nested("{", "", "}", 5000)),
    "nested too": shader("COLOR = COLOR" + ".xyz" * 5000 + ";"),
    "too deeply": shader("", f"#if {'!' * 5000}1\n#endif"),
    "calls are nested": call_chain(2000),
    "loops and switches": call_chain(13, "0.0; for (;;) return f{before}(x)"),
    "too large": call_chain(40, "f{before}(f{before}(x))"),
    "elements": shader("float a[1000000];"),
    "arrays counted": shader("".join(f"float a{n}[16000];" for n in range(100))),
    "variable may hold": shader("vec4 a[300];"),
    "overloads": shader("", numbered("", "void f(int a[{n}]) {{}}", 200)),
    "unbounded loops": shader("while (TIME > 0.0) {}" * 300),
    "50,000 operations": shader(f"ALPHA = TIME{' + TIME' * 51_000};"),
    "it has more than": shader(f"for (int i = 1; {'i < 5 && ' * 30_000} true; i *= 1) {{}}"),
    "each use the last": shader(f"ALPHA = TIME{' + TIME' * 16_000};"),
    "write a loop": shader(
        "float y; f(y); f(y); f(y);", f"void f(inout float x) {{ x = x{' + TIME' * 1500}; }}"
    ),
    "heavy functions": shader("COLOR = sin(COLOR);" * 1300),
    "in a loop": shader("for (int i = 0; i < 20; i++) ALPHA++;" * 500),
    "struct may hold": shader("", "struct A { float a[10000], b[10000]; };"),
    "structs are nested": shader(
        "", numbered("struct S0 { int a; };", "struct S{n} {{ S{before} a; }};", 30)
    ),
    "uniforms hold": shader("", "uniform mat4 a[1000]; uniform mat4 b[1000];"),
    "parameters": shader("", f"void f({', '.join(f'int a{n}' for n in range(300))}) {{}}"),
}


@pytest.mark.parametrize("words", TOO_MUCH)
def test_too_much_is_refused(words):
    with pytest.raises(ShaderError, match=words):
        write_wgsl(compile_shader(TOO_MUCH[words]), Variant())


def test_loops_are_kept_where_unrolling_would_pass_the_limit():
    def loops_left(count):
        code = shader("for (int i = 0; i < 16; i++) COLOR = sin(COLOR);" * count)
        return write_wgsl(compile_shader(code), Variant()).wgsl.count("loop {")

    assert (loops_left(10), loops_left(100)) == (0, 100)


def test_includes_have_a_depth():
    def read(name, _including):
        return Path(name), f'#include "{name}x"'

    with pytest.raises(ShaderError, match="25 deep"):
        compile_shader('#include "x"', None, read)


def test_includes_have_a_number():
    with pytest.raises(ShaderError, match="500 #include"):
        compile_shader('#include "x"\n' * 600, None, lambda name, _: (Path(name), ""))


TABLE = ", ".join(f"vec2({n}, -{n})" for n in range(1900))
CHAIN = (
    "if (TIME > 900.0) COLOR.r = 0.0; else if (TIME > 800.0) COLOR.r = 1.0; else if (TIME > 0.0) {"
)
WITHIN = {
    "brackets": (shader(f"COLOR.r = {nested('abs(', 'TIME', ')', 95)};"), 2.5),
    "choices": (shader(f"COLOR.r = {'TIME < 0.0 ? -TIME : ' * 90} TIME;"), 2.5),
    "blocks": (shader(nested(CHAIN, "COLOR.r = TIME;", "}", 32)), 2.5),
    "switches": (
        shader(
            nested("switch (int(TIME)) { case 1: ALPHA++; default: ", "COLOR.r = TIME;", "}", 12)
        ),
        2.5,
    ),
    "tables": (
        shader(
            f"vec2 b[] = {{{TABLE}}}; COLOR.r = A[int(TIME * 400.0)].x + b[int(TIME)].y + b[7].x;",
            f"uniform float spare; const vec2 A[] = {{{TABLE}}};",
        ),
        1005,
    ),
    "calls": (call_chain(250), 3.5),
    "a long sum": (shader(f"COLOR.r = TIME{' + TIME' * 1999};"), 5000),
    "several long sums": (shader(f"COLOR.r += TIME{' + TIME' * 1999};" * 3), 15_000),
    "a long else if": (
        shader(" else ".join(f"if (TIME > {n}.0) COLOR.r = {n}.0;" for n in range(200, 0, -1))),
        2,
    ),
    "a chain of constants": (
        shader(
            "COLOR.r = C1500;",
            numbered("const float C0 = sqrt(4.0);", "const float C{n} = C{before};", 1500),
        ),
        2,
    ),
}


@pytest.mark.parametrize("name", WITHIN)
def test_what_is_within_the_limits_runs(gpu, name):
    code, expected = WITHIN[name]
    assert draw(gpu, code)[0, 0, 0] == expected
