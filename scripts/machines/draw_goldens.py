"""draw_goldens.py FOLDER [VIEW...]: the goldens, by the kernels that a Mac would get."""

import sys
import time
from pathlib import Path

from gallery.goldens import SIZE, VIEWS, golden, perceived_error, view
from PIL import Image

import skyvale as sv
from skyvale.gpu import open_gpu
from skyvale.gpu.profile import GPU

DRIVER = "SwiftShader"
MOST_MEAN = 0.1  # Of FLIP. An H100 differs from the goldens by up to 0.09.


def main(folder, names):
    gpu = open_gpu("vulkan", DRIVER)
    gpu.profile, gpu.has_wide_atomics = GPU, False
    if "khronos_validation" not in Path("/proc/self/maps").read_text():
        return "Vulkan's validation layer is not loaded"
    renderer, worst = sv.Renderer(SIZE, "vulkan", adapter=DRIVER), 0.0
    for name in names:
        start = time.process_time()
        picture = renderer.render(view(name)).rgb
        Image.fromarray(picture).save(folder / f"{name}.png")
        worst = max(worst, error := perceived_error(golden(name), picture).mean())
        print(f"{name}: FLIP {error:.3f}, in {time.process_time() - start:.0f} CPU seconds")
    return f"a picture in {folder} is unlike its golden" if worst > MOST_MEAN else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:] or VIEWS))
