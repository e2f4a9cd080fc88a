"""What each rewrite of kernels saves on Mesa's software driver: `python benchmarks/rewrites.py`.

Each scene is drawn with every rewrite, and with each left out singly. The renderers take turns
frame by frame, and the median of their ratios is reported. CPU time holds on a busy machine.
Interleaving shows only in wall time, which needs an idle one.
"""

import argparse
import os
from pathlib import Path
from time import perf_counter, process_time
from unittest.mock import patch

import numpy as np
from meshes import wavy_grid, with_skyvale

import skyvale as sv
from skyvale.gpu import Gpu, device, open_gpu, programs
from skyvale.tools.cli.bench import _motion

REWRITES = ("early_uniforms", "storage_reads", "interleaving")
HEAVY = Path(__file__).parents[1] / "tests" / "conformance" / "heavy"
DEVICES = []  # Freeing one OpenGL device stops the others' draws.


def moving(scene, renderer):
    move = _motion(scene)

    def draw(frame):
        move(scene, frame / 60)
        return renderer.render(scene, frame / 60).rgb

    return draw


SCENES = {
    "valley-low": lambda b: moving(sv.valley(), sv.Renderer((640, 360), b, quality="low")),
    "valley-medium": lambda b: moving(sv.valley(), sv.Renderer((640, 360), b, quality="medium")),
    "sky": lambda b: moving(sv.load_scene(HEAVY / "clouds.tscn"), sv.Renderer((1280, 720), b)),
    "meshes": lambda b: with_skyvale(sv.Renderer((1280, 720), b), *wavy_grid(200_000)),
}


def drawer(scene, backend, without=None):
    """It has a device of its own, since a device keeps the kernels that it has compiled."""
    adapter = open_gpu(backend).adapter
    DEVICES.append(Gpu(adapter))
    with patch.dict(device._devices, {adapter.index: DEVICES[-1]}):
        draw = SCENES[scene](backend)
    left_out = {f"with_{without}": lambda module, *_: module} if without else {}

    def timed(frame):
        with patch.dict(vars(programs), left_out):
            began = process_time(), perf_counter()
            draw(frame)
            return 1000 * (process_time() - began[0]), 1000 * (perf_counter() - began[1])

    return timed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=list(SCENES))
    parser.add_argument("--rewrites", nargs="+", choices=REWRITES, default=REWRITES)
    parser.add_argument("--backend", choices=("vulkan", "gl"), default="vulkan")
    parser.add_argument("--frames", type=int, default=40)
    options = parser.parse_args()
    print(f"{open_gpu(options.backend).adapter}; load {os.getloadavg()[0]:.1f}")
    for scene in options.scenes:
        drawers = [drawer(scene, options.backend, each) for each in (None, *options.rewrites)]
        rounds = [[timed(frame) for timed in drawers] for frame in range(-3, options.frames)]
        times = np.array(rounds[3:])  # Frames × renderers × (CPU, wall).
        cpu, wall = np.median(times[:, 0], axis=0)
        print(f"{scene}: {cpu:.0f} ms of CPU, {wall:.0f} ms of wall time")
        savings = 100 * np.median(1 - times[:, :1] / times[:, 1:], axis=0)
        for name, (cpu, wall) in zip(options.rewrites, savings, strict=True):
            print(f"  {name} saves {cpu:.1f}% of CPU and {wall:.1f}% of wall time", flush=True)


if __name__ == "__main__":
    main()
