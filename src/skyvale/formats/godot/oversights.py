"""What in a ShaderMaterial has no effect, although Godot says nothing about it."""

from __future__ import annotations

from collections.abc import Iterator

from skyvale.core.errors import SkyvaleError, near_miss
from skyvale.formats.godot.copies import copied_code, original_of
from skyvale.formats.godot.materials import PARAMETER, build_shader
from skyvale.formats.godot.resources import Resource
from skyvale.scene.sky import ShaderMaterial

_PREFIX = "shader_parameter/"
# The beginnings of the names of a material's other properties.
_OTHERS = ("resource_", "render_priority", "next_pass", "script", "metadata/")


def oversights(resource: Resource, material: ShaderMaterial) -> Iterator[str]:
    """Each reads "file:line: text"."""
    uniforms, has_shader = material.shader.uniforms, False
    for name, entry in resource.entries.items():
        found, text = PARAMETER.fullmatch(name), ""
        if name == "shader":
            has_shader, text = True, _staleness(resource.link("shader"))
        elif found and found[1] not in uniforms:
            text = f"the shader has no uniform '{found[1]}'{near_miss(found[1], uniforms)}"
        elif found and not has_shader:
            text = f"'{name}' is ignored, because it stands before 'shader'"
        elif not found and not name.startswith(_OTHERS):
            meant = _PREFIX + name.rpartition("/")[2]
            advice = near_miss(
                meant, [_PREFIX + each for each in uniforms if "/" in name or each == name]
            )
            text = f"a ShaderMaterial has no property '{name}'{advice}"
        if text:
            yield f"{entry.path}:{entry.line}: {text}"


def _staleness(copy: Resource | None) -> str:
    if copy is None or (original := original_of(copy)) is None:
        return ""
    try:
        if copied_code(build_shader(original)) == copy.text("code"):
            return ""
    except SkyvaleError:
        pass  # It has changed, since it could be converted before.
    return f"Godot draws an older copy of {original.name}; save the material again"
