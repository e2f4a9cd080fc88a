"""What a rig's sensors take along the camera's path, written as a folder."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError, reason_of
from skyvale.core.files import FileName, checked_path, write_whole
from skyvale.core.settings import checked_argument, function, instance_of, integer, number, optional
from skyvale.formats.robotics.calibrations import camchain_text
from skyvale.formats.robotics.poses import save_poses
from skyvale.render.frame import Frame
from skyvale.render.frame.labels import label_names
from skyvale.render.frame.moment import Moment
from skyvale.render.renderer import Renderer
from skyvale.scene.rig import Mount, Rig, on_body
from skyvale.scene.scene import Scene, rig_of
from skyvale.scene.trajectory import MOST_POSES
from skyvale.tools.dataset.formats import KINDS, WHOLE_ARRAY, json_bytes
from skyvale.tools.workers import spread
from skyvale.world.animation import duration_of
from skyvale.world.trajectories import trajectory_of

_FORMATS = {name: KINDS[name] for name in ("rgb", "labels", "flow")}


def save_recording(
    scene: Scene,
    folder: FileName,
    frames: int | None = None,
    fps: float = 10.0,
    *,
    start: float = 0.0,
    outputs: Iterable[str] = ("depth",),
    progress: spread.Progress | None = None,
    **settings: Any,
) -> None:
    """Write what each sensor of `scene.rig` takes at `start + k / fps`, with its true poses.

    A scene without a rig has its camera recorded, as "cam0". The folder must be new or empty.
    `times.txt` is written last, so a folder that has it is whole.

    Args:
        frames: How many. By default, until the scene's `camera_path` and all else that moves end.
        outputs: What is kept of each frame besides its picture, as for a `Renderer`.
        progress: Called with the frames written and the frames in all.
        settings: The other settings of a `Renderer`, such as `size` and `quality`.
    """
    checked_argument("scene", instance_of(Scene), scene)
    top = checked_path("folder", folder)
    fps = checked_argument("fps", number(0.01, 1000.0), fps)
    start = checked_argument("start", number(), start)
    checked_argument("progress", optional(function), progress)
    scene = scene.replace(rig=scene.rig or Rig((Mount("cam0", on_body(scene.camera)),)))
    with Renderer(outputs=outputs, **settings) as renderer:
        if "objects" in renderer.options.outputs:
            raise SkyvaleError("a recording cannot hold 'objects'; `render_rig` gives them")
        scale = renderer.options.time_scale
        if frames is None:
            if (seconds := duration_of(scene) / (scale or 1.0) - start) <= 0:
                raise SkyvaleError("say how many frames to record: nothing in the scene ends")
            frames = int(seconds * fps + 1e-3) + 1
        times = start + np.arange(checked_argument("frames", integer(1, MOST_POSES), frames)) / fps
        _make_folders(top, rig_of(scene), ("rgb", *renderer.options.outputs))
        written = spread.on_threads(_writers(renderer, scene, top, times.tolist(), 1 / fps))
        with contextlib.closing(written):
            for done, _ in enumerate(written, 1):
                if progress:
                    progress(done, frames)
        _write_facts(scene, top, times, renderer)


def check_recording(folder: Path) -> None:
    """Refuse a folder in which a recording would replace files or mix with them."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SkyvaleError(f"cannot record in {folder}: it is not an empty folder")


def _make_folders(top: Path, rig: Rig, outputs: tuple[str, ...]) -> None:
    try:
        check_recording(top)
        for mount in rig.mounts:
            for name in outputs if mount.camera else ("points",):
                (top / mount.name / name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SkyvaleError(f"cannot record in {top}: {reason_of(error)}") from None


def _writers(
    renderer: Renderer, scene: Scene, top: Path, times: list[float], interval: float
) -> Iterator[spread.Task[None]]:
    for index, time in enumerate(times):
        taken = renderer.render_rig(scene, time, Moment.of(scene, time - interval))
        arrays: dict[Path, Any] = {}
        for sensor, each in taken.items():
            if not isinstance(each, Frame):
                arrays[top / sensor / "points" / f"{index:06}"] = each
                continue
            for name in "rgb", *renderer.options.outputs:
                arrays[top / sensor / name / f"{index:06}"] = getattr(each, name)
        yield functools.partial(_write, arrays)


def _write(taken: dict[Path, Any]) -> None:
    for path, each in taken.items():
        if path.parent.name == "points":
            each.save(path.with_suffix(".bin"))
            each.save(path.with_suffix(".ply"))
        else:
            kind = _FORMATS.get(path.parent.name, WHOLE_ARRAY)
            write_whole(path.with_suffix(kind.suffix), kind.encode(each))


def _write_facts(scene: Scene, top: Path, times: Any, renderer: Renderer) -> None:
    rig, scale = rig_of(scene), renderer.options.time_scale
    for mount in None, *rig.mounts:
        name = mount.name if mount else None
        moments, each = np.unique(times * scale, return_inverse=True)
        poses = trajectory_of(scene, moments, name)
        poses = poses.replace(
            times=times, positions=poses.positions[each], rotations=poses.rotations[each]
        )
        save_poses(
            top / (name or "") / "poses.txt",
            poses,
            axes="ros" if mount and mount.lidar else "optical",
        )
        if mount is None:
            save_poses(top / "poses_kitti.txt", poses, "kitti")
    write_whole(top / "camchain.yaml", camchain_text(rig, renderer.size).encode())
    write_whole(top / "labels.json", json_bytes({"labels": label_names(scene)}))
    write_whole(top / "times.txt", "".join(f"{time:.6f}\n" for time in times).encode())
