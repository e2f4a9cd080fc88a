"""`skyvale bench`."""

from __future__ import annotations

import math
from json import dumps
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter, validators

from skyvale.tools.cli.options import AdapterOptions, PictureOptions, SceneOptions

if TYPE_CHECKING:
    from collections.abc import Callable

    from skyvale.scene.scene import Scene

_FPS = 60.0
_TIMED_FRAMES = 5


def bench(
    scene: Path | None = None,
    /,
    *,
    frames: Annotated[int | None, Parameter(validator=validators.Number(gt=0))] = None,
    json: bool = False,
    contents: SceneOptions = SceneOptions(),
    picture: PictureOptions = PictureOptions(),
    adapter: AdapterOptions = AdapterOptions(),
) -> None:
    """Time frames and their passes, while the camera and the sun move.

    Parameters
    ----------
    scene
        A scene file. Without one, the valley.
    frames
        How many frames to draw and read back: 400 on a GPU, and 10 on a software driver.
    json
        Print the result as JSON.
    """
    from skyvale.gpu.profile import profile_for

    began = perf_counter()
    loaded, renderer = contents.load(scene, adapter), picture.renderer(adapter)
    move = _motion(loaded)
    renderer.render(loaded)
    first = perf_counter() - began
    count = frames or profile_for(renderer.adapter).bench_frames
    for _ in renderer.frames(loaded, 2, _FPS, move, start=-2 / _FPS):
        pass  # Whatever only motion needs is compiled now.

    began = perf_counter()
    recording = [frame.python_seconds for frame in renderer.frames(loaded, count, _FPS, move)]
    seconds = perf_counter() - began

    samples = []
    for index in range(count, count + _TIMED_FRAMES):
        move(loaded, index / _FPS)
        samples.append(renderer.time_passes(loaded, index / _FPS))
    result: dict[str, Any] = {
        "adapter": str(renderer.adapter),
        "size": renderer.size,
        "quality": picture.quality,
        "first_picture_s": first,
        "frames": count,
        "seconds": seconds,
        "ms_per_frame": 1000 * seconds / count,
        "python_ms_per_frame": 1000 * median(recording),
        "passes_ms": {name: median(s.get(name, 0.0) for s in samples) for name in samples[-1]},
    }
    print(dumps(result, indent=2) if json else _table(result))


def _motion(scene: Scene) -> Callable[[Scene, float], None]:
    """Walking at 1.4 m/s while turning by 3° a second, under suns that turn by 1° a second."""
    camera, suns = scene.camera, [light.direction for light in scene.suns]
    (x, y, z), (right, _, back) = camera.position, camera.axes()
    above = y - scene.terrain.height_at(x, z) if scene.terrain else None

    def turned(v: Any, degrees: float) -> tuple[float, float, float]:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return cos * v[0] + sin * v[2], v[1], cos * v[2] - sin * v[0]

    def move(scene: Scene, time: float) -> None:
        eye = [x + 1.4 * time * right[2], y, z - 1.4 * time * right[0]]
        if scene.terrain:
            eye[1] = scene.terrain.height_at(eye[0], eye[2]) + above
        ahead = [e - b for e, b in zip(eye, turned(back, 3.0 * time), strict=True)]
        scene.camera = camera.replace(position=eye, target=ahead)
        for light, direction in zip(scene.suns, suns, strict=True):
            light.direction = turned(direction, time)

    return move


def _table(result: dict[str, Any]) -> str:
    width, height = result["size"]
    passes = {**result["passes_ms"], "all passes": sum(result["passes_ms"].values())}
    lines = [
        f"{result['adapter']}, {width}x{height}, quality {result['quality']}",
        f"first picture after {result['first_picture_s']:.2f} s",
        f"{result['frames']} frames, each read back, in {result['seconds']:.2f} s: "
        f"{result['ms_per_frame']:.2f} ms a frame, "
        f"of which Python records for {result['python_ms_per_frame']:.2f} ms",
        "",
        *(f"{ms:9.3f} ms  {name}" for name, ms in passes.items()),
    ]
    return "\n".join(lines)
