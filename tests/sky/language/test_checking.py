"""What the compiler accepts, what it reports of a shader, and how it words a fault."""

from pathlib import Path

import pytest
from sky.language.probe import shader

from skyvale.core.errors import ShaderError, SkyvaleError
from skyvale.sky.language import Sampling, Variant, compile_shader, write_wgsl

# The fault is at the @.
IN_SKY = [
    ("FOG = @vec4(mat2(1.0));", r"cannot be made from \(mat2\)"),
    ("COLOR = @FOG;", r"take \.xyz of it"),
    ("COLOR = @ALPHA;", r"write vec3\(…\)"),
    ("ALPHA = 1.0\n\n@COLOR = EYEDIR;", "';' at the end of line 4"),
    ("float x = 1.0\n@COLOR = EYEDIR;", "';' at the end of line 4"),
    ("if (true) { }\n@void late() {}", r"inside sky\(\); is a '}' missing"),
    ("COLOR = @EYE_DIR;", "did you mean 'EYEDIR'"),
    ("COLOR = @saturate(COLOR);", "uses clamp"),
    ("COLOR = @normalise(COLOR);", "did you mean 'normalize'"),
    ("@vec5 v;", "unknown type"),
    ("float x = @1;", "write 1.0"),
    ("float x = ALPHA @* 2;", "write 2.0"),
    ("int n = 4; float x = @n;", r"convert it with float\(\)"),
    ("int n = 4; COLOR = @vec3(n);", r"cannot be made from \(int\)"),
    ("COLOR = @vec3(FOG);", "cannot be made"),
    ("mat2 m = @mat2(1.0, 0.0, 0.0, 1.0);", "2 columns"),
    ("ALPHA = ALPHA @% 0.5;", "use mod"),
    ("bool b = COLOR @< COLOR;", "lessThan"),
    ("ALPHA @*= COLOR;", "does not fit"),
    ("COLOR = @mix(COLOR, SCREEN_UV, 0.5);", r"it takes .*\(vec3, vec3, float\)"),
    ("COLOR = @pow(COLOR, 2.0);", "cannot take"),
    ("if (@ALPHA) {}", "must be bool"),
    ("ALPHA = true ? 1.0 : @1;", "second choice"),
    ("@EYEDIR.x = 1.0;", "read-only"),
    ("const float k = 1.0; @k++;", "constant"),
    ("const float k = @ALPHA;", "a constant is needed"),
    ("COLOR.@rr = SCREEN_UV;", "repeats a component"),
    ("ALPHA = SCREEN_UV.@z;", "no member"),
    ("ALPHA = FOG.@xg.x;", "no member"),
    ("ALPHA = modf(1.5, @0.5);", "'out' argument"),
    ("float a[2] = {0.0, 1.0}; ALPHA = a[@2];", "outside 0 to 1"),
    ("float a[2] = @{0.0};", "needs 2 values"),
    ("int n = 2; float a[@n];", "constant integer"),
    ("float @a[];", "needs a size"),
    ("float a[1], b[1]; bool same = a @== b;", "cannot be applied"),
    ("int n = 1 @/ 0;", "division by zero"),
    ("float a; float @a;", "already the name"),
    ("float @TIME;", "already the name of a built-in"),
    ("{ float a; } ALPHA = @a;", "unknown name"),
    ("float a = 0.5\n@float b;", "expected ',' or ';'"),
    ("ALPHA = @1f;", "write 1.0"),
    ("int n = @4294967296;", "32 bits"),
    ("ALPHA = 1.0 @×2.0;", "U\\+00D7"),
    ("@break;", "outside a loop"),
    ("switch (1) { case 1: @continue; }", "outside a loop"),
    ("switch (1) { case 1: break; @case 1: break; }", "same label"),
    ("int i; for (@i = 0; i < 2; i++) {}", "a declaration"),
    ("@discard;", "cannot discard"),
    ("@return;", "cannot use 'return'"),
    ("@/* never closed", "never closed"),
]
AT_TOP = [
    ("@precision highp float;", "remove this line"),
    ("float f() { return @g(); } float g() { return 1.0; }", "defined further down"),
    ("float f() { return @gone(); } float g() { return gone(); }", "unknown function"),
    ("float @level = 0.5;", "'const' or 'uniform'"),
    ("@varying vec3 v;", "cannot use"),
    ("render_mode @use_half_res;", "did you mean 'use_half_res_pass'"),
    ("render_mode disable_fog, @disable_fog;", "twice"),
    ("uniform vec4 c : @hint_color;", "write 'source_color'"),
    ("uniform sampler2D t : @hint_black;", "write 'hint_default_black'"),
    ("uniform float f : @source_color;", "not float"),
    ("uniform sampler2D t : filter_linear, @filter_nearest;", "conflicts"),
    ("uniform sampler2D t : @hint_depth_texture;", "cannot use"),
    ("uniform float a[2] @= {1.0, 2.0};", "no default"),
    ("uniform float f = @sin(1.0);", "plain numbers"),
    ("uniform float f; const float g = @f;", "a constant is needed"),
    ("uniform float f; void g() { @f = 1.0; }", "uniform"),
    ("uniform float f; void g(float @f) {}", "already the name of a uniform"),
    ("float f() { return @EYEDIR.y; }", "only in sky"),
    ("void fragment() { @COLOR = vec3(1.0); }", "rename fragment"),
    ("float f(float x) { return @f(x); }", "recursion"),
    ("float f() { float x;\n@}", "must return"),
    ("vec3 f() { return @1.0; }", "must be vec3"),
    ("void f(int x) {} void @f(int y) {}", "already defined"),
    ("float @mix(float x) { return x; }", "built-in function"),
    ("void f(@void) {}", "cannot be void"),
    ("struct Ray { vec3 origin; }; float f(Ray r) { return r.@orign.x; }", "did you mean"),
    ("#@version 450", "unknown directive"),
    ("#define A 1\n#define @A 2", "already defined"),
    ("#undef @CURRENT_RENDERER", "predefined"),
    ("#define A A\nconst int n = @A;", "names itself"),
    ("#define F(x) x\nconst int n = @F(1, 2);", "takes 1 arguments"),
    ("#define BAD (1.0 + \\\n missing)\n/* a\nb */ const float f = @BAD;", "'missing'"),
    ("#if @QUALITY > 1\n#endif", "not a macro"),
    ("#@if 1", "no #endif"),
    ("#if 1\n#else\n#@elif 1\n#endif", "after #else"),
    ("#@error too old", "too old"),
]
FAULTS = [(shader(body), words) for body, words in IN_SKY] + [
    *((shader("", before), words) for before, words in AT_TOP),
    ("@void sky() {}", "shader_type sky"),
    ("shader_type @spatial;", "'spatial' shader"),
]


