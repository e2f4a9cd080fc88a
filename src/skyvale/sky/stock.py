"""Shaders that draw what Godot's own sky materials draw."""

from __future__ import annotations

from typing import Literal

from skyvale.core.errors import SkyvaleError
from skyvale.scene.sky import ShaderMaterial
from skyvale.sky.shaders import SHADER_FOLDER, built_in_shader

STOCK_NAMES = ("procedural", "physical", "panorama")


def stock_code(name: str) -> str:
    return (SHADER_FOLDER / f"stock_{name}.gdshader").read_text(encoding="utf-8")


def stock_material(name: Literal["procedural", "physical", "panorama"]) -> ShaderMaterial:
    """One of Godot's own sky materials. Its parameters have the names of Godot's properties."""
    if name not in STOCK_NAMES:
        raise SkyvaleError(f"the stock materials are {', '.join(STOCK_NAMES)}")
    return ShaderMaterial(built_in_shader(f"stock_{name}"))
