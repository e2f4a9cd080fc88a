"""The compiler from Godot's sky language to WGSL. It needs no GPU.

`compile_shader` checks a shader once; `write_wgsl` then writes each variant that is drawn.
"""

from __future__ import annotations

from pathlib import Path

from skyvale.sky.language.constants import INTEGER_RANGES, wrapped
from skyvale.sky.language.interpreter import compiling
from skyvale.sky.language.packing import constant_uniforms, pack_uniforms
from skyvale.sky.language.program import Program, ReadInclude
from skyvale.sky.language.uniform import Number, Sampling, Uniform
from skyvale.sky.language.variant import Root, TextureBinding, TextureTraits, Translation, Variant

__all__ = [
    "INTEGER_RANGES",
    "Number",
    "Program",
    "ReadInclude",
    "Root",
    "Sampling",
    "TextureBinding",
    "TextureTraits",
    "Translation",
    "Uniform",
    "Variant",
    "compile_shader",
    "constant_uniforms",
    "pack_uniforms",
    "wrapped",
    "write_wgsl",
]


def compile_shader(
    code: str, path: Path | None = None, read_include: ReadInclude | None = None
) -> Program:
    """Preprocess, parse and check `code`. The first fault raises a `ShaderError`."""
    from skyvale.sky.language.parse.declarations import check_shader

    with compiling():
        return check_shader(code, path, read_include)


def write_wgsl(program: Program, variant: Variant) -> Translation:
    """Specialise `program` for `variant`. The module `variant` says how to call the result."""
    from skyvale.sky.language.wgsl.module import write_module

    with compiling():
        return write_module(program, variant)
