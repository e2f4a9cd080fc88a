"""The shaders that come with skyvale, in the sky language."""

from __future__ import annotations

from pathlib import Path

from skyvale.scene.sky import Shader
from skyvale.scene.textures import Origin

SHADER_FOLDER = Path(__file__).parent


def built_in_shader(name: str) -> Shader:
    """`name` is a file's path within this folder, without its suffix."""
    path = SHADER_FOLDER / f"{name}.gdshader"
    return Shader(path.read_text(encoding="utf-8"), Origin(path), _read_include)


def _read_include(name: str, includer: Path | None) -> tuple[Path, str]:
    assert includer is not None
    path = includer.with_name(name)
    return path, path.read_text(encoding="utf-8")
