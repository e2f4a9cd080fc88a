"""Shaders that skyvale draws, with the verdict that Godot 4.7 gave on each."""


def shader(head="", body=""):
    return f"shader_type sky;\n{head}\nvoid sky() {{\nCOLOR = vec3(0.25);\n{body}\n}}\n"


def switch(cases):
    loop = f"for (int i = 0; i < 3; i++) {{\nswitch (i) {{\n{cases}\n}}\nCOLOR.g += 0.125;\n}}"
    return shader("const int ONE = 1;", loop)


READ = "vec3 read(sampler2D s) { return texture(s, vec2(0.5)).rgb; }\n"
CUBE = "vec3 up(float y, samplerCube c) { return texture(c, vec3(0, y, 0)).rgb; }\n"
TWO = "float two(float x) { return 2.0 * x; }\n"
STEP = "COLOR.r += 0.25;"

# Godot refuses each, and accepts its converted copy. The text is part of our message.
CONVERTED = {
    "wind": (shader("", "COLOR.rg += WIND_OFFSET + 0.01 * WIND;"), "'WIND_OFFSET' is an ext"),
    "quality": (shader("const int N = 2 * QUALITY;", "COLOR *= float(N);"), "'QUALITY'"),
    "rain": (shader("", "const float a = RAIN; const float b = a + SNOW; COLOR += b;"), "'RAIN'"),
    "pixel": (shader("", "COLOR *= sign(PIXEL_ANGLE);"), "'PIXEL_ANGLE'"),
    "land": (shader("", "COLOR *= land_shadow(vec3(land_height(vec2(0))));"), "'land_shadow'"),
    "arithmetic": (shader("uniform float a = 1.0 / 3.0;", "COLOR *= a;"), "plain numbers"),
    "named default": (shader("uniform vec2 a = vec2(PI, 1e-9);", "COLOR *= a.x;"), "plain numb"),
    "matrix default": (shader("uniform mat2 a = mat2(-PI);", "COLOR *= -a[0].x;"), "plain numb"),
    "narrowed default": (shader("uniform int a = int(2.5);", "COLOR *= float(a);"), "plain numb"),
    "radiance": (shader(CUBE, "COLOR += 0.0 * up(1.0, RADIANCE);"), "pass RADIANCE"),
    "radiance passed on": (
        shader(
            CUBE + "vec3 on(samplerCube c) { return up(1.0, c); }", "COLOR += 0.0 * on(RADIANCE);"
        ),
        "pass RADIANCE",
    ),
    "two filters": (
        shader(
            READ + "uniform sampler2D a : filter_nearest;\nuniform sampler2D b;",
            "COLOR = read(a) + read(b);",
        ),
        "same filter",
    ),
    "reserved local": (shader("", "float smooth = 2.0; COLOR *= smooth;"), "reserves"),
    "reserved member": (shader("struct S { float flat; };", "COLOR *= S(2.0).flat;"), "reserves"),
    "built-in parameter": (
        shader("vec3 f(vec3 EYEDIR) { return EYEDIR; }", "COLOR = f(COLOR);"),
        "reserves",
    ),
    "hidden function": (
        shader("", "float length = 2.0; COLOR *= length * length(vec2(1));"),
        "hides",
    ),
    "hidden by a parameter": (
        shader(TWO + "float f(float two) { return two(two); }", "COLOR *= f(1.0);"),
        "hides",
    ),
    "precise bool": (shader("", "highp bool b = true;"), "precision"),
    "precise constructor": (shader("", "COLOR = highp vec3(1.0);"), "precision"),
    "no group": (shader("group_uniforms;"), "close a group"),
    "overloaded literal": (
        shader(TWO + "vec2 two(vec2 x) { return x; }", "COLOR *= two(1);"),
        "overloads",
    ),
    "const parameter": (
        shader("uniform float a = 2.0;\nfloat f(const float x) { return x; }", "COLOR *= f(a);"),
        "'const' parameter",
    ),
    "mix by a bool": (shader("", "COLOR.r = mix(0.0, 1.0, TIME < 9.0);"), "single bool"),
    "call in a size": (
        shader("const int N = max(1, 2);", "float a[N] = {1.0, 2.0}; COLOR *= a[1];"),
        "this size",
    ),
    "choice in a size": (shader("", "float a[true ? 2 : 1];"), "this size"),
    "call in a range": (shader("uniform float a : hint_range(0.0, max(1.0, 2.0));"), "this range"),
    "call in a table": (
        shader("const float A[2] = {sqrt(4.0), 1.0};", "COLOR *= A[0];"),
        "round a call",
    ),
    "member in a call": (
        shader("const vec2 V = vec2(4);\nconst float A = sqrt(V.x);", "COLOR *= A;"),
        "round the call",
    ),
    "constructor in a call": (
        shader("const vec2 A = normalize(vec2(PI, 1.0));", "COLOR *= A.x;"),
        "round the call",
    ),
    "label by sum": (switch(f"case ONE + 1: {STEP} break;"), "as a label"),
    "unsigned label": (shader("", f"switch (1u) {{ case 1: {STEP} break; }}"), "as a label"),
    "last case open": (switch(f"case 1: {STEP}"), "last case"),
    "empty switch": (switch(""), "last case"),
    "early break": (
        switch(f"case 1: if (TIME > 9.0) {{ break; }} {STEP} break;"),
        "nothing may follow",
    ),
    "loop in a case": (
        switch(f"case 1: while (true) {{ {STEP} break; }} {STEP} break;"),
        "nothing may follow",
    ),
    "dead code": (switch(f"case 1: break; {STEP} case 2: {STEP} break;"), "nothing may follow"),
    "minus in a range": (shader("uniform float a : hint_range(-1.0 / 2.0, 1.0);"), "this range"),
    "alias as a size": (shader("const int N = 2, M = N;", "float a[M];"), "this size"),
    "masked vector": (
        shader("", "ivec2 a = ivec2(EYEDIR.xy) & 1 + 2 | (3 ^ ivec2(1));"),
        "needs two ivec2",
    ),
    "assignment compared": (shader("", f"float a; if ((a = 2.0) > 1.0) {STEP}"), "the brackets"),
    "assignment on the right": (shader("", "float a; COLOR *= 2.0 * (a = 2.0);"), "the brackets"),
    "same matrix": (shader("", "mat2 a = mat2(2.0), b = mat2(a);"), "from another"),
    "pi in a range": (shader("uniform float a : hint_range(0.0, TAU);"), "this range"),
    "constant time": (
        shader("const float T = TIME + 1.0;\nconst float U = T * 2.0;", "COLOR *= U;"),
        "use 'TIME'",
    ),
    "constant rain": (shader("const float T = 2.0 + RAIN;", "COLOR *= T;"), "use 'RAIN'"),
    "constant inverse": (
        shader("const mat2 M = inverse(mat2(2.0));", "COLOR *= M[0].x;"),
        "use 'inverse'",
    ),
    "copied table": (
        shader("const float A[2] = {1.0, 2.0};\nconst float B[2] = A;", "COLOR *= B[1];"),
        "list of its",
    ),
    "component": (
        shader("uniform sampler2D s;", "COLOR = textureGather(s, SCREEN_UV, max(1, 2)).rgb;"),
        "this component",
    ),
    "built-in local": (
        shader("vec3 f() { vec3 EYEDIR = vec3(1); return EYEDIR; }", "COLOR = f();"),
        "reserves",
    ),
    "semicolon": (shader("float f() { return 1.0; };"), "no ';'"),
    "huge": (shader("", "COLOR = min(COLOR, 1e40);"), "too large"),
    "joined line": (shader("", "COLOR = \\\nvec3(1);"), "backslash"),
    "glued macro": (shader("#define N 2", "COLOR *= N.0;"), "space after a macro"),
    "bare macro": (shader("#define A(x) x", "float A = 1.0;"), "needs its arguments"),
    "open paste": (shader("#define A a##"), "'##'"),
    "idle condition": (shader("#if 1\n#elif NOPE\n#endif"), "not a macro"),
    "spaced directive": (shader("# define A 2.0", "COLOR *= A;"), "no space"),
    "words after endif": (shader("#ifndef A\n#endif A"), "no more words"),
    "no parameter": (shader("#define A() 2.0", "COLOR *= A();"), "need a parameter"),
    "long macro call": (shader("#define A(x, y) x * y", "COLOR *= A(1.0,\n2.0);"), "one line"),
    "empty argument": (shader("#define A(x, y) x y", "COLOR *= A(, 2.0);"), "empty argument"),
    "compared defined": (shader("#if defined(A) == 0\n#endif"), "after defined"),
}

