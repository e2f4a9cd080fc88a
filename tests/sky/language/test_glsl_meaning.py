"""Where GLSL and WGSL differ, a sky gets GLSL's answer.

Each case runs twice: with K(x) a constant that the compiler folds, and with it read at run time.
"""

import math

import numpy as np
import pytest
from sky.language.probe import draw, shader

PRELUDE = """shader_type sky;
uniform float zero = 0.0;
struct Pair { vec2 v; mat2 m; float list[2]; };
const float TABLE[3] = {0.5, 1.5, 2.5};
const vec3 AXIS = normalize(vec3(0.0, 3.0, 4.0));
const vec3 TWICE = AXIS * 2.0;
bool bump(inout float x) { x += 1.0; return true; }
void swap(inout float a, inout float b) { float kept = a; a = b; b = kept; }
void both(inout float a, inout float b) { a += 1.0; b = a * 10.0 + b; }
void partly(out vec2 v) { v.x = 7.0; }
float doubled(float x) { x *= 2.0; return x; }
float sometimes(float x) { if (x > 0.0) { return x; } }
float fn(float target) { return target; }
float fn(vec2 __ref) { return __ref.y; }
float[2] pair(float x) { return {x, 2.0 * x}; }
"""
NAN, INF = math.nan, math.inf
CASES = {
    "mod": ("COLOR = vec3(mod(K(-1.0), 3.0), mod(vec2(K(5.5), K(-0.5)), -2.0));", (2, -0.5, -0.5)),
    "integer remainder has the divisor's sign": (
        "COLOR = vec3(ivec3(I(-7), I(7), I(7)) % ivec3(3, -3, 3));",
        (2, -2, 1),
    ),
    "integer division truncates": (
        "COLOR = vec3(ivec3(I(-7), I(7), I(-6)) / ivec3(2, -2, -4));",
        (-3, -3, 1),
    ),
    "integer division that has no value": (
        "int none = I(0), n = I(5); "
        "COLOR = vec3(ivec3(n / none, n % none, I(-2147483648) / findMSB(none)));",
        (5, 0, -(2**31)),
    ),
    "shifts": (
        "COLOR = vec3(float(I(1) << I(33)), vec2(ivec2(I(-8), I(3) << 31) >> I(2)));",
        (2, -2, -(2**29)),
    ),
    "products wrap": (
        "COLOR = vec3(float(I(0x40000001) * 4), float(uint(I(3)) * 0x80000001u >> 24u), 0.0);",
        (4, 128, 0),
    ),
    "constant overflow": (
        "COLOR = vec3(K(1.0) / 0.0, sqrt(K(-1.0)), K(1e38) * 10.0);",
        (INF, NAN, INF),
    ),
    "constant domain errors compile": (
        "COLOR = vec3(isnan(normalize(vec2(K(0.0)))).x ? 1.0 : 2.0, min(exp(K(100.0)), 5.0), 0.0);"
        "COLOR.x = min(COLOR.x, 1.0);",
        (1, 5, 0),
    ),
    "literals have 32 bits": (
        "COLOR = vec3(K(16777216.0) + 1.0 - 16777216.0 < 2.0 ? 1.0 : 0.0,"
        "float(I(-2147483648) >> 30), float(-uint(I(1)) >> 28u));",
        (1, -2, 15),
    ),
    "literals as Godot reads them": (
        "COLOR = vec3(K(1e-20) * 1e20, float(010), .5f + 1. + 2E-1);",
        (0, 10, 1.7),
    ),
    "swizzle assignment": (
        "vec3 v = vec3(K(1.0), 2.0, 3.0); v.xy = v.yx; v.sp *= 2.0; v.zyx.xy[I(1)] += 4.0; "
        "COLOR = v;",
        (4, 5, 6),
    ),
    "only the chosen arm runs": (
        "float a = 0.0, b = 0.0; bool c = K(1.0) > 0.0 ? bump(a) : bump(b);"
        "COLOR = vec3(a, b, (c ? mat2(3.0) : mat2(4.0))[1].y);",
        (1, 0, 3),
    ),
    "choosing arrays and structs": (
        "Pair p = Pair(vec2(1.0), mat2(2.0), {3.0, 4.0}), q; Pair r = K(1.0) > 0.0 ? p : q;"
        "float list[] = K(1.0) < 0.0 ? pair(1.0) : pair(5.0); "
        "COLOR = vec3(r.list[1], list[1], q.v.x);",
        (4, 10, 0),
    ),
    "increments are values, in order": (
        "int i = I(1); int sum = i + i++ * 10 + ++i * 100; float list[3]; i = 0;"
        "list[i++] += 2.0; vec2 v = vec2(K(0.5)); v++; "
        "COLOR = vec3(float(sum), list[0] + float(i), v.y);",
        (311, 3, 1.5),
    ),
    "side effects stay where they are": (
        "float a = 0.0, b = 0.0; bool c = K(1.0) < 0.0 && bump(a); c = K(1.0) > 0.0 || bump(a);"
        "int n = I(3); while (n-- > 0 && bump(b)) {} COLOR = vec3(a, b, float(n));",
        (0, 3, -1),
    ),
    "out parameters are copied": (
        "vec3 v = vec3(K(1.0), 2.0, 3.0); swap(v.x, v.z); float a = 1.0; both(a, a);"
        "partly(v.zy); COLOR = v + vec3(a, 0.0, 0.0);",
        (24, 2, 7),
    ),
    "parameters are assignable": ("float x = K(2.0); COLOR = vec3(doubled(x), x, 0.0);", (4, 2, 0)),
    "locals start at zero on every turn": (
        "for (int i = 0; i < I(40); i++) { float x; vec2 list[2]; x += 1.0; list[1].y += 2.0;"
        "COLOR = vec3(x, list[1]); }",
        (1, 0, 2),
    ),
    "a missing return gives zero": (
        "COLOR = vec3(sometimes(K(-1.0)), sometimes(K(2.0)), 1.0);",
        (0, 2, 1),
    ),
    "switch falls through": (
        "for (int i = 0; i < 3; i++) { switch (I(i)) { case 0: COLOR.x += 1.0;"
        "default: COLOR.y += 1.0; if (i == 2) break; case 1: COLOR.z += 1.0; } }"
        "switch (I(5)) { case 4: COLOR = vec3(9.0); case 5: COLOR.x += 1.0; "
        "case 6: COLOR.x *= 2.0; }"
        "switch (I(1)) { case 2: COLOR = vec3(9.0); break; }",
        (4, 2, 2),
    ),
    "continue reaches the step and the test": (
        "int n = 0; do { n++; if (n > 0) continue; n = 99; } while (n < I(3));"
        "do COLOR.z += 1.0; while (false);"
        "for (int i = 0, j = I(6); i < j; i++, j--) { if (i == 1) continue; COLOR.y += 1.0; }"
        "COLOR.x = float(n);",
        (3, 2, 1),
    ),
    "scalars beside vectors": (
        "vec3 v = vec3(K(0.0), 1.0, 2.0); COLOR = min(v, 1.5) + max(v, 0.5) + clamp(v, 0.25, 1)"
        "+ step(1.0, v) + smoothstep(0, 2, v) + vec3(ivec3(v) | 4);",
        (4.75, 9.5, 12.5),
    ),
    "matrices with scalars": (
        "mat2 m = mat2(vec2(K(1.0), 2.0), vec2(4.0, 8.0));"
        "COLOR = vec3((m + 1.0)[1].x + (3.0 - m)[0].y, (8.0 / m)[1].x + (m / 2.0)[1].y, "
        "(m / m)[0].y);",
        (6, 6, 1),
    ),
    "matrices are resized and multiplied": (
        "mat2 m = mat2(vec2(K(1.0), 2.0), vec2(4.0, 8.0)); vec2 v = vec2(1.0, 10.0); v *= m;"
        "COLOR = vec3(v, 0.0) + mat3(m) * vec3(1.0) + vec3(mat2(mat4(K(3.0)))[1], 0.0);",
        (26, 97, 1),
    ),
    "matrix functions": (
        "mat2 m = outerProduct(vec2(K(1.0), 2.0), vec2(3.0, 5.0));"
        "COLOR = vec3(m[0].y, m[1].x, matrixCompMult(m, m)[1].y);",
        (6, 5, 100),
    ),
    "inverse": (
        "mat4 m = mat4(vec4(K(2.0), 1, 0, 3), vec4(0, 3, 1, 1), vec4(1, 5, 4, 0), "
        "vec4(7, 0, 2, 1));"
        "vec4 v = vec4(1, 2, 3, 4); "
        "COLOR = (inverse(m) * (m * v)).yzw + inverse(mat3(m)) * (mat3(m) * v.xyz)"
        "+ vec3(inverse(mat2(m)) * (mat2(m) * v.xy), 0.0);",
        (4, 7, 7),
    ),
    "equality is one bool": (
        "Pair p = Pair(vec2(1.0), mat2(2.0), pair(1.0)), q = p; q.list[1] += K(1.0);"
        "COLOR = vec3(bvec3(vec2(K(1.0), 2.0) != vec2(1.0, 3.0), p == q, p.m == q.m));",
        (1, 0, 1),
    ),
    "vector tests": (
        "bvec3 b = lessThan(vec3(K(0.0), 1.0, 2.0), vec3(1.0));"
        "COLOR = mix(vec3(1.0), vec3(2.0), not(b)) + vec3(any(b) && !all(b) ? 10.0 : 0.0);",
        (11, 12, 12),
    ),
    "precedence": (
        "int a = I(1), b = 2; COLOR = vec3(float(a | b ^ 3 & 6 << a), vec2(bvec2(a < b, "
        "b > a || a > b && false)));",
        (3, 1, 1),
    ),
    "smoothstep with reversed or equal edges": (
        "COLOR = vec3(smoothstep(K(1.0), 0.0, 0.25), smoothstep(K(0.5), 0.5, vec2(0.4, 0.6)));",
        (0.84375, 0, 1),
    ),
    "small whole powers of negatives": (
        "float x = K(-2.0); COLOR = vec3(pow(x, 2.0), pow(x, 3), pow(vec2(x), vec2(4.0)).y);",
        (4, -8, 16),
    ),
    "clamp with reversed bounds": (
        "COLOR = vec3(clamp(K(0.5), 1.0, 0.25), float(clamp(I(5), 3, 2)), 0.0);",
        (0.25, 2, 0),
    ),
    "halves round to even": (
        "COLOR = vec3(round(vec2(K(2.5), -1.5)), roundEven(K(0.5)));",
        (2, -2, 0),
    ),
    "scalar geometry": (
        "COLOR = vec3(dot(K(2.0), 3.0), normalize(K(-4.0)), "
        "length(K(-2.0)) + distance(K(1.0), 4.0));",
        (6, -1, 5),
    ),
    "isnan and isinf": (
        "float nan = uintBitsToFloat(uint(I(0x7fc00000))), inf = K(-1.0) / 0.0;"
        "COLOR = vec3(isnan(vec3(nan, inf, 1.0))) + 2.0 * vec3(isinf(vec3(nan, inf, 1.0)));",
        (1, 2, 0),
    ),
    "renamed functions": (
        "COLOR = vec3(atan(K(1.0), -1.0), inversesqrt(K(4.0)),"
        "faceforward(vec2(K(1.0), 0.0), vec2(1.0, 0.0), vec2(1.0, 0.0)).x);",
        (0.75 * math.pi, 0.5, -1),
    ),
    "bit functions": (
        "COLOR = vec3(ivec3(bitCount(I(7)) + 10 * findLSB(I(8)) + 100 * findMSB(I(20)),"
        "bitfieldExtract(I(0x70), 4, 3), bitfieldInsert(I(0), 3, 2, 2)));",
        (433, -1, 12),
    ),
    "modf and frexp": (
        "float whole; ivec2 e; COLOR.x = modf(K(-2.25), whole); "
        "COLOR.y = frexp(vec2(K(12.0)), e).x;"
        "COLOR.z = ldexp(whole, e.y);",
        (-0.25, 0.75, -32),
    ),
    "wide products": (
        "uint high, low, carry; int signed_high, signed_low; "
        "umulExtended(uint(I(-1)), 0xffffffffu, high, low);"
        "imulExtended(I(-0x40000000), 12, signed_high, signed_low); uaddCarry(high, 2u, carry);"
        "COLOR = vec3(float(~high + low), float(signed_high), float(carry));",
        (2, -3, 1),
    ),
    "packing": (
        "COLOR = vec3(unpackHalf2x16(packHalf2x16(vec2(K(0.5), -3.0))),"
        "float(packUnorm4x8(vec4(K(0.0), 1.0, 0.0, 0.0))));",
        (0.5, -3, 0xFF00),
    ),
    "floats truncate to integers": (
        "COLOR = vec3(float(int(K(-1.9))), float(uint(K(2.9))), float(uint(K(-3.0))));",
        (-1, 2, 0),
    ),
    "constants take run-time indices and calls": (
        "COLOR = vec3(TABLE[I(2)], TWICE[I(1)], float(TABLE.length()));",
        (2.5, 1.2, 3),
    ),
    "indices stay in range": (
        "float list[2] = pair(1.0); int far = I(9); list[far] += 5.0; "
        "COLOR = vec3(list[-far], list[1], TABLE[far]);",
        (1, 7, 2.5),
    ),
    "names that WGSL reserves": (
        "float filter = K(1.0), let = 2.0, _ = 3.0, input = 4.0, t1 = 5.0;"
        "COLOR = vec3(fn(filter), fn(vec2(let, _)), input + t1);",
        (1, 3, 9),
    ),
    "factors fold into exp and division": (
        "float h = length(vec2(K(3.0), 4.0)); "
        "COLOR = vec3(exp(-h / 8.0), exp(2.0 * -h * 0.1), h / 15.0);",
        (math.exp(-5 / 8), math.exp(-1), 1 / 3),
    ),
    "Godot drops an assignment's brackets and a second minus": (
        "float a = K(1.0), b; COLOR = vec3((a += 2.0) * 3.0, -(-a), float((b = 2.0) > 1.0));",
        (7, -7, 1),
    ),
    "exponentials of one value share their work": (
        "float h = K(3.0); COLOR = vec3(exp(-h / 8.0), exp(-h / 1.2), exp(-h / 7.3));"
        "switch (1) { default: COLOR.x += exp(-h * 0.5); } COLOR.y += exp(-h * 2.0) + exp(-h);",
        (math.exp(-3 / 8) + math.exp(-1.5), sum(map(math.exp, (-2.5, -6, -3))), math.exp(-3 / 7.3)),
    ),
    "exact division stays exact": ("COLOR = floor(vec3(K(41.0), 82.0, 123.0) / 41.0);", (1, 2, 3)),
    "an inner name hides an outer one after its initialiser": (
        "float x = K(1.0); { float x = x + 1.0; COLOR.x = x; } COLOR.y = x;",
        (2, 1, 0),
    ),
}
MACROS = {
    "folded": "#define K(x) (x)\n#define I(x) (x)\n",
    "at run time": "#define K(x) (x + zero)\n#define I(x) (x + int(zero))\n",
}


