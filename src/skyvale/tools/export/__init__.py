"""The built-in sky, written as an add-on for a Godot project."""

from __future__ import annotations

from pathlib import Path

from skyvale.core.errors import SkyvaleError, printable
from skyvale.formats.project import PROJECT_FILE
from skyvale.tools.export.add_on import FOLDER, add_on_files
from skyvale.tools.export.installing import Installed, install


def export_to_godot(project: Path) -> Installed:
    """`project` is a project's folder, or its project.godot."""
    folder = project.parent if project.name == PROJECT_FILE else project
    if not (folder / PROJECT_FILE).is_file():
        message = f"{project} is not a Godot project: name the folder that has {PROJECT_FILE}"
        raise SkyvaleError(printable(message))
    return install(add_on_files(), folder / FOLDER)
