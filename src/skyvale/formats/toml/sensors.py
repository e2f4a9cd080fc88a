"""The keys of a scene file that name calibration and pose files, or ask for a seeded way."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from skyvale.core.settings import checked_argument, flag
from skyvale.formats.robotics.calibrations import CALIBRATION_SUFFIXES, load_rig
from skyvale.formats.robotics.poses import POSE_SUFFIXES, load_poses
from skyvale.formats.toml.entries import Entry
from skyvale.formats.toml.named_files import NamedFiles
from skyvale.scene.calibration import Calibration
from skyvale.scene.camera import opencv_matrices
from skyvale.scene.rig import Rig
from skyvale.scene.scene import Scene
from skyvale.scene.trajectory import Trajectory
from skyvale.world.roaming import roam
from skyvale.world.trajectories import place_poses


def has_any(entry: Entry | None, *keys: str) -> bool:
    return bool(entry and entry.is_table and entry.value.keys() & keys)


def read_rig(entry: Entry, files: NamedFiles) -> Rig:
    """Of a file's name, or of a table whose `file` is one or a list of them."""
    table = entry.table(["file", *_keys(load_rig)]) if entry.is_table else {"file": entry}
    names = table["file"].items() if isinstance(table["file"].value, list) else [table["file"]]
    paths = [files.find(each, CALIBRATION_SUFFIXES) for each in names]
    with entry.blamed():
        return load_rig(paths, **_values(table, load_rig))


def read_calibration(entry: Entry, files: NamedFiles) -> Calibration:
    """That of the first camera of such a rig."""
    mount = read_rig(entry, files).mounts[0]
    assert mount.camera and mount.size
    (fx, skew, cx), (_, fy, cy), _ = opencv_matrices(mount.camera, mount.size)[0].tolist()
    return mount.camera.calibration or Calibration(mount.size, (fx, fy), (cx, cy), skew=skew)


def read_way(entry: Entry, files: NamedFiles, scene: Scene) -> Trajectory:
    """Of a [camera_path] that has `file` or `gait`, once all else is in the scene."""
    if "gait" in entry.value:
        table = entry.table(_keys(roam))
        with entry.blamed():
            return roam(scene, **_values(table, roam))
    table = entry.table(["file", "absolute", "height", *_keys(load_poses)])
    with entry.blamed():
        poses = load_poses(files.find(table["file"], POSE_SUFFIXES), **_values(table, load_poses))
        if not checked_argument("absolute", flag, entry.value.get("absolute", False)):
            return place_poses(scene, poses, entry.value.get("height"))
    if "height" in table:
        table["height"].fail("give 'absolute' or 'height', not both")
    return poses


def _keys(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)[1:]


def _values(table: dict[str, Entry], function: Callable[..., Any]) -> dict[str, Any]:
    return {key: table[key].value for key in _keys(function) if key in table}
