import numpy as np
import pytest

import skyvale as sv

PASSES = """shader_type sky;
render_mode use_half_res_pass, use_quarter_res_pass;
void sky() {
    if (AT_HALF_RES_PASS) { COLOR = vec3(SCREEN_UV.x); ALPHA = 0.25; }
    else if (AT_QUARTER_RES_PASS) { COLOR = vec3(1.0); }
    else { COLOR = HALF_RES_COLOR.rgb * 0.0 + vec3(step(0.0, EYEDIR.y)); }
}
"""


def seen(backend, debug, roughness=0.0):
    scene = sv.Scene()
    scene.environment.sky = sv.Sky(sv.ShaderMaterial(sv.Shader(PASSES)), radiance_size=32)
    renderer = sv.Renderer((16, 16), backend, debug=debug)
    renderer.options.debug_roughness = roughness
    return renderer.render(scene).linear[..., 0]


def test_reduced_passes_show_texel_by_texel(backend):
    assert seen(backend, "half_res")[3] == pytest.approx(np.repeat(np.arange(8) + 0.5, 2) / 8)
    assert (seen(backend, "half_res_alpha") == 0.25).all()
    assert (seen(backend, "quarter_res") == 0).all()  # Nothing reads it, so it never runs.


def test_radiance_levels_run_from_the_sky_itself_to_its_cosine_mean(backend):
    assert seen(backend, "radiance")[[0, -1], 8] == pytest.approx([1, 0], abs=0.01)
    up = np.sin(np.arctan(15 / 16 * np.tan(np.radians(37.5))))
    wanted = [(1 + up) / 2, (1 - up) / 2]
    assert seen(backend, "radiance", 1.0)[[0, -1], 8] == pytest.approx(wanted, abs=0.03)
