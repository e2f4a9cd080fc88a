"""Seconds that each command takes, from the start of its process: `python benchmarks/commands.py`.

Each runs small and large, on seeds that are in no cache, so the time includes making the land.
An untimed run on another seed comes first, and fills the caches of shaders and plants.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

EXAMPLES = Path(__file__).parent.parent / "examples"
PICTURES = "--size 640x360 --quality low", "--size 1920x1080"
# The command, what makes it small, and what makes it large.
WORK = {
    "valley": ("render --seed SEED -o out.png", *PICTURES),
    "storm": ("render --land hills --seed SEED --weather storm -o out.png", *PICTURES),
    "winter": ("render --land mountains --seed SEED --date 2025-02-10 -o out.png", *PICTURES),
    "panorama": (
        "render --land coast --seed SEED --projection equirectangular -o out.png",
        "--size 640x320 --quality low",
        "--size 2048x1024",
    ),
    "film": ("render --seed SEED --size 640x360 --quality low -o out.mp4 --frames", "4", "48"),
    "bake": ("bake dusk.gdshader -o out.exr --size", "1024x512", "8192x4096"),
    "prefilter": ("bake dusk.gdshader -o out/ --prefilter", "64", "512"),
    "hdri": ("bake --land canyon --seed SEED -o out.exr --size", "512x256", "2048x1024"),
    "scan": ("scan --land hills --seed SEED -o out.ply --lidar", "VLP-16", "OS1-128"),
    "record": (
        "record --land plains --seed SEED --stereo 0.2 --gait walk --quality low -o out",
        "--size 320x240 --frames 2",
        "--size 640x480 --frames 20",
    ),
    "dataset": (
        "dataset --seed SEED --land hills --biome temperate --weather fair --date summer -o out",
        "--count 2 --size 320x240 --quality low",
        "--count 10",
    ),
    "check": ("check", "dusk.gdshader", "."),
}


def seconds(command):
    words = command.replace("SEED", str(random.randrange(1000, 1 << 30))).split()
    with tempfile.TemporaryDirectory() as folder:
        for sky in EXAMPLES.glob("dusk.*"):
            shutil.copy(sky, folder)
        began = perf_counter()
        program = [sys.executable, "-m", "skyvale", *words]
        subprocess.run(program, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return perf_counter() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(WORK), help=", ".join(WORK))
    for name in parser.parse_args().names:
        command, *sizes = WORK[name]
        for size in sizes:
            _, later = (seconds(f"{command} {size}") for _ in range(2))
            print(f"{later:6.2f} s  {command} {size}", flush=True)
