"""Pose files of the TUM RGB-D and KITTI odometry benchmarks."""

from __future__ import annotations

import io
import math
import re
from pathlib import Path
from typing import Literal, NamedTuple, NoReturn

import numpy as np

from skyvale.core.errors import FileError
from skyvale.core.files import FileName, checked_path, existing_file, write_whole
from skyvale.core.rotations import is_rotation, nearest_rotation, quaternion_of, rotation_of
from skyvale.core.settings import Array, checked_argument, instance_of, number, one_of, optional
from skyvale.formats.robotics.documents import plain_text
from skyvale.scene.camera import OPTICAL_AXES
from skyvale.scene.sources import remember_sources
from skyvale.scene.trajectory import MOST_POSES, Trajectory, is_unit

Up = Literal["z", "y", "-y"]
BodyAxes = Literal["optical", "ros"]

POSE_SUFFIXES = ".txt", ".tum", ".kitti", ".csv", ".tsv"
_MOST_BYTES = 256 << 20
_TUM = "timestamp", "tx", "ty", "tz", "qx", "qy", "qz", "qw"
_KITTI_COLUMNS = 12
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")  # A spreadsheet's #DIV/0! is none.
_NANOSECONDS = 1e15  # No timestamp in seconds is so large.
_OPTICAL = np.diagflat(OPTICAL_AXES)
# The rows are a file's x, y and z: in our world, and in a camera's right, up and back.
_WORLDS = {"z": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]), "y": np.identity(3), "-y": _OPTICAL}
_BODIES = {"optical": _OPTICAL, "ros": np.array([[0, 0, -1], [-1, 0, 0], [0, 1, 0]])}


class _Table(NamedTuple):
    """A file's numbers, with the line that each row is on."""

    path: Path
    lines: list[str]
    places: list[int]
    rows: Array

    def require(self, is_good: Array, message: str) -> None:
        if not is_good.all():
            _fail(message, self.path, self.lines, self.places[int(is_good.argmin())])


def load_poses(
    path: FileName, *, up: Up | None = None, axes: BodyAxes = "optical", rate: float = 10.0
) -> Trajectory:
    """A TUM file, with lines of `timestamp tx ty tz qx qy qz qw`, or KITTI's, of 3 × 4 matrices.

    Each pose leads from the body to the file's world. Times count from the first.

    Args:
        up: Which axis of that world points up. By default it is "-y" for KITTI and for a camera
            whose first pose is the identity, as SLAM writes it, and otherwise "z".
        axes: The body's: "optical" is x right, y down and z ahead, and "ros" is x ahead, y left
            and z up.
        rate: Poses a second in a KITTI file, which has no times.
    """
    up = checked_argument("up", optional(one_of(*_WORLDS)), up)
    axes = checked_argument("axes", one_of(*_BODIES), axes)
    rate = checked_argument("rate", number(1e-6, 1e6), rate)
    real = existing_file(checked_path("path", path))
    table = _read_table(Path(path), plain_text(real, _MOST_BYTES).split("\n"))
    rows = table.rows
    if is_kitti := rows.shape[1] == _KITTI_COLUMNS:
        turns, places = rows.reshape(-1, 3, 4)[..., :3], rows[:, 3::4]
        table.require(is_rotation(turns), "the first three columns of this matrix are no rotation")
        stamps, turns = np.arange(len(rows)) / rate, nearest_rotation(turns)
    else:
        stamps, places, quaternions = rows[:, 0], rows[:, 1:4], rows[:, 4:]
        table.require(is_unit(quaternions), "the quaternion's length is not 1")
        table.require(np.diff(stamps, prepend=-np.inf) >= 0, "this time is before the one above")
        stamps = stamps / 1e9 if stamps[0] > _NANOSECONDS else stamps
        turns = rotation_of(quaternions / np.linalg.norm(quaternions, axis=1, keepdims=True))
    starts_world = np.allclose(turns[0], np.identity(3), atol=1e-3) and abs(places[0]).max() < 1e-3
    world = _WORLDS[up or ("-y" if axes == "optical" and (is_kitti or starts_world) else "z")]
    # Motion capture sometimes repeats a timestamp.
    times, kept = np.unique(stamps - stamps[0], return_index=True)
    rotations = quaternion_of(world.T @ turns[kept] @ _BODIES[axes])
    trajectory = Trajectory(times, places[kept] @ world, rotations, stamps[0])
    remember_sources(trajectory, (real,))
    return trajectory


