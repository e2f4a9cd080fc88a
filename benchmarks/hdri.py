"""Time HDRIs of the valley, up to the array in memory and up to the file.

python benchmarks/hdri.py [WIDTH ...]
"""

import resource
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import skyvale as sv
from skyvale.formats.images.light import save_strips


def measure(baker, scene, width, folder):
    size, drawing = (width, width // 2), 0.0

    def timed_strips():
        nonlocal drawing
        began = perf_counter()
        for strip in baker.panorama_strips(scene, size):
            drawing += perf_counter() - began
            yield strip
            began = perf_counter()

    began, path = perf_counter(), folder / f"{width}.exr"
    save_strips(path, size, timed_strips())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(
        f"{width} wide: drawn in {drawing:.1f} s, saved after {perf_counter() - began:.1f} s, "
        f"{path.stat().st_size / 1e6:.0f} MB; the process has had {peak:.1f} GB"
    )


if __name__ == "__main__":
    scene, baker = sv.valley(), sv.Baker(sky_pass="scene")
    baker.panorama(scene, (1024, 512))  # Compiles and uploads.
    with tempfile.TemporaryDirectory() as folder:
        for width in map(int, sys.argv[1:] or (4096, 16384)):
            measure(baker, scene, width, Path(folder))
