"""Add a model and a lens to lake.toml, save the scene, and film it.

python film.py FOLDER [WIDTH HEIGHT FPS]
"""

import sys
from pathlib import Path

import trimesh

import skyvale as sv

folder = Path(sys.argv[1])
width, height, fps = map(float, sys.argv[2:] or (1280, 720, 30))
folder.mkdir(exist_ok=True)
trimesh.creation.icosphere(4).export(folder / "ball.glb", include_normals=True)

scene = sv.load_scene(Path(__file__).with_name("lake.toml"))
x, z = 4.0, -16.0
(ball,) = sv.load_model(folder / "ball.glb", position=(x, scene.ground_at(x, z) + 1, z))
ball.material = sv.Material(albedo=(0.9, 0.9, 0.9), metallic=1, roughness=0.1)
scene.meshes.append(ball)
scene.camera.lens = sv.Lens(f_number=2.8, focus_distance=16)

sv.save_scene(scene, folder / "ball.toml")
sv.save_film(scene, folder / "ball.mp4", fps=fps, size=(int(width), int(height)))
