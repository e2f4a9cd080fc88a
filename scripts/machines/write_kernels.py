"""write_kernels.py FOLDER [skies]: writes the WGSL that a GPU without 64-bit atomics would get.

It fails if a kernel binds more than a Mac allows. No kernel is compiled or run, so every land
comes out flat, and the cache is a throw-away one.
"""

import hashlib
import json
import os
import re
import sys
import tempfile
import warnings
from pathlib import Path
from unittest.mock import patch

import numpy as np

import skyvale as sv
from skyvale.gpu import open_gpu, programs
from skyvale.gpu.profile import GPU

TESTS = Path(__file__).parents[2] / "tests"
CONFORMANCE = TESTS / "conformance"
EMPTY = "@compute @workgroup_size(1) fn main() {}"
SIZE = 64, 36
MOST_BOUND = 16  # Of each kind. A Mac has no more samplers, which limit the textures too.
KINDS = {
    "samplers": "sampler",
    "textures": "texture_(?!storage)",
    "storage buffers": "storage",
    "storage textures": "texture_storage",
}


def skies():
    renderer = sv.Renderer(SIZE)
    for case in json.loads((CONFORMANCE / "cases.json").read_text(encoding="utf-8")):
        if case["kind"] != "invalid":
            yield case["name"]
            renderer.render(sv.load_scene(CONFORMANCE / (case.get("scene") or case["shader"])))
    for path in (TESTS / "machines").glob("*.gdshader"):
        yield path.stem
        renderer.render(sv.load_scene(path))


def crowded(scene):
    """With every kind of thing that adds a resource to a kernel."""
    image = sv.Texture(np.full((4, 4, 4), 200, np.uint8))
    uses = "albedo", "normal", "emission", "metallic_roughness"
    textured = sv.Material(**{f"{use}_texture": image for use in uses}, alpha_cutoff=0.5)
    corners = np.array([(-1, 0, -3), (1, 0, -3), (0, 2, -3)]) + scene.camera.position
    for material in textured, sv.Material(metallic=1.0, roughness=0.1), sv.Material(transmission=1):
        scene.meshes.append(sv.Mesh(corners, [(0, 1, 2)], uvs=corners[:, :2], material=material))
    scene.lights += [sv.PointLight(position=corners[2]), sv.SpotLight(position=corners[0])]
    scene.camera.lens = sv.Lens(f_number=2.0, focus_distance=4.0)
    return scene


def worlds():
    yield "valley"
    scene = sv.valley(0)
    sv.Renderer(SIZE).render(scene)

    outputs = "depth", "normal", "labels", "instances", "flow"
    for land in "coast", "valley":
        yield f"winter_{land}"
        scene = crowded(sv.landscape(land, 0, date="2026-01-15", weather="storm"))
        sv.Renderer(SIZE, quality="high", antialiasing="msaa4", outputs=outputs).render(scene)

    yield "temporal"
    sv.Renderer(SIZE, render_scale=0.5, antialiasing="temporal").render(scene)
    yield "batch"
    sv.Renderer(SIZE).render_views(scene, [scene.camera] * 2)
    yield "rays"
    sv.Renderer(SIZE).cast_rays(scene, np.eye(3), -np.eye(3))
    yield "bake"
    sv.Baker().panorama(scene, size=(32, 16))


def main(folder, subjects):
    gpu = open_gpu("vulkan")
    gpu.profile, gpu.has_wide_atomics = GPU, False
    empty = {"module": gpu.device.create_shader_module(code=EMPTY), "entry_point": "main"}
    joined, seen = programs.Program._joined_module, set()
    most = dict.fromkeys(KINDS, (0, ""))

    def stub(_, code, layout):
        return lambda: gpu.device.create_compute_pipeline(layout=layout, compute=empty)

    def written(program, *arguments):
        module = joined(program, *arguments)
        if (digest := hashlib.sha256(module.code.encode()).hexdigest()[:8]) not in seen:
            seen.add(digest)
            entry = getattr(program, "entry", "raster")
            (folder / f"{subject}-{entry}-{digest}.wgsl").write_text(module.code, encoding="utf-8")
            for kind, start in KINDS.items():
                count = sum(bool(re.match(start, b.space or b.type)) for b in module.bindings)
                most[kind] = max(most[kind], (count, f"{subject}-{entry}"))
        return module

    folder.mkdir(parents=True, exist_ok=True)
    with (
        patch.object(programs.Kernel, "_creation", stub),
        patch.object(programs.Program, "_joined_module", written),
        warnings.catch_warnings(action="ignore"),
    ):
        for subject in subjects:  # noqa: B007 (`written` reads it)
            pass
    print(f"{len(seen)} shaders are in {folder}")
    for kind, (count, name) in most.items():
        print(f"The most {kind}: {count}, in {name}")
    return any(count > MOST_BOUND for count, _ in most.values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SKYVALE_CACHE"]:
        sys.exit(main(Path(sys.argv[1]), skies() if sys.argv[2:] == ["skies"] else worlds()))
