"""How the cost of a frame grows with its work: `python benchmarks/scaling.py [NAME ...]`.

Each case prints the seconds to its first frame, uploads included and shaders compiled, and the
median milliseconds of later frames, each read back before the next begins.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
from meshes import wavy_grid

import skyvale as sv


def lit(meshes):
    sun = sv.DirectionalLight((-0.8, 0.35, 0.3))
    return sv.Scene(sv.Camera((0, 7, 13), (0, 0, 0), 50), lights=[sun], meshes=meshes)


def one_mesh(triangles):
    positions, faces, normals = wavy_grid(triangles)
    return lit([sv.Mesh(positions, faces, normals=normals)]), None


def many_meshes(count, moving=False):
    positions, faces, _ = wavy_grid(18)
    places = np.random.default_rng(0).uniform((-10, 0, -10), (10, 3, 10), (count, 3))
    scene = lit([sv.Mesh(0.02 * positions + place, faces) for place in places])

    def move_one(frame):
        scene.meshes[frame % count].transform = np.diag([1, 1 + 0.01 * frame, 1, 1])

    return scene, move_one if moving else None


def forest(times):
    scene = sv.valley()
    species, heights, _ = scene.trees.per_tree()
    places = np.tile(scene.trees.positions, (times, 1))
    places[:, ::2] += np.random.default_rng(0).uniform(-3, 3, (len(places), 2))
    scene.trees = sv.Trees(places, np.tile(species, times), np.tile(heights, times))
    return scene, None


def one_uniform():
    scene = sv.valley()
    material = scene.environment.sky.material
    return scene, lambda frame: material.set_shader_parameter("cloud_cover", 0.3 + 0.001 * frame)


def valley():
    return sv.valley(), None


# How each is built, and its size if not the one asked for.
CASES = {
    "valley-64x64": (valley, (64, 64)),
    "valley": (valley, None),
    "valley-4k": (valley, (3840, 2160)),
    "one-uniform": (one_uniform, None),
    "trees-x10": (partial(forest, 10), None),
    "triangles-500k": (partial(one_mesh, 500_000), None),
    "triangles-5m": (partial(one_mesh, 5_000_000), None),
    "meshes-1k": (partial(many_meshes, 1000), None),
    "meshes-10k": (partial(many_meshes, 10_000), None),
    "meshes-10k-one-moving": (partial(many_meshes, 10_000, moving=True), None),
}


def timed(work, *arguments):
    began = perf_counter()
    work(*arguments)
    return perf_counter() - began


def time_case(name, size, frames):
    build, own_size = CASES[name]
    scene, change = build()
    sv.Renderer(own_size or size).render(scene)
    renderer = sv.Renderer(own_size or size)
    first = timed(renderer.render, scene)

    def draw(frame):
        if change:
            change(frame)
        renderer.render(scene, frame / 60)

    later = median(timed(draw, frame) for frame in range(1, frames + 1))
    print(f"{name:24} first {first:6.3f} s, then {1000 * later:8.2f} ms", flush=True)


def time_new_seeds(size):
    renderer = sv.Renderer(size)
    renderer.render(sv.valley())
    seeds = np.random.default_rng().integers(1 << 20, 1 << 40, 5).tolist()  # None is in the cache.
    seconds = median(timed(lambda seed: renderer.render(sv.valley(seed)), seed) for seed in seeds)
    print(f"{'new-seed':24} {seconds:.3f} s to its first picture", flush=True)


def time_files(size):
    renderer, scene = sv.Renderer(size), sv.valley()
    frame = renderer.render(scene)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("a.png", "a.jpg", "a.exr"):
            seconds = min(timed(frame.save, Path(folder, name)) for _ in range(3))
            print(f"{name:24} {1000 * seconds:.0f} ms", flush=True)


def time_films(size):
    scene, frames = sv.valley(), 10 if sv.Renderer().adapter.is_software else 240
    with tempfile.TemporaryDirectory() as folder:
        for name in ("a.mp4", "a.png"):
            seconds = timed(partial(sv.save_film, size=size), scene, Path(folder, name), frames)
            print(f"{'film ' + name:24} {frames / seconds:.0f} frames a second", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*CASES, "new-seed", "files", "films"])
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=9)
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    print(f"{sv.Renderer().adapter}, {options.size}")
    for name in options.names:
        if name == "new-seed":
            time_new_seeds(size)
        elif name == "files":
            time_files(size)
        elif name == "films":
            time_films(size)
        else:
            time_case(name, size, options.frames)


if __name__ == "__main__":
    main()
