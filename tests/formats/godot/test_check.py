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


def reports(capsys, *paths, **options):
    check(list(paths), json=True, **options)
    return json.loads(capsys.readouterr().out)


def test_what_godot_refuses_fails_unless_extensions_are_allowed(write, capsys):
    path = write("a.gdshader", GOOD.replace("TIME", "RAIN").replace("0.4", "1.0 / 3.0"))
    assert check([path]) == 1
    printed = capsys.readouterr().err
    assert printed.index("a.gdshader:4:") < printed.index("a.gdshader:5:31: 'RAIN' is an extension")
    assert "--extensions" in printed
    assert check([path], extensions=True) == 0
    assert "a.gdshader: ok in skyvale only" in capsys.readouterr().out


def test_several_faults_are_given_at_once(write, capsys):
    (file,) = reports(capsys, write("a.gdshader", BAD + "uniform flot a;"))["files"]
    assert [error["line"] for error in file["errors"]] == [3, 5]


def test_a_misspelt_type_fails_and_other_files_are_counted(root, write, tres, capsys):
    write("a.gdshader", "// shader_type spatial;\nshader_type skyy;")
    write("water.gdshader", "shader_type spatial;")
    write("pyproject.toml", "[tool.ruff]\n")
    write("old.res", b"RSRC")
    tres("Gradient")
    assert check([root]) == 1
    out, err = capsys.readouterr()
    assert "a.gdshader:2:13: there is no shader type 'skyy'; did you mean 'sky'?" in err
    assert out == "0 ok, 1 failed, 4 skipped (2 with no sky, 1 binary, 1 of another shader type)\n"


def test_a_material_lists_its_values_and_those_that_do_nothing(write, tres, capsys):
    write("a.gdshader", GOOD)
    properties = """shader_parameter/cover = 0.1
        shader = ExtResource("1")
        shader_parameter/zenith = Color(1, 0.5, 0, 1)
        shader_parameter/covr = 0.7
        shader_paramter/cover = 0.7
        resource_name = "Dusk"
    """
    path = tres(
        "ShaderMaterial", properties, '[ext_resource type="Shader" path="a.gdshader" id="1"]'
    )
    assert check([path]) == 0
    assert capsys.readouterr().out.replace(f"{path}:", "").splitlines()[1:] == [
        "  vec3  zenith  = Color(1.0, 0.5, 0.0)  (default Color(0.1, 0.2, 0.3))",
        "  float cover   = 0.4  (0 to 1)",
        "  warning: 4: 'shader_parameter/cover' is ignored, because it stands before 'shader'",
        "  warning: 7: the shader has no uniform 'covr'; did you mean 'cover'?",
        "  warning: 8: a ShaderMaterial has no property 'shader_paramter/cover'; "
        "did you mean 'shader_parameter/cover'?",
    ]


def test_our_scene_files_are_checked_and_may_use_extensions(root, write, capsys):
    write(".skies/a.gdshader", GOOD.replace("TIME", "RAIN"))
    scene = 'format = 1\n[sky]\nshader = ".skies/a.gdshader"\nparameters.cover = 0.75\n'
    write("a.toml", scene)
    write("b.toml", scene + "[camera]\nfvo = 50\n")
    good, bad = reports(capsys, root)["files"]
    assert good["ok"] and good["uniforms"][1]["value"] == [0.75]
    assert bad["error"]["line"] == 6 and "fvo" in bad["error"]["message"]


def test_patterns_are_expanded_as_no_windows_shell_does(root, write, capsys):
    paths = [str(write(f"[old] skies/{name}.gdshader", GOOD)) for name in ("a", "b", "deep/c")]
    for pattern, wanted in {
        "[old] skies/*.gdshader": paths[:2],
        "**/[bc].gdshader": paths[1:],
    }.items():
        assert [file["path"] for file in reports(capsys, root / pattern)["files"]] == wanted
    assert check([root / "*.tres"]) == 1
    assert "*.tres: no file matches" in capsys.readouterr().err
