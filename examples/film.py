"""Add a mirror ball and a lens to lake.toml, save the scene, and film it.

python film.py FOLDER [WIDTH HEIGHT FPS]
"""

import sys
from pathlib import Path

import numpy as np

import skyvale as sv

folder = Path(sys.argv[1])
width, height, fps = map(float, sys.argv[2:] or (1280, 720, 30))
folder.mkdir(exist_ok=True)

# A sphere: a grid of latitudes and longitudes, with two triangles in each cell.
side = 65
tilt, turn = np.mgrid[0 : np.pi : side * 1j, 0 : 2 * np.pi : side * 1j].reshape(2, -1)
normals = np.column_stack([np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn)])
cells = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
faces = np.add(cells, [0, 1, side, 1, side + 1, side]).reshape(-1, 3)

scene = sv.load_scene(Path(__file__).with_name("lake.toml"))
x, z = 4.0, -16.0
centre = np.array([x, scene.ground_at(x, z) + 1, z])
mirror = sv.Material(albedo=(0.9, 0.9, 0.9), metallic=1, roughness=0.1)
scene.meshes.append(sv.Mesh(centre + normals, faces, mirror, normals))
scene.camera.lens = sv.Lens(f_number=2.8, focus_distance=16)

sv.save_scene(scene, folder / "ball.toml")
sv.save_film(scene, folder / "ball.mp4", fps=fps, size=(int(width), int(height)))
