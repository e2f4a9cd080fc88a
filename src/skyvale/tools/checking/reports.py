"""What is known about one file, as `skyvale check --json` prints it."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.errors import FileError, ShaderError, SkyvaleError, SkyvaleWarning
from skyvale.core.files import suffix_of
from skyvale.formats.godot.copies import refusals
from skyvale.formats.godot.loading import open_resource, read_world
from skyvale.formats.godot.oversights import oversights
from skyvale.formats.toml import SCENE_SUFFIX
from skyvale.scene.color import Color
from skyvale.scene.environment import Environment
from skyvale.scene.parameters import spelled_type
from skyvale.scene.sky import ShaderMaterial, ShaderTexture
from skyvale.scene.textures import Texture
from skyvale.sky.language import TextureTraits, Uniform, Variant, constant_uniforms, write_wgsl

Report = dict[str, Any]


def report_on(path: Path, project: Path | None, extensions: bool) -> Report:
    """With `extensions`, what only Godot would refuse is no fault."""
    try:
        if suffix_of(path) == SCENE_SUFFIX:
            return _our_scene(path, project)
        return _godots_file(path, project, extensions)
    except SkyvaleError as error:
        return failure(path, [error, *(error.others if isinstance(error, ShaderError) else ())])


def failure(path: Path, errors: Sequence[SkyvaleError]) -> Report:
    faults = []
    for error in errors:
        placed = error if isinstance(error, FileError) else FileError(str(error), path)
        text = str(error) if str(path) in str(error) else str(placed)
        fault = {"path": str(placed.path or path), "line": placed.line, "column": placed.column}
        faults.append(fault | {"message": placed.message, "text": text})
    verdict = {"path": str(path), "ok": False, "needs_extensions": False}
    return verdict | {"error": faults[0], "errors": faults}


def _godots_file(path: Path, project: Path | None, extensions: bool) -> Report:
    source = open_resource(path, project)
    source.library.prefers_originals = False  # It is the copy that Godot draws.
    world = read_world(source)
    report = _success(path, world.environment, len(world.lights))
    material = world.environment.sky and world.environment.sky.material
    if refused := refusals(material.shader) if material else []:
        report = report if extensions else failure(path, refused)
        report["needs_extensions"] = True
    if report["ok"]:
        for resource, built in source.library.materials:
            report["warnings"] += oversights(resource, built)
        report["not_drawn"] = list(source.library.undrawn)
    return report


def _our_scene(path: Path, project: Path | None) -> Report:
    from skyvale.formats.opening import load_scene

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SkyvaleWarning)
        scene = load_scene(path, project)
    report = _success(path, scene.environment, len(scene.suns))
    report["warnings"] += [str(w.message) for w in caught if w.category is SkyvaleWarning]
    return report


def _success(path: Path, environment: Environment, lights: int) -> Report:
    report: Report = {"path": str(path), "ok": True, "needs_extensions": False}
    report |= {"error": None, "errors": [], "process_mode": None}
    report |= {"render_modes": [], "uniforms": [], "warnings": [], "not_drawn": []}
    if sky := environment.sky:
        report["process_mode"] = sky.effective_process_mode(environment.scatters_sun)
    if sky and (material := sky.material):
        _translate(material, lights)
        program = material.shader.program
        report["render_modes"] = sorted(program.render_modes)
        report["uniforms"] = [_described(each, material) for each in program.uniforms.values()]
        report["warnings"] = list(program.warnings)
    return report


def _translate(material: ShaderMaterial, lights: int) -> None:
    """Some limits hold for the code of a pass, which depends on the material's values."""
    program = material.shader.program
    constants = constant_uniforms(program, material.uniform_values())
    textures = tuple((name, TextureTraits()) for name in material.textures())
    full = Variant(lights=lights, constants=constants, textures=textures)
    write_wgsl(program, full)
    if "use_half_res_pass" in program.render_modes:
        write_wgsl(program, replace(full, half_res=True))
    if "use_quarter_res_pass" in program.render_modes:
        write_wgsl(program, replace(full, quarter_res=True))


def _described(uniform: Uniform, material: ShaderMaterial) -> Report:
    own = material.get_shader_parameter(uniform.name)
    value: list[Any] | None = None
    if isinstance(own, Color):
        value = _shortest((own.r, own.g, own.b, own.a)[: uniform.components])
    elif own is not None and uniform.sampling:
        value = [_texture_name(material.textures().get(name)) for name in uniform.texture_names]
    elif own is not None:
        value = _shortest(material.uniform_values()[uniform.name])
    return {
        "name": uniform.name,
        "type": spelled_type(uniform),
        "default": None if uniform.sampling else _shortest(uniform.default),
        "srgb": uniform.source_color,
        "value": value,
        "value_srgb": isinstance(own, Color),
        "hints": list(uniform.hints),
        "range": uniform.range and _shortest(uniform.range),
        "choices": uniform.choices,
        "group": uniform.group,
        "global": uniform.is_global,
    }


def _texture_name(texture: Texture | ShaderTexture | None) -> str:
    if isinstance(texture, Texture) and (origin := texture.origin):
        return origin.path.name + (f"::{origin.resource}" if origin.resource else "")
    return "unset" if texture is None else type(texture).__name__


def _shortest(numbers: Sequence[Any]) -> list[Any]:
    """With no more digits than a float32 has. JSON has no infinity."""
    with np.errstate(over="ignore"):
        return [
            float(str(np.nan_to_num(np.float32(x)))) if type(x) is float else x for x in numbers
        ]
