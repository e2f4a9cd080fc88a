"""The GPU memory that a scene takes, by owner: `python benchmarks/memory.py [SCENE[:QUALITY] ...]`.

It counts the bytes of every buffer and texture that the device makes, and of every upload, which
passes through a buffer of its size. Each counts until the host has waited for the commands that
may use it. A driver's padding, its compiled shaders and wgpu's spare blocks are not counted.

The work is tuned as for a GPU on any adapter, so a software driver gives a GPU's figures. Each
scene has a process of its own, and no land comes from the cache. A row gives the MiB after the
last frame, and at the peak of drawing.
"""

import argparse
import gc
import inspect
import math
import multiprocessing
import weakref
from collections import Counter
from pathlib import Path

import numpy as np

import skyvale as sv
from skyvale.core.cache import without_cache
from skyvale.gpu import open_gpu
from skyvale.gpu.profile import GPU
from skyvale.gpu.resources import FORMATS

PACKAGE = Path(sv.__file__).parent
MIB = 1 << 20
SCENES = {
    "valley": lambda: sv.valley(0),
    "mountains": lambda: sv.landscape("mountains", 0),
    "winter-rain": lambda: sv.valley(0, date="2025-02-10", weather="rain"),
}


def owner():
    """The folder that asks for a resource, and the line."""
    frame, found = inspect.currentframe(), ("gpu", "")
    while frame := frame.f_back:
        path = Path(frame.f_code.co_filename)
        if not path.is_relative_to(PACKAGE):
            continue
        parts = path.relative_to(PACKAGE).parts
        if parts[1] in ("readback.py", "uniforms.py"):
            return "read-back and uniforms", parts[1]
        if parts[0] != "gpu":
            return "/".join(parts[:-1][:2]), f"{'/'.join(parts[2:] or parts[1:])}:{frame.f_lineno}"
    return found


def texture_bytes(size, format, mip_level_count, dimension, **_):
    channels, scalar, _ = FORMATS[format]
    halved = 3 if dimension == "3d" else 2
    texels = sum(
        math.prod(max(side >> mip, 1) for side in size[:halved]) * math.prod(size[halved:])
        for mip in range(mip_level_count)
    )
    return texels * channels * np.dtype(scalar).itemsize


class Ledger:
    """The bytes that a device holds, by `owner`: `now`, and at their `peak`."""

    def __init__(self, gpu):
        self.now, self.peak = Counter(), Counter()
        self._dropped = []  # Each with the last submission that may use it.
        self._submitted = 0
        device, queue = gpu.device, gpu.queue
        follow(device, "create_buffer", lambda made, **given: self._hold(made, given["size"]))
        follow(
            device, "create_texture", lambda made, **given: self._hold(made, texture_bytes(**given))
        )
        follow(device.queue, "write_buffer", lambda _, to, at, data: self._upload(data))
        follow(device.queue, "write_texture", lambda _, to, data, *rest: self._upload(data))
        follow(queue, "submit", lambda number, *_: setattr(self, "_submitted", number))
        follow(queue, "read", lambda _, buffer, submission, copy: self._free(submission))
        follow(queue, "wait", lambda _: self._free(self._submitted))

    def _add(self, key, size):
        self.now[key] += size
        if self.now.total() > self.peak.total():
            self.peak = self.now.copy()

    def _hold(self, resource, size):
        self._add(key := owner(), size)
        weakref.finalize(resource, self._drop, key, size)

    def _upload(self, data):
        self._add(key := ("uploads", " ".join(owner())), data.nbytes)
        self._drop(key, data.nbytes)

    def _drop(self, key, size):
        self._dropped.append((self._submitted + 1, key, size))

    def _free(self, submission):
        while self._dropped and self._dropped[0][0] <= submission:
            _, key, size = self._dropped.pop(0)
            self.now[key] -= size


def follow(thing, name, then):
    """After each call of a method, `then` gets its result and its arguments."""
    method = getattr(thing, name)

    def followed(*arguments, **named):
        then(result := method(*arguments, **named), *arguments, **named)
        return result

    setattr(thing, name, followed)


def by_folder(held):
    folders = Counter()
    for (folder, _), size in held.items():
        folders[folder] += size
    return folders


def settle(gpu):
    """Let go of all that nothing uses any more."""
    gc.collect()
    gpu.queue.flush()
    gpu.queue.wait()


def measure(name, options):
    scene_name, _, quality = name.partition(":")
    gpu = open_gpu()
    gpu.profile = GPU
    ledger = Ledger(gpu)
    with without_cache():
        scene = SCENES[scene_name]()
    making, ledger.peak = ledger.peak.total(), Counter()
    settle(gpu)
    size = tuple(map(int, options.size.split("x")))
    with sv.Renderer(size, quality=quality or "medium") as renderer:
        for frame in range(options.frames):
            renderer.render(scene, frame / 60)
        settle(gpu)
        steady, peak = ledger.now.copy(), ledger.peak
    print(
        f"{name}: {steady.total() / MIB:.0f} MiB, {peak.total() / MIB:.0f} at the peak, "
        f"and {making / MIB:.0f} to make the land"
    )
    if not options.lines:
        steady, peak = by_folder(steady), by_folder(peak)
    for key, most in (steady | peak).most_common():
        if most >= MIB:
            label = " ".join(key) if options.lines else key
            print(f"  {steady[key] / MIB:7.1f} {peak[key] / MIB:7.1f}  {label}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    every = [f"{name}:{quality}" for name in SCENES for quality in ("medium", "low")]
    parser.add_argument("names", nargs="*", default=every)
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=2)
    parser.add_argument("--lines", action="store_true", help="by line of source, not by folder")
    options = parser.parse_args()
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name in options.names:
            pool.apply(measure, (name, options))


if __name__ == "__main__":
    main()
