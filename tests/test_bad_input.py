"""Files that are wrong or too large get a message that names the cause."""

import pytest
from PIL import Image

import skyvale as sv

pytestmark = pytest.mark.filterwarnings("error")

TINTED = 'code = "shader_type sky; uniform vec3 tint : source_color;"'
REFUSED = {
    "code must be text": "[sky]\ncode = { seed = 3 }",
    "32-bit": f'[sky]\n{TINTED}\nparameters.tint = "Color(0, 1, 1e300)"',
    "32 bits": "[lake]\nlevel = 1e300",
    "heights": '[terrain]\nfile = "hill.png"\nsize = 9\nheight_range = [3e38, -3e38]',
    "200,000 meshes": "[[models]]\n" * 200_001,
}


@pytest.mark.parametrize("words", REFUSED)
def test_scene_files(tmp_path, words):
    Image.new("L", (2, 2), 255).save(tmp_path / "hill.png")
    (tmp_path / "a.toml").write_text(f"format = 1\n{REFUSED[words]}")
    with pytest.raises(sv.FileError, match=words):
        sv.load_scene(tmp_path / "a.toml")


def test_too_many_nodes_are_refused_before_they_are_parsed(tmp_path):
    (tmp_path / "a.tscn").write_text("[gd_scene format=3]" + "\n[node " * 500_001)
    with pytest.raises(sv.FileError, match="500,000 nodes"):
        sv.load_scene(tmp_path / "a.tscn")
