"""GGX prefiltering of a 256² cube, beside Filament's cmgen, on the same cores.

    apt install libfilament-tools
    python benchmarks/prefilter.py [--keep FOLDER] [PANORAMA.hdr]

Both read the same 1024 × 512 file and write five levels of six faces as .hdr. cmgen runs with
its defaults. skyvale runs on the software Vulkan driver, not on a GPU.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import skyvale as sv
from skyvale.formats.images.environment_maps import save_prefiltered
from skyvale.formats.images.light import save_strips
from skyvale.gpu import Buffer, Commands, list_adapters, open_gpu
from skyvale.render.frame.options import Options
from skyvale.render.frame.world import World
from skyvale.render.sky import SkyRenderer

SIDE = 256
CLOUDY_SKY = """
shader_type sky;
void sky() {
    float cloud = smoothstep(0.0, 0.2, sin(9.0 * EYEDIR.x + 3.0 * sin(7.0 * EYEDIR.z)));
    COLOR = EYEDIR.y > 0.0 ? mix(vec3(0.1, 0.3, 0.8), vec3(1.2), cloud) : vec3(0.05);
    COLOR += 2e4 * step(cos(0.0047), dot(EYEDIR, normalize(vec3(0.4, 0.6, -0.7))));
}"""


def clocks():
    """The wall's, and the CPU's over all threads and finished child processes."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = time.process_time() + children.ru_utime + children.ru_stime
    return np.array([time.perf_counter(), cpu])


def seconds(work, repeats=5):
    """The median on both clocks, after one run that fills the drivers' caches."""
    times = []
    for _ in range(repeats + 1):
        start = clocks()
        work()
        times.append(clocks() - start)
    return np.median(times[1:], axis=0)


def process(*command):
    return lambda: subprocess.run([str(word) for word in command], check=True, capture_output=True)


def realtime_update(adapter, scene):
    """Drawing the sky into the map and filtering it, as each frame of an animated sky does."""
    gpu = open_gpu(adapter=adapter)
    commands, marker = Commands(gpu), Buffer(gpu, 8)
    renderer, camera = SkyRenderer(commands), scene.camera

    def update():
        scene.environment.sky.process_mode = "realtime"  # Any assignment makes the map due.
        world = World(commands, Options(), scene, 0.0, camera.position, sv.Moment(camera, 0.0))
        world.scope |= world.lights_and_wind()
        renderer.prepare(world, lit=True)
        done = commands.read(marker, (1,), np.uint32)
        commands.submit()
        done.get()

    return update


def errors(chain, pixels, baker):
    """Each rough level's RMS error over its RMS value, against a sum over every source pixel."""
    scene = sv.Scene()
    shader = sv.Shader("shader_type sky; void sky() { COLOR = EYEDIR; }")
    scene.environment.sky = sv.Sky(sv.ShaderMaterial(shader))
    directions = baker.panorama(scene, pixels.shape[1::-1]).reshape(-1, 3)
    areas, colors = np.hypot(*directions.T[::2]), np.float32(pixels).reshape(-1, 3)
    for level, roughness in zip(chain.levels[1:], chain.roughness[1:], strict=True):
        normals, found = baker.cube(scene, level.shape[1]).reshape(-1, 3), level.reshape(-1, 3)
        # Texels are picked by their brightness, and weighted back, so that the sun is not missed.
        chance = np.float64(found.sum(axis=1)) / np.float64(found).sum()
        picked = np.random.default_rng(0).choice(len(found), 300, p=chance)
        expected = []
        for facing in (directions @ normal for normal in normals[picked]):
            weights = (
                areas * np.maximum(facing, 0) / (1 + (roughness**4 - 1) * (1 + facing) / 2) ** 2
            )
            expected.append(weights @ colors / weights.sum())
        squares = np.square([found[picked] - expected, expected]).sum(axis=2) @ (1 / chance[picked])
        yield roughness, np.sqrt(squares[0] / squares[1])


def compare(panorama, folder):
    adapter = next(a.index for a in list_adapters() if a.is_software and a.backend == "vulkan")
    baker = sv.Baker(adapter=adapter)
    if panorama is None:
        scene, panorama = sv.Scene(), folder / "source.hdr"
        scene.environment.sky = sv.Sky(sv.ShaderMaterial(sv.Shader(CLOUDY_SKY)))
        strips = sv.Baker(adapter=adapter, supersample=4).panorama_strips(scene, (1024, 512))
        save_strips(panorama, (1024, 512), strips)
    scene = sv.load_scene(panorama)

    peer = seconds(
        process("cmgen", "-q", "-s", SIDE, "-f", "hdr", f"--ibl-ld={folder}/cmgen", panorama), 3
    )
    peer_start = seconds(process("cmgen", "--help"))
    ours = [Path(sys.executable).with_name("skyvale"), "bake", panorama, "--prefilter", SIDE]
    ours += ["--format", "hdr", "--adapter", adapter, "-o", folder / "skyvale"]

    def without_start_up():
        chain = baker.prefiltered(sv.load_scene(panorama), SIDE)
        save_prefiltered(folder / "skyvale", chain.levels, chain.roughness, chain.harmonics, ".hdr")

    print(f"cmgen: {peer[0]:.2f} s, {peer[1]:.2f} s of CPU; start-up {peer_start[0]:.3f} s")
    for name, work, theirs in (
        ("whole process", process(*ours), peer),
        ("without start-up, files read and written", without_start_up, peer - peer_start),
        (
            "without start-up, arrays in memory",
            lambda: baker.prefiltered(scene, SIDE),
            peer - peer_start,
        ),
        ("realtime filter", realtime_update(adapter, sv.load_scene(panorama)), peer - peer_start),
    ):
        wall, cpu = seconds(work)
        print(f"skyvale, {name}: {wall:.3f} s ({theirs[0] / wall:.1f}×), {cpu:.3f} s of CPU")
    pixels = scene.environment.sky.material.get_shader_parameter("panorama").pixels[..., :3]
    for roughness, error in errors(baker.prefiltered(scene, SIDE), pixels, baker):
        print(f"skyvale, roughness {roughness:.2f}: {error:.1%} RMS from brute force")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("panorama", nargs="?", type=Path, help="default: clouds and a small sun")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep both sets of faces")
    options = parser.parse_args()
    if not shutil.which("cmgen"):
        parser.error("cmgen is missing; on Debian it is in libfilament-tools")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        compare(options.panorama, folder)


if __name__ == "__main__":
    main()
