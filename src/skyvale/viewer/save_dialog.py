"""Asking where the tuned material goes."""

from __future__ import annotations

import os
from pathlib import Path

from imgui_bundle import imgui

from skyvale.errors import SkyvaleError, printable
from skyvale.godot.project import RESOURCE_SUFFIXES, suffix_of
from skyvale.viewer import theme
from skyvale.viewer.state import Viewer, unused

_TITLE = "Save the material"


class SaveDialog:
    """Enter writes a new file. One that exists is updated only by a click on a button saying so."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._name = ""
        self._fault = ""
        self._is_wanted = False
        self._own: set[Path] = set()

    def open(self) -> None:
        viewed = self._viewer.subject.path or Path("sky")
        self._name = self._name or str(unused(viewed.with_suffix(".tres")))
        self._fault, self._is_wanted = "", True

    def draw(self) -> str:
        """Says what was saved, if anything was."""
        if self._is_wanted:
            imgui.open_popup(_TITLE)
        screen = imgui.get_io().display_size
        imgui.set_next_window_pos((screen.x / 2, screen.y / 3), imgui.Cond_.always, (0.5, 0.5))
        imgui.set_next_window_size((min(520.0, screen.x), 0))
        flags = imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_move
        if not imgui.begin_popup_modal(_TITLE, flags=flags)[0]:
            return ""
        if self._is_wanted:
            imgui.set_keyboard_focus_here()
        self._is_wanted = False
        imgui.set_next_item_width(-1)
        changed, self._name = imgui.input_text("##name", self._name)
        self._fault = "" if changed else self._fault
        said = self._buttons(Path(os.path.expanduser(self._name.strip())))  # noqa: PTH111
        if self._fault:
            theme.note(self._fault, theme.ALARM)
        if said or imgui.is_key_pressed(imgui.Key.escape):
            imgui.close_current_popup()
        imgui.end_popup()
        return said

    def _buttons(self, path: Path) -> str:
        is_taken = os.path.lexists(path) and path.absolute() not in self._own
        entered = imgui.is_key_pressed(imgui.Key.enter) and not is_taken
        theme.note(
            "This file exists. Updating it changes the tuned values and nothing else."
            if is_taken
            else "A ShaderMaterial with this shader, its textures and the tuned values."
        )
        said = ""
        if imgui.button("Update it" if is_taken else "Save", (100, 0)) or entered:
            said = self._save(path, update=is_taken or path.absolute() in self._own)
        imgui.same_line()
        if imgui.button("Cancel", (100, 0)):
            imgui.close_current_popup()
        holder = self._holder()
        if holder and holder.absolute() != path.absolute():
            imgui.same_line()
            if imgui.button(printable(f"Update {holder.name} instead")):
                said = self._save(holder, update=True)
        return said

    def _holder(self) -> Path | None:
        viewed = self._viewer.subject.path
        return viewed if viewed and suffix_of(viewed) in RESOURCE_SUFFIXES else None

    def _save(self, path: Path, update: bool) -> str:
        try:
            self._viewer.save_material(path, update=update)
        except SkyvaleError as error:
            self._fault = str(error)
            return ""
        self._name = str(path)
        self._own.add(path.absolute())
        return printable(f"Saved {path}")
