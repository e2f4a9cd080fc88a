"""Tunes dusk.gdshader, and writes a material for Godot and a still into the current folder.

With --window, the tuning goes on by hand until the window is closed.
"""

import shutil
import sys
from pathlib import Path

import skyvale as sv

shader = Path("dusk.gdshader")
if not shader.exists():
    shutil.copy(Path(__file__).with_name(shader.name), shader)

with sv.Viewer(shader, size=(320, 180)) as viewer:
    viewer.tune("cover", 0.6)
    viewer.tune("horizon_color", sv.Color(1.0, 0.55, 0.35))
    viewer.controls.sun = sv.direction_from_angles(elevation=4, bearing=350)
    if "--window" in sys.argv:
        sv.view(viewer)
    viewer.save_material("dusk.tres", update=True)
    print("Wrote dusk.tres and", viewer.save_still(samples=4).result())
