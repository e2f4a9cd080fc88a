"""The same mesh, sun and shadow in skyvale and in pygfx: `pip install pygfx`, then run this.

Both draw one wavy grid with a rough dielectric material, a sun with a shadow map, a flat ambient
light and FXAA, from a moving camera, on the same adapter. Each frame is read back before the next
begins. They take turns, and the median is reported.
"""

import argparse
import math
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
from PIL import Image

import skyvale as sv

SUN, ALBEDO, AMBIENT, ROUGHNESS, FOV = (-0.8, 0.35, 0.3), 0.6, 0.15, 0.6, 50.0


def wavy_grid(triangles):
    side = round(math.sqrt(triangles / 2)) + 1
    z, x = np.meshgrid(*[np.linspace(-10, 10, side)] * 2, indexing="ij")
    y = 0.7 * np.sin(1.3 * x) * np.cos(1.1 * z)
    dz, dx = np.gradient(y, 20 / (side - 1))
    normals = np.stack([-dx, np.ones_like(y), -dz], axis=-1).reshape(-1, 3)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    index = np.arange(side * side).reshape(side, side)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[:-1, 1:], index[1:, 1:]
    faces = np.stack([a, b, c, c, b, d], axis=-1).reshape(-1, 3)
    positions = np.stack([x, y, z], axis=-1).reshape(-1, 3)
    return positions.astype(np.float32), faces.astype(np.uint32), normals.astype(np.float32)


def eye(frame):
    return 13 * math.sin(0.02 * frame), 7.0, 13 * math.cos(0.02 * frame)


def with_skyvale(renderer, positions, faces, normals):
    material = sv.Material(albedo=(ALBEDO,) * 3, roughness=ROUGHNESS)
    scene = sv.Scene(lights=[sv.DirectionalLight(SUN)])
    scene.meshes.append(sv.Mesh(positions, faces, material, normals))
    scene.environment.ambient_source = "color"
    scene.environment.ambient_color = (AMBIENT,) * 3

    def draw(frame):
        scene.camera = sv.Camera(eye(frame), (0, 0, 0), FOV)
        return renderer.render(scene).rgb

    return draw


def with_pygfx(adapter, size, positions, faces, normals):
    import pygfx
    from rendercanvas.offscreen import RenderCanvas

    pygfx.renderers.wgpu.select_adapter(adapter.handle)
    canvas = RenderCanvas(size=size, pixel_ratio=1)
    renderer = pygfx.WgpuRenderer(canvas, pixel_ratio=1, ppaa="fxaa")
    grey = float(1.055 * ALBEDO ** (1 / 2.4) - 0.055)
    material = pygfx.MeshStandardMaterial(color=(grey,) * 3, roughness=ROUGHNESS, metalness=0)
    mesh = pygfx.Mesh(pygfx.Geometry(positions=positions, indices=faces, normals=normals), material)
    mesh.cast_shadow = mesh.receive_shadow = True
    sun = pygfx.DirectionalLight(intensity=math.pi, cast_shadow=True)
    sun.local.position = 30 * np.array(SUN)
    sun.shadow.camera.width = sun.shadow.camera.height = 30
    scene = pygfx.Scene()
    scene.add(mesh, sun, pygfx.AmbientLight(intensity=math.pi * AMBIENT))
    camera = pygfx.PerspectiveCamera(FOV)
    # pygfx's `fov` spans the mean of width and height.
    tangent = math.tan(math.radians(FOV / 2)) * (1 + size[0] / size[1]) / 2
    camera.fov, camera.aspect = math.degrees(2 * math.atan(tangent)), size[0] / size[1]
    camera.depth_range = 0.1, 100
    canvas.request_draw(lambda: renderer.render(scene, camera))

    def draw(frame):
        camera.local.position = eye(frame)
        camera.look_at((0, 0, 0))
        return np.asarray(canvas.draw())[..., :3]

    return draw


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--triangles", type=int, default=200_000)
    parser.add_argument("--frames", type=int, default=20)
    parser.add_argument("--quality", default="medium")
    parser.add_argument("--pictures", type=Path, default=Path(), help="where both are saved")
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    grid = wavy_grid(options.triangles)
    renderer = sv.Renderer(size, quality=options.quality)
    drawers = {
        "skyvale": with_skyvale(renderer, *grid),
        "pygfx": with_pygfx(renderer.adapter, size, *grid),
    }
    times = {name: [] for name in drawers}
    for frame in range(-3, options.frames):
        for name, draw in drawers.items():
            began = perf_counter()
            picture = draw(frame)
            times[name].append(1000 * (perf_counter() - began))
            if frame == -1:
                Image.fromarray(picture).save(options.pictures / f"meshes-{name}.png")
    ours, theirs = (median(each[3:]) for each in times.values())
    print(f"{renderer.adapter}, {options.size}, {len(grid[1]):,} triangles, {options.quality}")
    print(f"skyvale {ours:.2f} ms, pygfx {theirs:.2f} ms: {theirs / ours:.2f} times as fast")


if __name__ == "__main__":
    main()