@pytest.fixture(scope="module")
def answers():
    return {}


@pytest.mark.parametrize("mode", MACROS)
@pytest.mark.parametrize("name", CASES)
def test_pixel(gpu, answers, mode, name):
    if name == "exact division stays exact" and not gpu.adapter.is_software:
        pytest.skip("a GPU may divide with an error of 2.5 units in the last place")
    if (gpu, mode) not in answers:  # One program with a pixel for each case compiles soonest.
        branches = (
            f"if (int(FRAGCOORD.x) == {at}) {{ {body} }}"
            for at, (body, _) in enumerate(CASES.values())
        )
        code = f"{PRELUDE}{MACROS[mode]}void sky() {{\n" + "\nelse ".join(branches) + "\n}"
        answers[gpu, mode] = dict(
            zip(CASES, draw(gpu, code, size=(len(CASES), 1))[0, :, :3], strict=True)
        )
    np.testing.assert_allclose(answers[gpu, mode][name], CASES[name][1], rtol=1e-5, atol=1e-5)


def test_values_that_were_never_set_may_be_divided_by_each_other(gpu):
    body = "mat2 m; float a[2]; m / m; a[0] / a[1]; COLOR.r = m[1].y + a[1] + 3.0;"
    assert draw(gpu, shader(body))[0, 0, 0] == 3
