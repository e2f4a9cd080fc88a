"""Whether memory stays flat over long runs, and the last frame equals the first.

    python benchmarks/long_runs.py [--backend gl] [--share 0.1] [RUN ...]

It reads Linux's /proc, and exits with 1 if a run grows or its picture changes. Caches fill during
a run's first half, so growth is the rise from that half's peak to the second's.
"""

from __future__ import annotations

import argparse
import hashlib
import mmap
import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import skyvale as sv

SIZE = (64, 36)
MOST_GROWTH = 0.05
SKY = "shader_type sky; void sky() {{ COLOR = abs(EYEDIR) + 0.1 * sin(TIME + {}.0); }}"

Run = Callable[[int, str | None], Iterator[sv.Frame]]


def sky(number: int = 0) -> sv.Sky:
    return sv.Sky(sv.ShaderMaterial(sv.Shader(SKY.format(number))), radiance_size=32)


def small_scene() -> sv.Scene:
    floor = sv.Mesh([(-9, -1, 0), (9, -1, 0), (0, -1, -9)], [(0, 1, 2)])
    scene = sv.Scene(meshes=[floor], lights=[sv.DirectionalLight(direction=(1, 1, 1))])
    scene.environment.sky = sky()
    return scene


def _film(scene: sv.Scene, count: int, backend: str | None) -> Iterator[sv.Frame]:
    with sv.Renderer(SIZE, backend, quality="low") as renderer:
        yield from renderer.frames(scene, count - 1)
        yield renderer.render(scene)


def frames(count: int, backend: str | None) -> Iterator[sv.Frame]:
    return _film(small_scene(), count, backend)


def valley_frames(count: int, backend: str | None) -> Iterator[sv.Frame]:
    return _film(sv.valley(), count, backend)


def renderers(count: int, backend: str | None) -> Iterator[sv.Frame]:
    for _ in range(count):
        with sv.Renderer(SIZE, backend) as renderer:
            yield renderer.render(small_scene())


def reloads(count: int, backend: str | None) -> Iterator[sv.Frame]:
    scene, renderer = small_scene(), sv.Renderer(SIZE, backend)
    for number in (*range(count - 1), 0):
        scene.environment.sky = sky(number)
        yield renderer.render(scene)


def seeds(count: int, backend: str | None) -> Iterator[sv.Frame]:
    renderer = sv.Renderer(SIZE, backend, quality="low")
    for seed in (*range(count - 1), 0):
        yield renderer.render(sv.valley(seed))


RUNS: dict[str, tuple[Run, int]] = {
    run.__name__: (run, count)
    for run, count in (
        (frames, 10_000),
        (valley_frames, 300),
        (renderers, 500),
        (reloads, 500),
        (seeds, 48),
    )
}


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def measure(name: str, count: int, backend: str | None) -> tuple[float, float, list[str]]:
    """The peak megabytes of each half of a run, and hashes of its first and last pictures."""
    peaks, hashes = [0.0, 0.0], []
    for index, frame in enumerate(RUNS[name][0](count, backend)):
        half = 2 * index // count
        peaks[half] = max(peaks[half], resident_megabytes())
        if index in (0, count - 1):
            hashes.append(hashlib.sha256(frame.rgb.tobytes()).hexdigest()[:12])
    return peaks[0], peaks[1], hashes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("runs", nargs="*", help=f"from {', '.join(RUNS)}; by default all")
    parser.add_argument("--backend")
    parser.add_argument("--share", type=float, default=1.0, help="of each run's length")
    given = parser.parse_args()
    spawn, failed = multiprocessing.get_context("spawn"), False
    print("| Run | Count | First half, MB | Second half, MB | Last, and another process's |")
    print("|---|---|---|---|---|")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as processes:
        for name in given.runs or RUNS:
            count = max(round(RUNS[name][1] * given.share), 2)
            other = processes.submit(measure, name, 2, given.backend).result()[2]
            early, late, hashes = processes.submit(measure, name, count, given.backend).result()
            same = len({*hashes, *other}) == 1
            failed |= not same or late > early * (1 + MOST_GROWTH)
            verdict = "equal the first" if same else "DIFFER"
            print(f"| {name} | {count} | {early:.0f} | {late:.0f} | {verdict} |", flush=True)
    return failed


if __name__ == "__main__":
    raise SystemExit(main())
