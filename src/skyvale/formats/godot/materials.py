"""Shaders, sky materials and Sky resources."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from skyvale.core.errors import SkyvaleError
from skyvale.formats.godot.copies import original_of
from skyvale.formats.godot.resources import SHADER_FILE, Resource
from skyvale.formats.godot.syntax import Call
from skyvale.formats.godot.textures import build_texture, count_texels
from skyvale.formats.godot.values import coerced
from skyvale.formats.project import MAX_SHADER_BYTES
from skyvale.scene.color import Color
from skyvale.scene.sky import (
    PROCESS_MODES,
    RADIANCE_SIZES,
    Shader,
    ShaderMaterial,
    Sky,
    texture_kind,
)
from skyvale.scene.textures import Texture
from skyvale.sky.language import Uniform
from skyvale.sky.stock import stock_code

SHADERS = (SHADER_FILE, "Shader", "VisualShader")
STOCK_MATERIALS = {
    "ProceduralSkyMaterial": "procedural",
    "PhysicalSkyMaterial": "physical",
    "PanoramaSkyMaterial": "panorama",
}
MATERIALS = ("ShaderMaterial", *STOCK_MATERIALS)

PARAMETER = re.compile(r"(?:shader_parameter|shader_param|shader_uniform|param)/(.*)")
_GRAPH_TEXTURE = re.compile(r"[a-z0-9]+_sky_(\d+)")
# ProceduralSkyMaterial's colours, which Godot scales before it makes them linear.
_SCALED_COLORS = {
    "sky_energy_multiplier": ("sky_top_color", "sky_horizon_color"),
    "ground_energy_multiplier": ("ground_bottom_color", "ground_horizon_color"),
}


def build_sky(resource: Resource) -> Sky:
    """The sky of a Sky, a material or a shader."""
    if resource.type != "Sky":
        return Sky(build_material(resource))
    material = resource.link("sky_material", *MATERIALS)
    return Sky(
        build_material(material) if material else None,
        resource.choice("process_mode", PROCESS_MODES),
        resource.choice("radiance_size", RADIANCE_SIZES, RADIANCE_SIZES.index(256)),
    )


def build_material(resource: Resource) -> ShaderMaterial | None:
    """The material of a material or a shader. None if it has no shader, which draws black."""
    source = resource.link("shader", *SHADERS) if resource.type == "ShaderMaterial" else resource
    if source is None:
        return None
    material = ShaderMaterial(build_shader(source))
    if source.type == "VisualShader":
        _set_graph_textures(material, source)
    if resource.type in STOCK_MATERIALS:
        _set_parameters(material, resource, {name: name for name in resource.entries})
        if resource.type == "ProceduralSkyMaterial":
            _scale_colors(material, resource)
    elif resource.type == "ShaderMaterial":
        names = list(resource.entries)  # Godot drops those that come before the shader.
        matches = map(PARAMETER.fullmatch, names[names.index("shader") :])
        _set_parameters(material, resource, {found[1]: found[0] for found in matches if found})
        resource.library.materials.append((resource, material))
    return material


def build_shader(resource: Resource) -> Shader:
    """The shader of a shader file, an embedded shader or a stock material."""
    project = resource.library.project
    if resource.library.prefers_originals:
        resource = original_of(resource) or resource
    if resource.type in STOCK_MATERIALS:
        options = {"NO_DEBANDING": "use_debanding", "NEAREST": "filter"}
        defines = [f"#define {m}\n" for m, name in options.items() if not resource.flag(name, True)]
        code = stock_code(STOCK_MATERIALS[resource.type])
        return Shader("".join(defines) + code, resource.origin)
    if resource.type == SHADER_FILE:
        shader = Shader(
            project.text(resource.path, MAX_SHADER_BYTES), resource.origin, project.read_include
        )
    elif resource.text("code"):
        origin = replace(resource.origin, line=resource.entries["code"].line)
        shader = Shader(resource.text("code"), origin, project.read_include)
    elif resource.type == "VisualShader":
        resource.fail(
            "this VisualShader was saved without its code; in Godot, choose Convert to Shader "
            "in its menu, and save that"
        )
    else:
        resource.fail(f"this {resource.type} holds no shader code")
    declared = (uniform for uniform in shader.uniforms.values() if uniform.is_global)
    shader.project_globals = {u.name: _global_value(u, resource.library.settings) for u in declared}
    return shader


def _global_value(uniform: Uniform, settings: Resource) -> Any:
    name = f"shader_globals/{uniform.name}"
    declaration = settings.value(name)
    value = declaration.get("value") if isinstance(declaration, dict) else None
    if value is None:
        settings.library.leave_out(f"the global uniform '{uniform.name}', which the project lacks")
    if uniform.sampling is None:
        if isinstance(value, Call) and value.name == "Color":  # Godot never makes these linear.
            value = replace(value, name="Vector4")
        return coerced(uniform, value, settings, name)
    if not isinstance(value, str) or not value:
        return None
    try:
        return _fitting_texture(uniform, settings.open(value, name))
    except SkyvaleError as error:  # Godot starts without it too.
        settings.library.leave_out(f"the global texture '{uniform.name}' ({error})")
        return None


def _set_parameters(material: ShaderMaterial, owner: Resource, names: dict[str, str]) -> None:
    """`names` gives the property of `owner` for each uniform. Unknown ones are ignored."""
    samplers: list[tuple[Uniform, list[Resource | None]]] = []
    for uniform in material.shader.uniforms.values():
        name = names.get(uniform.name, "")
        value = owner.value(name)
        if value is None or uniform.is_global:
            continue
        if uniform.sampling is None:
            material.set_shader_parameter(uniform.name, coerced(uniform, value, owner, name))
            continue
        listed = value[: uniform.length] if isinstance(value, list) else []
        linked = [owner.follow(item, name) for item in (listed if uniform.length else [value])]
        samplers.append((uniform, linked))
        for resource in filter(None, linked):  # All before any is made, for a quick refusal.
            count_texels(resource)
    for uniform, linked in samplers:
        textures = [_fitting_texture(uniform, resource) for resource in linked]
        material.set_shader_parameter(uniform.name, textures if uniform.length else textures[0])


def _fitting_texture(uniform: Uniform, resource: Resource | None) -> Texture | None:
    texture = build_texture(resource) if resource else None
    if resource and texture and texture.kind != texture_kind(uniform):
        resource.library.leave_out(
            f"the {texture.kind} texture {resource.name} in the {uniform.type} '{uniform.name}'"
        )
        return None
    return texture


def _set_graph_textures(material: ShaderMaterial, graph: Resource) -> None:
    """A VisualShader's texture nodes hold their textures, for uniforms named after the nodes."""
    for name in material.shader.uniforms:
        found = _GRAPH_TEXTURE.fullmatch(name)
        if found and (node := graph.link(f"nodes/sky/{found[1]}/node")):
            for holder in ("texture", "texture_array", "cube_map"):
                _set_parameters(material, node, {name: holder})


def _scale_colors(material: ShaderMaterial, resource: Resource) -> None:
    for multiplier, names in _SCALED_COLORS.items():
        scale = resource.number(multiplier, 1.0)
        for name in names if scale != 1.0 else ():
            color = resource.color(name, *material.uniform(name).default)
            scaled = Color(scale * color.r, scale * color.g, scale * color.b)
            material.set_shader_parameter(name, scaled)
    if "sky_energy_multiplier" in resource.entries:
        energy = resource.number("sky_energy_multiplier", 1.0)
        material.set_shader_parameter("sky_cover_energy", energy)
