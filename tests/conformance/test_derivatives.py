import numpy as np
import pytest

import skyvale as sv

PADDING = "".join(f"sum += 1e-6 * sin(sum + {n}.0);" for n in range(60))
SHADER = f"""shader_type sky;
const float STEPS[6] = {{1.0, 1.0, 1.0, 1.0, 1.0, 1.0}};
void sky() {{
    if (int(FRAGCOORD.x) % 2 == 0) {{
        float place = FRAGCOORD.x;
        float sum = 0.0;
        for (int i = 0; i < 6; i++) {{
            place += STEPS[i];
            sum += dFdx(place);
            {PADDING}
        }}
        COLOR = vec3(sum);
    }}
}}"""


def test_a_long_loop_over_an_array_has_derivatives_where_neighbours_skip_it(backend, gpu):
    if not gpu.adapter.is_software:
        pytest.skip("GLSL leaves them undefined, and only Mesa's software driver has an answer")
    scene = sv.Scene()
    scene.environment.sky = sv.Sky(sv.ShaderMaterial(sv.Shader(SHADER)))
    with sv.Renderer((8, 4), backend=backend, antialiasing="none", sharpen=0.0) as renderer:
        assert np.allclose(renderer.render(scene).linear[:, ::2, 0], 6.0, atol=0.01)
