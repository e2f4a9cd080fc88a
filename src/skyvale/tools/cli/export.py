"""`skyvale export`."""

from __future__ import annotations

from pathlib import Path

from skyvale.core.errors import printable


def export(*, godot: Path) -> None:
    """Write the built-in sky into a Godot project, as an add-on.

    Parameters
    ----------
    godot
        The project's folder. No file is replaced that skyvale did not write, or that you edited.
    """
    from skyvale.tools.export import export_to_godot

    folder, written, kept = export_to_godot(godot)
    done = (
        f"wrote {len(written)} file{'s' * (len(written) > 1)} in" if written else "nothing new for"
    )
    print(printable(f"{done} {folder}"))
    if kept:
        print(f"kept your changes to {', '.join(kept)}")
    print("In Godot, add a SkyvaleSky node in place of your WorldEnvironment and your sun.")
