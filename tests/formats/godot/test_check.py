import json
import subprocess
import sys

from skyvale.tools.cli.check import check

GOOD = """shader_type sky;
render_mode use_half_res_pass;
uniform vec3 zenith : source_color = vec3(0.1, 0.2, 0.3);
uniform float cover : hint_range(0.0, 1.0) = 0.4;
void sky() { COLOR = zenith * TIME; }
"""
BAD = "shader_type sky;\nvoid sky() {\n\tCOLOR = EYE_DIR; // \x1b[2J\n}\n"


def test_a_good_shader_lists_its_uniforms(write, capsys):
    assert check([write("good.gdshader", GOOD)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith("good.gdshader: ok, process mode realtime")
    assert lines[1:] == [
        "  vec3  zenith  = Color(0.1, 0.2, 0.3)",
        "  float cover   = 0.4  (0 to 1)",
    ]


def test_a_fault_has_its_place_and_no_control_characters(write, capsys):
    assert check([write("bad.gdshader", BAD)]) == 1
    printed = capsys.readouterr().err
    assert "bad.gdshader:3:10: " in printed
    assert "\x1b" not in printed


def test_a_pass_that_is_too_large_to_draw_is_a_fault(write, capsys):
    heavy = f"if (AT_HALF_RES_PASS) {{ {'COLOR = sin(COLOR);' * 1300} }}"
    assert check([write("a.gdshader", GOOD.replace("COLOR = zenith * TIME;", heavy))]) == 1
    assert "a.gdshader:5:6: sky() is too large" in capsys.readouterr().err


def test_a_folder_gives_its_skies_alone(root, write, tres, capsys):
    write("a/good.gdshader", GOOD)
    write("bad.gdshader", BAD)
    write("water.gdshader", "shader_type spatial;")
    write(".godot/cached.gdshader", BAD)
    (root / "link.gdshader").symlink_to(write("../outside.gdshader", BAD))
    for name in ("a/good", "water"):
        declaration = f'[ext_resource type="Shader" path="res://{name}.gdshader" id="1"]'
        tres("ShaderMaterial", 'shader = ExtResource("1")', declaration, f"{name}.tres")
    assert check([root], json=True) == 1
    files = json.loads(capsys.readouterr().out)["files"]
    verdicts = {file["path"].removeprefix(f"{root}/"): file["ok"] for file in files}
    assert verdicts == {"bad.gdshader": False, "a/good.gdshader": True, "a/good.tres": True}
    assert (files[0]["error"]["line"], files[0]["error"]["column"]) == (3, 10)
    assert files[1]["render_modes"] == ["use_half_res_pass"]
    assert files[1]["uniforms"][1]["range"] == [0, 1]


def test_nothing_to_check_is_a_failure(root, capsys):
    assert check([root]) == check([root / "absent.gdshader"]) == 1
    assert "there are no skies" in capsys.readouterr().err


def test_no_gpu_library_is_imported(write):
    code = (
        "import sys, pathlib; from skyvale.tools.cli.check import check;"
        "sys.exit(check([pathlib.Path(sys.argv[1])]) or 'wgpu' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, write("good.gdshader", GOOD)], check=True)
