import json
import re

import pytest

import skyvale as sv
from skyvale.formats.godot.copies import refusals
from skyvale.tools import cli
from skyvale.tools.export.add_on import FOLDER, add_on_files
from skyvale.tools.export.installing import RECORD, install


@pytest.fixture(scope="module")
def files():
    return add_on_files()


def recipe(files, name):
    return json.loads(
        re.search(rf"const {name} := (.*?^[\]}}])", files["recipe.gd"], re.S | re.M)[1]
    )


def uniforms_in(code):
    return set(re.findall(r"^uniform \w+ (\w+)", code, re.M))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_sky_is_plain_godot_with_all_our_uniforms(files):
    shader, ours = sv.Shader(files["sky.gdshader"]), sv.physical_sky().material.shader
    assert refusals(shader) == []
    assert {n: u.default for n, u in shader.uniforms.items() if "skyvale" not in n} == {
        n: u.default for n, u in ours.uniforms.items()
    }


def test_each_table_is_drawn_at_our_size_after_those_that_it_reads(files):
    tables = recipe(files, "TABLES")

    def compare(entry, material, before):
        textures = material.textures()
        assert entry["tables"].keys() == textures.keys()
        plain = sv.ShaderMaterial(material.shader, entry["switches"])
        for name, numbers in material.uniform_values().items():
            assert plain.uniform_values()[name] == pytest.approx(numbers), name
        for name, index in entry["tables"].items():
            assert index < before and tuple(tables[index]["size"]) == textures[name].size
            assert tables[index]["shader"] == textures[name].material.shader.path.name
            compare(tables[index], textures[name].material, index)

    compare(recipe(files, "SKY"), sv.physical_sky().material, len(tables))
    for table in tables:
        code = files[table["shader"]]
        assert "shader_type canvas_item;" in code and "void fragment()" in code
        code = re.sub(r"//.*", "", code)
        assert not re.search(r"\b(EYEDIR|SKY_COORDS|ALPHA|POSITION|LIGHT\d_\w+)\b", code)


def test_the_node_sets_what_the_shaders_read(files):
    sent = set(re.findall(r'^\t\t"(\w+)": ', files["skyvale_sky.gd"], re.M))
    read = uniforms_in("".join(files.values()))
    assert sent <= read
    assert {n for n in read - sent if "skyvale" in n} <= {"skyvale_snow", "skyvale_visibility"}
    assert "skyvale_light0_direction" in uniforms_in(files["air_view.gdshader"])


def test_the_command_writes_into_a_project_only(tmp_path, files, monkeypatch, capsys):
    monkeypatch.setattr("skyvale.tools.export.add_on_files", lambda: files)
    assert cli.main(["export", "--godot", str(tmp_path)]) == 1
    assert "is not a Godot project" in capsys.readouterr().err and not contents(tmp_path)
    (tmp_path / "project.godot").touch()
    assert cli.main(["export", "--godot", str(tmp_path)]) == 0
    assert contents(tmp_path / FOLDER).keys() == {*files, RECORD}


def test_our_own_files_are_renewed_or_removed(tmp_path):
    install({"a": "1\n", "b": "1\n", "gone": "1\n", "changed": "1\n"}, tmp_path)
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbf1\r\n")
    (tmp_path / "changed").write_text("mine")
    assert install({"a": "2\n", "b": "1\n"}, tmp_path).written == ["a"]
    assert contents(tmp_path).keys() == {"a", "b", "changed", RECORD}
    assert (tmp_path / "a").read_text() == "2\n"


def test_an_edit_is_kept_while_there_is_nothing_new_for_its_file(tmp_path):
    install({"a": "1", "b": "1"}, tmp_path)
    (tmp_path / "a").write_text("mine")
    assert install({"a": "1", "b": "2"}, tmp_path)[1:] == (["b"], ["a"])
    before = contents(tmp_path)
    with pytest.raises(sv.SkyvaleError, match="a has been edited"):
        install({"a": "2", "b": "3"}, tmp_path)
    assert contents(tmp_path) == before and before["a"] == b"mine"


@pytest.mark.parametrize(
    ("name", "reason"), [("a", "a is not from skyvale"), (RECORD, "not the record")]
)
def test_nothing_is_written_beside_a_strangers_file(tmp_path, name, reason):
    (tmp_path / name).write_text("mine")
    with pytest.raises(sv.SkyvaleError, match=reason):
        install({"a": "1", "b": "1"}, tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_no_file_outside_the_folder_is_removed(tmp_path):
    install({"mine": "1"}, tmp_path)
    (tmp_path / "add-on").mkdir()
    (tmp_path / "add-on" / RECORD).write_text(
        (tmp_path / RECORD).read_text().replace("mine", "../mine")
    )
    install({"a": "1"}, tmp_path / "add-on")
    assert (tmp_path / "mine").exists()
