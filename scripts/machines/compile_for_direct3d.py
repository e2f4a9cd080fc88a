"""compile_for_direct3d.py FOLDER...: on Windows, compiles their WGSL as wgpu does, with FXC.

The smallest go first. One that has passed gets a file NAME.ok beside it, and is not tried again.
"""

import logging
import re
import sys
import time
from pathlib import Path

import wgpu

from skyvale.gpu import open_gpu


def make_pipeline(device, code):
    module = device.create_shader_module(code=code)

    def stage(name):
        return {"module": module, "entry_point": re.search(rf"@{name}[^{{]*?fn (\w+)", code)[1]}

    if "@compute" in code:
        device.create_compute_pipeline(layout="auto", compute=stage("compute"))
    else:
        fragment = stage("fragment") | {"targets": [{"format": "rgba16float"}]}
        device.create_render_pipeline(layout="auto", vertex=stage("vertex"), fragment=fragment)


def fault_of(device, code):
    try:
        make_pipeline(device, code)
    except wgpu.GPUError as error:
        text = str(error)
        # FXC has finished by the time that Wine's Direct3D refuses wgpu's heap of samplers.
        if "FXC" in text or "Call failed" not in text:
            return " | ".join(re.findall(r"(?:error X|X3550).*", text)[:4]) or text[:700]
    return None


def main(folders):
    device = open_gpu("d3d12").device
    logging.getLogger("wgpu").setLevel(logging.CRITICAL)
    paths = [path for folder in folders for path in Path(folder).glob("*.wgsl")]
    failures = 0
    for path in sorted(paths, key=lambda path: path.stat().st_size):
        if not path.with_suffix(".ok").exists():
            start = time.process_time()
            if fault := fault_of(device, path.read_text(encoding="utf-8")):
                failures += 1
            else:
                path.with_suffix(".ok").touch()
            print(f"{path.name}, {time.process_time() - start:.1f} s: {fault or 'ok'}", flush=True)
    print(f"{len(paths) - failures} of {len(paths)} shaders compile")
    return bool(failures or not paths)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
