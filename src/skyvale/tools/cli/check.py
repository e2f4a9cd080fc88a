"""`skyvale check`: find the faults in sky files, without a GPU."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skyvale.core.errors import FileError, SkyvaleError, print_error, printable

if TYPE_CHECKING:
    from skyvale.scene.sky import ShaderMaterial
    from skyvale.sky.language import Uniform

Report = dict[str, Any]

# What marks a file in a folder as a sky's, among a project's other shaders and resources.
_SKY_MARK = re.compile(
    rb'shader_type\s+sky\b|type="(?:WorldEnvironment|Environment|Sky|\w+SkyMaterial)"'
)
_MATERIAL_MARK = re.compile(rb'\A[^\n]*type="ShaderMaterial"')


def check(paths: list[Path], /, *, project: Path | None = None, json: bool = False) -> int:
    """Check skies without a GPU, and list their uniforms.

    Parameters
    ----------
    paths
        Shaders, .tres and .tscn files, or folders, in which every sky is checked.
    project
        The folder that res:// means, if not the nearest one with a project.godot.
    json
        Print the result as JSON.
    """
    reports = []
    for path in paths:
        if path.is_dir():
            files = list(_skies_in(path, project))
            found = (_report(file, project) for file in files)
            empty = SkyvaleError(f"there are no skies in {path}")
            reports += list(found) or [_failure(path, empty)]
        else:
            reports.append(_report(path, project))
    if json:
        print(dumps({"ok": all(r["ok"] for r in reports), "files": reports}, indent=2))
    else:
        _print(reports)
    return 0 if all(report["ok"] for report in reports) else 1


def _skies_in(folder: Path, project: Path | None) -> Iterator[Path]:
    from skyvale.formats.project import RESOURCE_SUFFIXES, SHADER_SUFFIXES

    top = folder.resolve()
    for parent, children, names in os.walk(folder):
        children[:] = sorted(child for child in children if not child.startswith("."))
        for path in (Path(parent, name) for name in sorted(names)):
            named = path.suffix.lower() in SHADER_SUFFIXES + RESOURCE_SUFFIXES
            inside = named and path.is_file() and path.resolve().is_relative_to(top)
            if inside and _holds_a_sky(path, project):
                yield path


def _holds_a_sky(path: Path, project: Path | None) -> bool:
    """A file that cannot be read counts, so that the check says why."""
    from skyvale.formats.godot.loading import open_resource
    from skyvale.formats.project import MAX_RESOURCE_BYTES, SHADER_SUFFIXES

    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_RESOURCE_BYTES)
        if path.suffix.lower() in SHADER_SUFFIXES and b"shader_type" not in data:
            return True
        if _MATERIAL_MARK.match(data) and (shader := open_resource(path, project).link("shader")):
            text = shader.library.project.text(shader.path)
            return bool(_SKY_MARK.search(text.encode()))
    except (OSError, SkyvaleError):
        return True
    return bool(_SKY_MARK.search(data))


def _report(path: Path, project: Path | None) -> Report:
    from skyvale.formats.godot.loading import open_resource, read_world

    try:
        source = open_resource(path, project)
        world = read_world(source)
        environment = world.environment
        if environment.sky and environment.sky.material:
            _translate(environment.sky.material, len(world.lights))
    except SkyvaleError as error:
        return _failure(path, error)
    report: Report = {"path": str(path), "ok": True, "error": None, "process_mode": None}
    report |= {"render_modes": [], "uniforms": [], "warnings": []}
    report["not_drawn"] = list(source.library.undrawn)
    if sky := environment.sky:
        report["process_mode"] = sky.effective_process_mode(environment.scatters_sun)
    if sky and sky.material:
        program = sky.material.shader.program
        report["render_modes"] = sorted(program.render_modes)
        report["uniforms"] = [_described(uniform) for uniform in program.uniforms.values()]
        report["warnings"] = list(program.warnings)
    return report


def _translate(material: ShaderMaterial, lights: int) -> None:
    """Some limits hold for the code of a pass, which depends on the material's values."""
    from skyvale.sky.language import TextureTraits, Variant, constant_uniforms, write_wgsl

    program = material.shader.program
    constants = constant_uniforms(program, material.uniform_values())
    textures = tuple((name, TextureTraits()) for name in material.textures())
    full = Variant(lights=lights, constants=constants, textures=textures)
    write_wgsl(program, full)
    if "use_half_res_pass" in program.render_modes:
        write_wgsl(program, replace(full, half_res=True))
    if "use_quarter_res_pass" in program.render_modes:
        write_wgsl(program, replace(full, quarter_res=True))


def _failure(path: Path, error: SkyvaleError) -> Report:
    placed = error if isinstance(error, FileError) else FileError(str(error), path)
    fault = {"path": str(placed.path or path), "line": placed.line, "column": placed.column}
    fault |= {"message": placed.message, "text": str(error)}
    return {"path": str(path), "ok": False, "error": fault}


def _described(uniform: Uniform) -> Report:
    import numpy as np

    from skyvale.scene.parameters import spelled_type

    def shortest(number: Any) -> Any:
        """With no more digits than a float32 has. JSON has no infinity."""
        with np.errstate(over="ignore"):
            return (
                float(str(np.nan_to_num(np.float32(number)))) if type(number) is float else number
            )

    return {
        "name": uniform.name,
        "type": spelled_type(uniform),
        "default": None if uniform.sampling else [shortest(number) for number in uniform.default],
        "srgb": uniform.source_color,
        "hints": list(uniform.hints),
        "range": uniform.range and [shortest(number) for number in uniform.range],
        "choices": uniform.choices,
        "group": uniform.group,
        "global": uniform.is_global,
    }


def _print(reports: list[Report]) -> None:
    for report in reports:
        if not report["ok"]:
            sys.stdout.flush()
            print_error(report["error"]["text"])
            continue
        mode = report["process_mode"]
        lines = [f"{report['path']}: ok, " + (f"process mode {mode}" if mode else "but has no sky")]
        rows = [(u["type"], u["name"], _details(u)) for u in report["uniforms"]]
        kinds, names = (max((len(row[n]) for row in rows), default=0) for n in (0, 1))
        lines += [f"  {kind:{kinds}} {name:{names}}  {rest}".rstrip() for kind, name, rest in rows]
        lines += [f"  warning: {warning}" for warning in report["warnings"]]
        if report["not_drawn"]:
            lines.append(f"  not drawn: {'; '.join(report['not_drawn'])}")
        print(*map(printable, lines), sep="\n")
    if len(reports) > 1:
        failed = sum(not report["ok"] for report in reports)
        print(f"{len(reports) - failed} ok, {failed} failed")


def _details(uniform: Report) -> str:
    """The default as `--set` would take it, and the values that the author suggests."""
    if uniform["global"]:
        return "global"
    if uniform["default"] is None or "[" in uniform["type"] or "mat" in uniform["type"]:
        return ", ".join(uniform["hints"])
    default = ", ".join(map(dumps, uniform["default"]))
    details = f"= Color({default})" if uniform["srgb"] else f"= {default}"
    if uniform["range"]:
        details += f"  ({uniform['range'][0]:g} to {uniform['range'][1]:g})"
    return details + (f"  ({', '.join(uniform['choices'])})" if uniform["choices"] else "")
