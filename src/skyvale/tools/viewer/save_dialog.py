"""Asking where the tuned values go."""

from __future__ import annotations

import os
from pathlib import Path

from imgui_bundle import imgui

from skyvale.core.errors import SkyvaleError, printable
from skyvale.core.files import suffix_of
from skyvale.formats.godot.saving import file_holding
from skyvale.formats.godot.stage import STAGE_SUFFIX
from skyvale.formats.toml import SCENE_SUFFIX
from skyvale.tools.viewer import theme
from skyvale.tools.viewer.state import Viewer, unused

_TITLE = "Save"
_KINDS = {
    ".tres": "Material for Godot",
    STAGE_SUFFIX: "Scene for Godot",
    SCENE_SUFFIX: "Whole scene",
}
_CONTENTS = {
    ".tres": "A ShaderMaterial with this shader, its textures and the tuned values.",
    STAGE_SUFFIX: "The material with the sun, the tone mapping and the camera of this view.",
    SCENE_SUFFIX: "This view for 'skyvale render': sky, light, wind, camera and lens.",
}
_TAKEN = "This file exists. Updating gives its material the values shown here, and keeps the rest."


class SaveDialog:
    """Enter writes a new file. Somebody else's is updated only by a button that says so."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._name = ""
        self._fault = ""
        self._is_wanted = False
        self._own_material: Path | None = None
        self._holder: Path | None = None  # The file that the material was loaded from.

    def open(self) -> None:
        material = self._viewer.material
        self._suggest(".tres" if material and not material.has_computed_textures else SCENE_SUFFIX)
        self._holder = file_holding(material, self._viewer.subject.files) if material else None
        self._is_wanted = True

    def draw(self) -> str:
        """Says what was saved, if anything was."""
        if self._is_wanted:
            imgui.open_popup(_TITLE)
        screen = imgui.get_io().display_size
        imgui.set_next_window_pos((screen.x / 2, screen.y / 4), imgui.Cond_.always, (0.5, 0.0))
        imgui.set_next_window_size((min(540.0, screen.x), 0))
        if not imgui.begin_popup_modal(_TITLE, flags=imgui.WindowFlags_.no_decoration)[0]:
            return ""
        kind = self._kind_of(Path(os.path.expanduser(self._name.strip())))  # noqa: PTH111
        if (chosen := theme.segments(_KINDS, kind)) != kind:
            self._suggest(chosen)
        if self._is_wanted:
            imgui.set_keyboard_focus_here()
        self._is_wanted = False
        imgui.set_next_item_width(-1)
        changed, self._name = imgui.input_text("##name", self._name)
        self._fault = "" if changed else self._fault
        said = self._buttons(Path(os.path.expanduser(self._name.strip())), chosen)  # noqa: PTH111
        if self._fault:
            theme.note(self._fault, theme.ALARM)
        if said or imgui.is_key_pressed(imgui.Key.escape):
            imgui.close_current_popup()
        imgui.end_popup()
        return said

    def _kind_of(self, path: Path) -> str:
        """Of a .tscn that exists, only the material is updated."""
        suffix = suffix_of(path)
        is_new_stage = suffix == STAGE_SUFFIX and not os.path.lexists(path)
        return suffix if suffix == SCENE_SUFFIX or is_new_stage else ".tres"

    def _suggest(self, suffix: str) -> None:
        own = self._own_material if suffix == ".tres" else None
        path = own or unused((self._viewer.subject.path or Path("sky")).with_suffix(suffix))
        self._name, self._fault = printable(str(path)), ""

    def _buttons(self, path: Path, kind: str) -> str:
        is_taken = kind == ".tres" and os.path.lexists(path) and path != self._own_material
        entered = imgui.is_key_pressed(imgui.Key.enter) and not is_taken
        theme.note(_TAKEN if is_taken else _CONTENTS[kind])
        said = ""
        if imgui.button("Update it" if is_taken else "Save", (100, 0)) or entered:
            said = self._save(path)
        imgui.same_line()
        if imgui.button("Cancel", (100, 0)):
            imgui.close_current_popup()
        if kind == ".tres" and self._holder and self._holder != path.absolute():
            imgui.same_line()
            if imgui.button(printable(f"Update {self._holder.name} instead")):
                said = self._save(self._holder)
        return said

    def _save(self, path: Path) -> str:
        try:
            if self._kind_of(path) != ".tres":
                self._viewer.save_scene(path)
            else:
                self._viewer.save_material(path, update=True)
                self._own_material = path
        except SkyvaleError as error:
            self._fault = str(error)
            return ""
        return f"Saved {path}"