# Godot refuses each, and only the author can rewrite it.
REFUSED = {
    "reserved uniform": (shader("uniform float flat;"), "reserves"),
    "two constants": (shader("const float T = TIME, U = 1.0;"), "global constant"),
    "element out": (shader("void f(out float v) { v = 1.0; }", "f(COLOR[0]);"), "'out' argument"),
    "constructor first": (shader("", "vec3(1.0);"), "begin with a constructor"),
    "count in a condition": (shader("", "for (int i = 0; i++, i < 3;) {}"), "is a bool"),
    "radiance gradient": (
        shader("", "COLOR = textureGrad(RADIANCE, EYEDIR, EYEDIR, EYEDIR).rgb;"),
        "textureLod",
    ),
    "array hint": (shader("uniform float a[2] : hint_range(0.0, 1.0);"), "on an array"),
    "two hints": (shader('uniform int a : hint_range(0, 1), hint_enum("A");'), "not both"),
    "screen": (
        shader("uniform sampler2D s : hint_screen_texture;", "COLOR = texture(s, SCREEN_UV).rgb;"),
        "screen texture",
    ),
    "literal exponent": (shader("", "COLOR.r = ldexp(1.0, 2);"), "in a variable"),
    "cube array": (
        shader("uniform samplerCubeArray s;", "int n = textureQueryLevels(s);"),
        "samplerCubeArray",
    ),
    "continue": (switch("case 1: continue; default: break;"), "'continue'"),
    "default first": (switch(f"default: {STEP} case 1: break;"), "run on"),
}

