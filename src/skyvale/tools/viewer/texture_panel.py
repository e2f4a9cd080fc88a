"""The controls of sampler uniforms: choosing a texture, and editing one that is generated."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

from imgui_bundle import imgui

from skyvale.core.errors import SkyvaleError, printable
from skyvale.core.files import suffix_of
from skyvale.formats.godot.drafts import Draft, draft_of
from skyvale.formats.godot.loading import load_texture
from skyvale.formats.project import IMAGE_SUFFIXES
from skyvale.scene.sky import ShaderMaterial, texture_kind
from skyvale.scene.textures import Texture
from skyvale.sky.language import Uniform
from skyvale.tools.viewer import theme
from skyvale.tools.viewer.state import Viewer
from skyvale.tools.viewer.texture_forms import NEW_TEXTURES, edit_draft

_FOLDER, _PENCIL = "\uf07b\uf040"  # Font Awesome 4.
_LIST_SIZE = 300.0, 190.0
_MOST_LISTED = 500
_BUSY_SHARE = 0.3  # Of the time, that making a texture may take while a slider is held.


@dataclass
class _Slot:
    """One texture of a sampler. `draft` is ahead of `made` while a slow one waits its turn."""

    texture: Texture | None
    draft: Draft | None
    made: Draft | None
    is_open: bool = False
    fault: str = ""
    rests_until: float = 0.0


class TexturePanel:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._slots: dict[str, _Slot] = {}
        self._folder = (viewer.subject.path or Path("sky")).absolute().parent
        self._listed: list[tuple[Path, bool]] = []
        self._typed = ""

    def draw_field(self, material: ShaderMaterial, uniform: Uniform) -> None:
        """The rest of a row: a button for each of the sampler's textures."""
        width = theme.field_width()
        imgui.begin_group()
        for index, name in enumerate(uniform.texture_names):
            with theme.named(name):
                slot = self._slot(material, name)
                self._draw_buttons(slot, width)
                if imgui.begin_popup("choose"):
                    self._draw_chooser(material, uniform, index, slot)
                    imgui.end_popup()
        imgui.end_group()

    def draw_editors(self, material: ShaderMaterial, uniform: Uniform) -> None:
        """What lies under that row."""
        for index, name in enumerate(uniform.texture_names):
            slot = self._slots[name]
            if slot.is_open and slot.draft:
                imgui.indent()
                with theme.named(name):
                    slot.draft = edit_draft(slot.draft)
                imgui.unindent()
                imgui.separator()
            is_resting = imgui.is_any_item_active() and perf_counter() < slot.rests_until
            if slot.draft and slot.draft is not slot.made and not is_resting:
                began, slot.made = perf_counter(), slot.draft
                if texture := self._give(material, uniform, index, slot, slot.draft.texture):
                    slot.texture = texture
                slot.rests_until = began + (perf_counter() - began) / _BUSY_SHARE
            if slot.fault:
                theme.note(slot.fault, theme.ALARM)

    def _slot(self, material: ShaderMaterial, name: str) -> _Slot:
        texture, slot = material.textures().get(name), self._slots.get(name)
        texture = texture if isinstance(texture, Texture) else None
        if slot is None or slot.texture is not texture:
            draft = None
            with contextlib.suppress(SkyvaleError):  # Its file has changed, and is read anew soon.
                draft = draft_of(texture) if texture else None
            slot = self._slots[name] = _Slot(texture, draft, draft, bool(slot and slot.is_open))
        return slot

    def _draw_buttons(self, slot: _Slot, width: float) -> None:
        side = imgui.get_frame_height() + 4
        if imgui.button(f"{_name_of(slot)}###name", (width - (side + 2) * bool(slot.draft), 0)):
            self._list(self._folder)
            imgui.open_popup("choose")
        imgui.set_item_tooltip("Choose a texture")
        if slot.draft:
            imgui.same_line(0, 2)
            with theme.colored(**({"text": theme.ACCENT} if slot.is_open else {})):
                slot.is_open ^= imgui.button(_PENCIL, (side, 0))
            imgui.set_item_tooltip("Edit it")

    def _draw_chooser(
        self, material: ShaderMaterial, uniform: Uniform, index: int, slot: _Slot
    ) -> None:
        make: Callable[[], Texture | None] | None = None
        for title, draft in NEW_TEXTURES.get(texture_kind(uniform), {}).items():
            if imgui.button(f"+ {title}"):
                make, slot.is_open = draft.texture, True
            imgui.same_line()
        if imgui.button("None"):
            make = lambda: None  # noqa: E731
        if path := self._chosen_file():
            project = material.shader.origin.project if material.shader.origin else None
            is_inside = project is not None and path.is_relative_to(project)
            make = lambda: load_texture(path, project if is_inside else None)  # noqa: E731
        if make:
            self._give(material, uniform, index, slot, make)
        if make or imgui.is_key_pressed(imgui.Key.escape):
            imgui.close_current_popup()

    def _chosen_file(self) -> Path | None:
        chosen = None
        imgui.set_next_item_width(_LIST_SIZE[0])
        flags = imgui.InputTextFlags_.enter_returns_true
        entered, self._typed = imgui.input_text_with_hint(
            "##path", "Find here, or type a path and press Enter", self._typed, flags
        )
        if entered and self._typed.strip():
            chosen = self._folder / os.path.expanduser(self._typed.strip())  # noqa: PTH111
        imgui.begin_child("files", _LIST_SIZE)
        found = [each for each in self._listed if self._typed.lower() in each[0].name.lower()]
        for path, is_folder in found[:_MOST_LISTED]:
            if imgui.selectable(f"{_FOLDER}  " * is_folder + printable(path.name), False)[0]:
                chosen = path
        imgui.end_child()
        if chosen and os.path.isdir(chosen):  # noqa: PTH112
            self._list(chosen)
            return None
        return chosen

    def _list(self, folder: Path) -> None:
        self._folder, self._typed = Path(os.path.normpath(folder)), ""
        _, folders, files = next(os.walk(self._folder), ("", [], []))
        kinds = (*IMAGE_SUFFIXES, ".tres")
        self._listed = [
            *((self._folder / name, True) for name in ["..", *sorted(_unhidden(folders))]),
            *((self._folder / n, False) for n in sorted(files) if suffix_of(Path(n)) in kinds),
        ]

    def _give(
        self,
        material: ShaderMaterial,
        uniform: Uniform,
        index: int,
        slot: _Slot,
        make: Callable[[], Texture | None],
    ) -> Texture | None:
        try:
            value: Any = (texture := make())
            if uniform.length:
                value = [material.textures().get(name) for name in uniform.texture_names]
                value[index] = texture
            self._viewer.tune(uniform.name, value)
        except SkyvaleError as error:
            slot.fault = printable(getattr(error, "message", str(error)))
            return None
        slot.fault = ""
        return texture


def _unhidden(names: list[str]) -> list[str]:
    return [name for name in names if not name.startswith(".")]


def _name_of(slot: _Slot) -> str:
    origin = slot.texture and slot.texture.origin
    if slot.draft and origin and (origin.text or origin.resource):
        return slot.draft.type.replace("Texture", " ").strip()
    if origin:
        return printable(origin.resource or origin.path.name)
    return "From Python" if slot.texture else "None"