def save_poses(
    path: FileName,
    trajectory: Trajectory,
    format: Literal["tum", "kitti"] = "tum",
    *,
    up: Up | None = None,
    axes: BodyAxes = "optical",
) -> None:
    """The inverse of `load_poses`. By default, `up` is "z" for TUM and "-y" for KITTI."""
    checked_argument("trajectory", instance_of(Trajectory), trajectory)
    is_tum = checked_argument("format", one_of("tum", "kitti"), format) == "tum"
    up = checked_argument("up", optional(one_of(*_WORLDS)), up)
    axes = checked_argument("axes", one_of(*_BODIES), axes)
    world = _WORLDS[up or ("z" if is_tum or axes == "ros" else "-y")]
    turns = world @ trajectory.matrices()[:, :3, :3] @ _BODIES[axes].T
    places, text = trajectory.positions @ world.T, io.BytesIO()
    if is_tum:
        rows = np.column_stack([trajectory.epoch + trajectory.times, places, quaternion_of(turns)])
        np.savetxt(text, rows + 0.0, ["%.6f"] * 4 + ["%.9f"] * 4, header=" ".join(_TUM))
    else:
        np.savetxt(text, np.dstack([turns, places]).reshape(-1, _KITTI_COLUMNS) + 0.0, "%.12e")
    write_whole(checked_path("path", path), text.getvalue())


def _read_table(path: Path, lines: list[str]) -> _Table:
    """Lines of words before the first pose are headings, and may name TUM's columns."""
    rows: list[list[float]] = []
    places, order, width = list[int](), None, 0
    for index, line in enumerate(lines):
        if not (cells := _cells(_COMMENT.sub("", line))) or (not rows and _is_heading(cells)):
            if not rows and (named := _named_columns(line)):
                order, width = named
            continue
        if not rows and order and len(cells) == max(order) + 1:
            width = len(cells)  # What followed the names was a remark.
        width = width or len(cells)
        if len(cells) != width:
            _fail(f"this line has {len(cells)} values, and the others {width}", path, lines, index)
        if not order and width not in (len(_TUM), _KITTI_COLUMNS):
            wanted = f"8 numbers (TUM: {' '.join(_TUM)}) or 12 (KITTI: a 3 × 4 matrix)"
            _fail(f"a pose has {wanted}, and this line has {width}", path, lines, index)
        if len(rows) == MOST_POSES:
            _fail(f"a file may have {MOST_POSES:,} poses", path, lines, index)
        cells = [cells[column] for column in order] if order else cells
        rows.append([*map(_number, cells)])
        places.append(index)
        for cell, value in zip(cells, rows[-1], strict=True):
            if not abs(value) < 1e30:
                _fail(f"'{cell[:40]}' is not a finite number", path, lines, index)
    if not rows:
        raise FileError("the file has no poses", path, 1)
    return _Table(path, lines, places, np.array(rows))


def _cells(line: str) -> list[str]:
    """A comma is a decimal one where something else already parts a whole pose's numbers."""
    cells = re.split(r"[\s;]+", line.replace('"', " ").strip(" \t,;"))
    if len(cells) >= len(_TUM) and not any(cell.endswith(",") for cell in cells):
        return [cell.replace(",", ".") for cell in cells if cell]
    return re.findall(r'[^\s;,"]+', line)


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _is_heading(cells: list[str]) -> bool:
    return 2 * sum(not math.isnan(_number(cell)) for cell in cells) < len(cells)


def _named_columns(line: str) -> tuple[list[int], int] | None:
    """Where a heading has TUM's columns, and how many it has in all. EuRoC's has w first."""
    names = re.findall(r'[^\s;,"#]+', re.sub(r"\[.*?\]|\(.*?\)", "", line.lower()))
    found: dict[str, int] = {}
    for column, name in enumerate(names):
        if name == "t" or "time" in name or "stamp" in name:
            found.setdefault("timestamp", column)
        else:
            found.setdefault(
                ("q" if re.search("^q|quat|orient|rot", name) else "t") + name[-1], column
            )
    order = [found[name] for name in _TUM if name in found]
    # A word before the names, as in "columns: time x y z", is no column.
    first = min(order, default=0) if line.lstrip().startswith("#") else 0
    return (
        ([each - first for each in order], len(names) - first) if len(order) == len(_TUM) else None
    )


def _fail(message: str, path: Path, lines: list[str], index: int) -> NoReturn:
    raise FileError(message, path, index + 1, source_line=lines[index])