# Each is close to one of those above, and Godot accepts it.
ACCEPTED = {
    "own wind": shader(
        "uniform vec2 WIND;\nfloat land_height(vec2 p) { return p.x; }",
        "COLOR *= land_height(WIND);",
    ),
    "assignments": shader("", "float a, b = (a = 1.0); a = sin(b = 2.0); COLOR *= (a += b) * 2.0;"),
    "roots": shader("float cloud_shadow(vec3 p) { return 1.0; }"),
    "plain defaults": shader(
        "uniform vec3 a = -vec3(1, vec2(-2.0));\nuniform float b = (1);\n"
        "uniform mat2 m = mat2(1.0);"
    ),
    "one filter": shader(
        READ + "uniform sampler2D a : source_color;\nuniform sampler2D b;",
        "COLOR = read(a) + read(b);",
    ),
    "named like a function": shader(
        "float f(float length) { return length(vec2(length)); }",
        "float length = length(COLOR); COLOR *= f(length);",
    ),
    "elements out": shader(
        "void f(out vec2 v) { v = vec2(1); }", "vec2 a[2]; f(a[0]); f(COLOR.xy);"
    ),
    "semicolons": shader("struct S { float a; };", "; if (true) {}; for (;;) { break; }"),
    "converted literal": shader(TWO, "COLOR *= two(1);"),
    "const local": shader(
        "float f(const float x) { return x; }", "const float a = TIME; COLOR *= f(a) + f(2.0 * PI);"
    ),
    "folded": shader(
        "const int N = 2;\nconst int M = N * 2 + 1;\n"
        "uniform float u : hint_range(-1.0, (-1.0) / 3.0 + 1.0);",
        "float a[M - N];",
    ),
    "constant call": shader(
        "const float H = 0.5;\nconst vec2 A = normalize(vec2(1.0, 2.0) * H);\n"
        "const float B = 2.0 * sqrt(A.x);"
    ),
    "masks": shader("", "ivec2 a = ivec2(EYEDIR.xy) & ivec2(1); a &= 1; a = a >> 1;"),
    "switch": switch(
        f"case -1: case ONE: {STEP} case 2: {{ {STEP} break; }} "
        f"default: if (i > 0) break; {STEP} break;"
    ),
    "nested switch": switch(
        f"case 1: switch (i) {{ case 1: {STEP} break; }} break; case 2: if (i > 0) {{ break; }}"
    ),
    "macros": shader(
        "#define A(x) (x * 2.0)\n#if defined(A) && !defined(B) // Yes.\n#endif // A",
        "COLOR *= A(A(1.0));",
    ),
}