@pytest.mark.parametrize(("marked", "words"), FAULTS)
def test_a_fault_is_named_at_its_place(marked, words):
    before = marked.partition("@")[0].split("\n")
    with pytest.raises(ShaderError, match=words) as caught:
        compile_shader(marked.replace("@", ""))
    assert (caught.value.line, caught.value.column) == (len(before), len(before[-1]) + 1)
    assert caught.value.source_line.startswith(before[-1])


def test_uniforms_are_described():
    program = compile_shader("""shader_type sky; render_mode use_half_res_pass, disable_fog;
        group_uniforms clouds.shape;
        uniform highp float cover : hint_range(-0.1, TAU, 1) = 1;
        uniform int style : hint_enum("Flat", "\\"Puffy\\"") = -2;
        group_uniforms;
        uniform vec4 tint : source_color;
        uniform vec3 raw : source_color, color_conversion_disabled = vec3(0.5, -1, 1e-20);
        uniform mat2 turns[2];
        global uniform mat2 spin = mat2(vec2(1, 2), vec2(3, 4));
        uniform sampler3D noise : filter_nearest, repeat_disable, hint_default_black;
        uniform samplerCube stars : filter_linear_mipmap_anisotropic;""")
    cover, style, tint, raw, turns, spin, noise, stars = program.uniforms.values()
    assert (cover.group, cover.default, cover.range) == (
        "clouds.shape",
        (1.0,),
        (-0.1, 6.283185, 1),
    )
    assert (style.choices, style.default, style.line) == (("Flat", '"Puffy"'), (-2,), 4)
    assert (tint.group, tint.source_color, tint.default) == ("", True, (0, 0, 0, 1))
    assert not raw.source_color
    assert raw.default == pytest.approx((0.5, -1, 1e-20), rel=1e-6, abs=0)
    assert (turns.length, turns.default) == (2, (1, 0, 0, 1) * 2)
    assert (spin.is_global, spin.default) == (True, (1, 2, 3, 4))
    assert noise.sampling == Sampling("3d", True, False, False, False, (0, 0, 0, 1))
    assert stars.sampling == Sampling("cube", anisotropic=True)
    assert program.render_modes == {"use_half_res_pass", "disable_fog"}
    assert "no sky() function" in program.warnings[0]


