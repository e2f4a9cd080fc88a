"""What each land costs: `python benchmarks/lands.py [LAND[:BIOME] ...]`.

Each runs in a process of its own, and prints the seconds that `landscape` takes the first time and
for later seeds, those to the first picture and the milliseconds of later ones, and the most memory
that the first land and its pictures took. No land comes from the cache.
"""

import argparse
import multiprocessing
import resource
from statistics import median
from time import perf_counter

import skyvale as sv
from skyvale.core.cache import without_cache
from skyvale.world.landscape import LAND_NAMES


def timed(work, *arguments):
    began = perf_counter()
    result = work(*arguments)
    return perf_counter() - began, result


def measure(name, size, seeds, frames):
    land, _, biome = name.partition(":")

    def make(seed):
        with without_cache():
            return sv.landscape(land, seed, biome=biome or None)

    first, scene = timed(make, 0)
    with sv.Renderer(size) as renderer:
        drawn = [timed(renderer.render, scene, frame / 60)[0] for frame in range(frames + 1)]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10  # Linux counts in KiB.
    later = median(timed(make, seed)[0] for seed in range(1, seeds + 1))
    print(
        f"{name:16} made in {first:.2f} s, then {later:.3f} s; drawn in {drawn[0]:.2f} s, "
        f"then {1000 * median(drawn[1:]):.2f} ms; {peak} MiB",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*LAND_NAMES, "hills:tropical"])
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--seeds", type=int, default=7)
    parser.add_argument("--frames", type=int, default=9)
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name in options.names:
            pool.apply(measure, (name, size, options.seeds, options.frames))


if __name__ == "__main__":
    main()
