"""What a crowd of animated characters adds to a frame of the valley.

Each is a tube of 5,000 triangles with 50 joints, four to a vertex, and plays a clip of 30 keys a
joint from a point of its own. They stand in the meadow before the camera. Frames with and without
them take turns in runs. The medians are reported, through `frames` and through `render`.
"""

import argparse
from time import perf_counter

import numpy as np

import skyvale as sv
from skyvale.scene.armature import LINEAR, ROTATION, Armature, Clip, Skin

RINGS, ROUND, JOINTS, KEYS, HEIGHT = 101, 26, 50, 30, 1.8


def character():
    up, turn = (each.ravel() for each in np.mgrid[0 : 1 : RINGS * 1j, 0 : 2 * np.pi : ROUND * 1j])
    normals = np.column_stack([np.sin(turn), 0 * up, np.cos(turn)])
    vertices = 0.25 * np.sin(np.pi * up)[:, None] ** 0.5 * normals + np.outer(up, (0, HEIGHT, 0))
    index = np.arange(RINGS * ROUND).reshape(RINGS, ROUND)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    faces = np.stack([a, b, c, c, b, d], axis=-1).reshape(-1, 3)

    rest = np.tile([[0, HEIGHT / JOINTS, 0, 0], [0, 0, 0, 1], [1, 1, 1, 0]], (JOINTS, 1, 1))
    binds = np.tile(np.eye(4)[:3], (JOINTS, 1, 1))
    binds[:, 1, 3] = -HEIGHT / JOINTS * np.arange(1, JOINTS + 1)
    times = np.linspace(0, 1, KEYS)
    halves = 0.03 * np.sin(2 * np.pi * (times + np.linspace(0, 1, JOINTS)[:, None])).ravel()
    turns = np.column_stack([np.sin(halves), 0 * halves, 0 * halves, np.cos(halves)])
    channels = [(joint, ROTATION, LINEAR, 0, joint * KEYS, KEYS) for joint in range(JOINTS)]
    armature = Armature(np.arange(JOINTS) - 1, rest, [], Clip("sway", channels, times, turns))
    influences = np.clip((up * JOINTS).astype(int)[:, None] + np.arange(-2, 2), 0, JOINTS - 1)
    weights = np.full(influences.shape, 0.25)
    skin = Skin(armature, np.arange(JOINTS), binds, influences, weights, vertices, normals)
    material = sv.Material(albedo=(0.6, 0.15, 0.1), roughness=0.7, double_sided=False)
    return sv.Mesh(vertices, faces, material, normals, skin=skin)


def streamed(renderer, scene, frames):
    """Python prepares each frame while the adapter draws the one before."""
    ends = [perf_counter() for _ in renderer.frames(scene, frames + 2)]
    return list(1000 * np.diff(ends[:-1]))


def waited_for(renderer, scene, frames):
    times = []
    for frame in range(frames):
        began = perf_counter()
        renderer.render(scene, frame / 60)
        times.append(1000 * (perf_counter() - began))
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--picture", default="crowd.png")
    options = parser.parse_args()
    empty = sv.valley(seed=0)
    crowded = empty.replace(meshes=[])
    at = np.array(empty.camera.position[::2]) - 22 * empty.camera.axes()[2, ::2]
    sv.place(crowded, character(), tuple(at), count=options.count, radius=18, animation="sway")
    size = tuple(map(int, options.size.split("x")))
    runs = [(sv.Renderer(size), scene) for scene in (empty, crowded)]
    print(f"{runs[0][0].adapter}, {options.size}, {options.count} characters")
    for way in (streamed, waited_for):
        turns = [[way(*run, options.frames) for run in runs] for _ in range(4)]
        before, after = np.median(turns[1:], axis=(0, 2))  # The first turn warms up.
        print(f"{way.__name__}: {before:.2f} ms, and {after - before:.2f} ms more with the crowd")
    runs[1][0].render(crowded).save(options.picture)


if __name__ == "__main__":
    main()
