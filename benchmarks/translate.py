"""Time the sky compiler on shaders of 800 and 2,400 lines: python benchmarks/translate.py"""

import time
import timeit

from skyvale.sky.language import Variant, compile_shader, write_wgsl

LAYER = """
uniform float cover{n} : hint_range(0.0, 1.0) = 0.5;
vec3 layer{n}(vec3 eye, vec3 behind) {{
    vec2 place = eye.xz / max(eye.y, 0.05) + TIME * vec2(0.01, 0.003);
    float density = 0.0;
    for (int octave = 1; octave <= 3; octave++) {{
        density += fract(sin(dot(floor(place), vec2(12.9, 78.2))) * 437.5) / float(octave);
        place = place * 2.1 + {n}.0;
    }}
    if (density < cover{n}) {{
        return behind;
    }}
    float glow = pow(max(dot(eye, LIGHT0_DIRECTION), 0.0), 8.0);
    return mix(behind, LIGHT0_COLOR * (0.6 + glow), smoothstep(cover{n}, 1.0, density));
}}"""


def shader(layers: int) -> str:
    functions = "".join(LAYER.format(n=n) for n in range(layers))
    calls = "".join(f"    COLOR = layer{n}(EYEDIR, COLOR);\n" for n in range(layers))
    return f"shader_type sky;{functions}\nvoid sky() {{\n{calls}}}"


def milliseconds(code: str) -> float:
    def translate() -> None:
        write_wgsl(compile_shader(code), Variant(lights=1))

    return 1000 * min(
        timeit.repeat(translate, "gc.enable()", time.process_time, number=1, repeat=7)
    )


if __name__ == "__main__":
    for code in (shader(54), shader(160)):
        print(f"{len(code.splitlines()):>5} lines: {milliseconds(code):.0f} ms")
