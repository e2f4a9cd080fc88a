"""Times a save until its change is on the screen, from outside the viewer.

    python benchmarks/viewer.py [--stage sky|spheres|valley]

It needs Xvfb and xdotool. It opens `skyvale view` at 1280×720 on examples/dusk.gdshader, with time
running, and saves in turn the shader, an include, a texture and the material, each by renaming.
Every save tints the sky differently, with code that no shader cache has seen, and the clock stops
when a pixel of the X server's own frame buffer has the tint.
"""

from __future__ import annotations

import argparse
import contextlib
import io
import os
import random
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

SAVES = 8
PIXEL = (40, 475)  # Row and column: sky, also over the valley.
MATERIAL = """[gd_resource type="ShaderMaterial" format=3]
[ext_resource type="Shader" path="dusk.gdshader" id="1"]
[ext_resource type="Texture2D" path="tint.png" id="2"]
[resource]
shader = ExtResource("1")
shader_parameter/tint_map = ExtResource("2")
shader_parameter/tint = {}
"""


def contents(name: str, green: bool) -> bytes:
    """A file that lets the sky's green through, or takes it out."""
    share = f"{0.9 + 0.1 * random.random() if green else 0.001 * random.random():.7f}"
    if name == "tint.png":
        stream = io.BytesIO()
        Image.new("RGB", (1024, 1024), (255, 255 * green, 255)).save(stream, "png")
        return stream.getvalue()
    if name == "tint.gdshaderinc":
        return f"const float INCLUDED = {share};".encode()
    if name == "dusk.tres":
        return MATERIAL.format(share).encode()
    code = (Path(__file__).parents[1] / "examples" / "dusk.gdshader").read_text()
    uniforms = '#include "tint.gdshaderinc"\nuniform float tint;\nuniform sampler2D tint_map;\n'
    tinted = f"COLOR.g *= {share} * INCLUDED * tint * texture(tint_map, SKY_COORDS).g;\n}}"
    code = code.replace("void sky()", f"{uniforms}void sky()")
    return (code.rstrip().removesuffix("}") + tinted).encode()


@contextlib.contextmanager
def running(*command: str, **options: object) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def frame_buffer(path: Path) -> np.ndarray:
    """Xvfb keeps its screen in an XWD file: a header, a colour map, then BGRX rows."""
    header = struct.unpack(">25I", path.read_bytes()[:100])
    start, width, height, colors = header[0], header[4], header[5], header[19]
    return np.memmap(path, np.uint8, "r", start + 12 * colors, (height, width, 4))


def seconds_until(condition: Callable[[], bool]) -> float:
    began = time.perf_counter()
    while not condition():
        if time.perf_counter() - began > 300:
            sys.exit("the picture never changed")
        time.sleep(0.002)
    return time.perf_counter() - began


def measure(folder: Path, stage: str) -> None:
    names = ("dusk.gdshader", "tint.gdshaderinc", "tint.png", "dusk.tres")
    for name in names:
        (folder / name).write_bytes(contents(name, green=True))
    screen = frame_buffer(folder / "Xvfb_screen0")

    def has_green() -> bool:
        blue, green, red, _ = screen[PIXEL].tolist()
        return green > 0.65 * min(red, blue) and blue > 60

    file = ["--sky"] * (stage == "valley") + [str(folder / "dusk.tres")]
    with running(sys.executable, "-m", "skyvale", "view", *file):
        seconds_until(has_green)
        if stage == "spheres":
            subprocess.run(["xdotool", "mousemove", "9", "9", "key", "2"], check=True)
        time.sleep(10)  # The render scale settles.
        for name in names:
            times = []
            for green in (False, True) * (SAVES // 2):
                (folder / "draft").write_bytes(contents(name, green))
                time.sleep(0.5 + 0.2 * random.random())
                (folder / "draft").replace(folder / name)
                times.append(seconds_until(lambda green=green: has_green() == green))
            print(f"{name:18} median {statistics.median(times):.2f} s, worst {max(times):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--stage", choices=("sky", "spheres", "valley"), default="sky")
    stage = parser.parse_args().stage
    with tempfile.TemporaryDirectory() as folder:
        server = f"Xvfb -displayfd 1 -nolisten tcp -screen 0 1280x720x24 -fbdir {folder}".split()
        with running(*server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
            os.environ["DISPLAY"] = f":{int(xvfb.stdout.readline())}"
            os.environ.pop("WAYLAND_DISPLAY", None)
            measure(Path(folder), stage)


if __name__ == "__main__":
    main()
