"""Widgets for a sky's uniforms, made from their types, hints and groups."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from imgui_bundle import imgui

from skyvale.core.errors import printable
from skyvale.core.srgb import linear_to_srgb
from skyvale.formats.assignments import enum_choices
from skyvale.scene.color import Color
from skyvale.scene.parameters import FLOAT32_MAX, matrix_side, spelled_type
from skyvale.scene.sky import ShaderMaterial, ShaderTexture
from skyvale.sky.language import INTEGER_RANGES, Number, Uniform
from skyvale.tools.viewer import theme
from skyvale.tools.viewer.controls import material_of
from skyvale.tools.viewer.state import Viewer
from skyvale.tools.viewer.texture_panel import TexturePanel

_FEW = 20  # With more uniforms, there is a field to find them by.
_OPEN = imgui.TreeNodeFlags_.default_open


def draw_uniforms(viewer: Viewer, textures: TexturePanel, sought: str) -> str:
    """Those whose name or group holds `sought`. Gives what is sought now."""
    material = viewer.material
    uniforms = list(material.shader.uniforms.values()) if material else []
    if not material or not uniforms:
        theme.note("Each uniform of the sky shader gets a control here.")
        return sought
    if len(uniforms) > _FEW or sought:
        imgui.set_next_item_width(-1)
        sought = imgui.input_text_with_hint("##sought", "Find a uniform", sought)[1]
        words = sought.lower().split()
        uniforms = [u for u in uniforms if all(w in f"{u.group} {u.name}".lower() for w in words)]
    # As in Godot's inspector, those of no group come first.
    for group, members in _grouped(uniforms, 0).items():
        if not group or imgui.collapsing_header(_title(group), _OPEN):
            for subgroup, rows in _grouped(members, 1).items():
                if subgroup:
                    imgui.separator_text(_title(subgroup))
                for uniform in rows:
                    with theme.named(uniform.name):
                        _row(viewer, textures, material, uniform)
    return sought


def _grouped(uniforms: Iterable[Uniform], level: int) -> dict[str, list[Uniform]]:
    groups: dict[str, list[Uniform]] = {"": []}
    for uniform in uniforms:
        groups.setdefault([*uniform.group.split("."), ""][level], []).append(uniform)
    return groups


def _title(name: str) -> str:
    return name.replace("_", " ").strip().capitalize() or name


def _row(
    viewer: Viewer, textures: TexturePanel, material: ShaderMaterial, uniform: Uniform
) -> None:
    name, is_tuned = uniform.name, uniform.name in viewer.controls.tuned
    if uniform.sampling and isinstance(material.textures().get(name), ShaderTexture):
        return  # The sky computes it for itself.
    hint = f"{'global ' * uniform.is_global}uniform {spelled_type(uniform)} {name}"
    title = _title(name.removeprefix(f"{uniform.group.rpartition('.')[2]}_"))
    doc = "\n".join(map(printable, uniform.doc.split("\n")))
    theme.label(title, hint, changed=is_tuned, doc=doc)
    if uniform.is_global:
        imgui.text_disabled("from project.godot")
    elif uniform.sampling:
        textures.draw_field(material, uniform)
        _reset_button(viewer, name)
        textures.draw_editors(material, uniform)
    else:
        elements = elements_of(material, uniform)
        imgui.begin_group()
        edited = _edit_elements(uniform, elements)
        imgui.end_group()
        if edited != elements:
            viewer.tune(name, edited if uniform.length else edited[0])
        _reset_button(viewer, name)


def _reset_button(viewer: Viewer, name: str) -> None:
    original = material_of(viewer.loaded.scene)
    if name in viewer.controls.tuned:
        if theme.reset_button(True, "Back to the saved value"):
            viewer.untune(name)
    elif theme.reset_button(bool(original and name in original.parameters), "Use the default"):
        viewer.tune(name, None)


def elements_of(material: ShaderMaterial, uniform: Uniform) -> list[Any]:
    """What the shader sees, as values that would give the same again. Colours are `Color`s."""
    numbers, size = material.uniform_values()[uniform.name], uniform.components
    stored = material.get_shader_parameter(uniform.name)
    given = (stored or ()) if uniform.length else (stored,)
    elements: list[Any] = []
    for start, value in itertools.zip_longest(range(0, len(numbers), size), given):
        own = numbers[start : start + size]
        if isinstance(value, Color):
            elements.append(value)
        elif uniform.source_color:
            encoded = [*linear_to_srgb(own[:3]).tolist(), *own[3:]]
            elements.append(Color(*(uniform.default[start:][:size] if value is None else encoded)))
        elif side := matrix_side(uniform):
            elements.append(np.reshape(own, (side, side)).T.tolist())
        else:
            elements.append(list(own) if size > 1 else own[0])
    return elements


def _edit_elements(uniform: Uniform, elements: list[Any]) -> list[Any]:
    width = theme.field_width()
    if uniform.length and not imgui.tree_node_ex(
        f"{uniform.length} values", imgui.TreeNodeFlags_.no_tree_push_on_open
    ):
        return elements
    edited = []
    for index, element in enumerate(elements):
        with theme.named(str(index)):
            edited.append(_edit_element(uniform, element, width))
    return edited


def _edit_element(uniform: Uniform, value: Any, width: float) -> Any:
    if isinstance(value, Color):
        return theme.color_field(value, uniform.components, width)
    if "source_color" in uniform.hints:  # With `color_conversion_disabled`.
        color = theme.color_field(Color(*value), uniform.components, width)
        return [color.r, color.g, color.b, color.a][: uniform.components]
    if matrix_side(uniform):
        rows = []
        for index, row in enumerate(value):
            with theme.named(str(index)):
                rows.append(_edit_vector(uniform, row, width))
        return rows
    if uniform.components > 1:
        return _edit_vector(uniform, value, width)
    return _edit_vector(uniform, [value], width)[0]


def _edit_vector(uniform: Uniform, numbers: Sequence[Number], width: float) -> list[Number]:
    edited = []
    for index, number in enumerate(numbers):
        if index:
            imgui.same_line(0, 2)
        imgui.set_next_item_width((width + 2) / len(numbers) - 2)
        with theme.named(str(index)):
            edited.append(_edit_number(uniform, number))
    return edited


def _edit_number(uniform: Uniform, number: Any) -> Any:
    """As in Godot, a range bounds the slider, and not what is typed after Ctrl+click."""
    if uniform.scalar == "bool":
        return imgui.checkbox("##value", bool(number))[1]
    if uniform.choices:
        titles = {value: printable(title) for title, value in enum_choices(uniform).items()}
        return theme.choice(titles, number)
    whole = uniform.scalar != "float"
    format = "%.0f" if whole or abs(number) >= 1e4 else "%.4g"
    if uniform.range:
        low, high, step = (*uniform.range, 0.0)[:3]
        low, high = (max(-FLOAT32_MAX / 2, min(end, FLOAT32_MAX / 2)) for end in (low, high))
        changed, value = imgui.slider_float("##value", number, low, high, format)
        if changed and step > 0 and low < value < high and not imgui.get_io().want_text_input:
            value = low + round((value - low) / step) * step
    elif whole and number < 2**31:  # A seed may have more digits than a float.
        changed, value = imgui.drag_int("##value", number, 0.2)
    else:
        speed = max(abs(number), max(map(abs, uniform.default)) or 1.0) / 200
        changed, value = imgui.drag_float("##value", number, speed, format=format)
    if not changed or not math.isfinite(value):
        return number
    if whole:
        least, most = INTEGER_RANGES[uniform.scalar or ""]
        return max(least, min(round(value), most))
    return theme.tidy(value)
