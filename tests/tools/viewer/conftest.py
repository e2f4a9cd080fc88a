import pytest

import skyvale as sv

FLAT = """shader_type sky;
uniform float red : hint_range(0.0, 1.0) = 0.25;
void sky() { COLOR = vec3(red, 0.5, 0.0); }
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with flat.gdshader: a sky of one colour, (red, 0.5, 0)."""
    (tmp_path / "flat.gdshader").write_text(FLAT)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def viewer(folder):
    with sv.Viewer("flat.gdshader", size=(32, 24)) as viewer:
        yield viewer
