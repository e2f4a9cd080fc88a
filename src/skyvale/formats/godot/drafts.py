"""Gradient, curve and noise textures as plain values, which can be edited and made again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skyvale.formats.godot.literals import spelled
from skyvale.formats.godot.resources import Library, Resource
from skyvale.formats.godot.syntax import Call
from skyvale.formats.godot.textures import build_texture
from skyvale.formats.project import Project
from skyvale.scene.textures import Origin, Texture

GRADIENTS = ("GradientTexture1D", "GradientTexture2D")
CURVES = ("CurveTexture", "CurveXYZTexture")
NOISES = ("NoiseTexture2D", "NoiseTexture3D")

_NO_FILE = Path("edited.tres")

Embed = Callable[[str, dict[str, str]], str]  # Declares a sub-resource, and refers to it.


@dataclass(frozen=True)
class Draft:
    """A resource of Godot's `type`. Its properties are parsed values, or drafts in turn."""

    type: str
    properties: Mapping[str, Any] = field(default_factory=dict)

    def changed(self, **properties: Any) -> Draft:
        """A copy with these properties. `None` takes one away."""
        merged = {**self.properties, **properties}
        return Draft(self.type, {name: v for name, v in merged.items() if v is not None})

    def resource(self) -> Resource:
        """As if it had been read from a file."""
        return _opened(Origin(_NO_FILE, text=self.text()))

    def texture(self) -> Texture:
        """Its pixels. `draft_of` gives this draft back, and saving writes it out."""
        texture = build_texture(self.resource())
        assert texture is not None
        texture._origin = Origin(_NO_FILE, text=self.text())
        return texture

    def written(self, embed: Embed) -> dict[str, str]:
        """The text of each property."""
        return {
            name: embed(v.type, v.written(embed)) if isinstance(v, Draft) else spelled(v)
            for name, v in self.properties.items()
        }

    def text(self) -> str:
        """A whole .tres file."""
        parts = [f'[gd_resource type="{self.type}" format=3]']

        def embed(kind: str, properties: dict[str, str]) -> str:
            parts.append(section(f'sub_resource type="{kind}" id="{len(parts)}"', properties))
            return f'SubResource("{len(parts) - 1}")'

        main = section("resource", self.written(embed))
        return "\n\n".join([*parts, main]) + "\n"


def section(header: str, properties: Mapping[str, str]) -> str:
    return "\n".join([f"[{header}]", *(f"{name} = {value}" for name, value in properties.items())])


def packed(name: str, numbers: Iterable[float]) -> Call:
    """A constructor such as Vector2, with the digits that Godot's floats have."""
    return Call(name, text=", ".join(f"{number:.7g}" for number in numbers))


def draft_of(texture: Texture) -> Draft | None:
    """What a gradient, curve or noise texture was made from. None for any other."""
    resource = texture.origin and _opened(texture.origin)
    return _draft(resource) if resource and resource.type in GRADIENTS + CURVES + NOISES else None


def _draft(resource: Resource) -> Draft:
    """Scripts and metadata stay behind."""
    properties = {}
    for name, entry in resource.entries.items():
        if name.isidentifier() and name != "script" and not isinstance(entry.value, dict):
            linked = resource.link(name)
            properties[name] = _draft(linked) if linked else entry.value
    return Draft(resource.type, properties)


class _Unsaved(Project):
    def __init__(self, text: str) -> None:
        super().__init__(_NO_FILE, Path())
        self._text = text

    def text(self, path: Path, limit: int = 0) -> str:
        return self._text


def _opened(origin: Origin) -> Resource:
    project = _Unsaved(origin.text) if origin.text else Project(origin.path, origin.project)
    return Library(project).open(origin.path, origin.resource)
