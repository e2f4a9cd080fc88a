import pytest

import skyvale as sv


@pytest.fixture
def root(tmp_path):
    """A project's folder, with room around it."""
    folder = tmp_path.resolve() / "game"
    folder.mkdir()
    (folder / "project.godot").write_text("config_version=5\n")
    return folder


@pytest.fixture
def write(root):
    """Writes text or bytes at a path in the project."""

    def write(name, content):
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def tres(write):
    """Writes a .tres of a type, with declarations before its main resource."""

    def tres(kind, properties="", declarations="", name="it.tres"):
        header = f'[gd_resource type="{kind}" format=3]'
        return write(name, f"{header}\n{declarations}\n[resource]\n{properties}\n")

    return tres


@pytest.fixture
def material(tres):
    """Loads a ShaderMaterial whose embedded shader declares `uniforms`."""

    def material(uniforms, properties="", declarations=""):
        code = f"shader_type sky;\n{uniforms}\nvoid sky() {{}}"
        shader = f'[sub_resource type="Shader" id="s"]\ncode = "{code}"'
        properties = f'shader = SubResource("s")\n{properties}'
        path = tres("ShaderMaterial", properties, f"{declarations}\n{shader}")
        return sv.load_sky(path).environment.sky.material

    return material