@pytest.mark.parametrize(
    ("directives", "expected"),
    [
        ("#define SUM(a, b) a + b\n#define N SUM(1, SUM(max(2, 3), 4)) * 2", 12),
        ("#define A B\n#define B 3\n#define N A\n#undef B\n#define B 4", 4),
        ("#define JOIN(a, b) a ## b\n#define AB 7\n#define N JOIN(A, B) + JOIN(1, 0)", 17),
        ("#define STEPS 6\n#define N int(STEPS.0)", 6),
        ("#define N \\\n (2) // 3", 2),
        (
            "#if 0\n#error it's 'skipped\n#if x\n#endif\n"
            "#elif 1.5 > 1\n#define N 1\n#else\n#define N 2\n#endif",
            1,
        ),
        ("#if defined(Q) && Q > 1 || !defined Q and 7 / 2 == 3\n#define N 5\n#endif", 5),
        (
            "#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS\n"
            " #ifndef N\n  #define N 8\n #endif\n#endif",
            8,
        ),
    ],
)
def test_the_preprocessor(directives, expected):
    program = compile_shader(f"shader_type sky;\n{directives}\nuniform int n = N;")
    assert program.uniforms["n"].default == (expected,)


def compile_files(files):
    def read(name, _including):
        if name not in files:
            raise SkyvaleError("no such file")
        return Path(name), files[name]

    return compile_shader(files["main"], Path("main"), read)


def test_a_file_is_included_once():
    files = {
        "main": shader("", '#include "a"\n#include "b"'),
        "a": '#include "b"',
        "b": "uniform int n;",
    }
    assert compile_files(files).includes == (Path("a"), Path("b"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("int n;", "'const' or 'uniform'"),
        ('#include "a"', "cycle"),
        ('#include "c"', "no such file"),
    ],
)
def test_a_fault_in_an_include_names_the_chain(text, words):
    files = {"main": shader("", '#include "a"'), "a": '\n\n#include "b"', "b": text}
    with pytest.raises(ShaderError, match=words) as caught:
        compile_files(files)
    assert (caught.value.path, caught.value.line) == (Path("b"), 1)
    assert caught.value.notes == ("  included from a:3:10", "  included from main:2:10")


def test_a_byte_order_mark_and_crlf_change_nothing():
    code = shader("COLOR = N; // небо", "#define N \\\n EYEDIR")
    saved = "\ufeff" + code.replace("\n", "\r\n")
    assert write_wgsl(compile_shader(saved), Variant()) == write_wgsl(
        compile_shader(code), Variant()
    )
