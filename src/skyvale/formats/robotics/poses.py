"""Pose files of the TUM RGB-D and KITTI odometry benchmarks."""

from __future__ import annotations

import array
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
_MOST_LINES, _LONGEST_LINE = 3 * MOST_POSES, 10_000
_STARTS_POSE = re.compile(r'[\s"]*+[-+.]*+\d')
_TICKS = {"ms": 1e3, "us": 1e6, "μs": 1e6, "ns": 1e9}  # In a second.
_UNIT = re.compile(rf"(?:time|stamp|\bt)[ _]?[\[(_]({'|'.join(_TICKS)})\b|^%time")
_UNCLEAR_QUATERNION = re.compile(r"\b(?:w\W++x\W++y\W++z|q_?0\W++q_?1)\b", re.IGNORECASE)
_EARLIEST_DATE = 1e9  # Seconds from 1970 to 2001. Ten times as many lead to 2286.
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
    heading: str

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
    table = _read_table(Path(path), _lines(Path(path), plain_text(real, _MOST_BYTES)))
    rows = table.rows
    if is_kitti := rows.shape[1] == _KITTI_COLUMNS:
        turns, places = rows.reshape(-1, 3, 4)[..., :3], rows[:, 3::4]
        table.require(is_rotation(turns), "the first three columns of this matrix are no rotation")
        stamps, turns = np.arange(len(rows)) / rate, nearest_rotation(turns)
    else:
        stamps, places, quaternions = rows[:, 0], rows[:, 1:4], rows[:, 4:]
        table.require(is_unit(quaternions), "the quaternion's length is not 1")
        table.require(np.diff(stamps, prepend=-np.inf) >= 0, "this time is before the one above")
        # Motion capture repeats a timestamp now and then. A spreadsheet rounds most of them.
        is_new = np.diff(stamps, prepend=-np.inf) > 0
        if 2 * is_new.sum() <= len(stamps):
            table.require(is_new, "most times repeat, as this one does; save them with all digits")
        stamps = stamps / _ticks_a_second(table)
        turns = rotation_of(quaternions / np.linalg.norm(quaternions, axis=1, keepdims=True))
    starts_world = np.allclose(turns[0], np.identity(3), atol=1e-3) and abs(places[0]).max() < 1e-3
    world = _WORLDS[up or ("-y" if axes == "optical" and (is_kitti or starts_world) else "z")]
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


def _ticks_a_second(table: _Table) -> float:
    """The unit that a heading names, or else the one in which the first time is a date."""
    stamps = table.rows[:, 0]
    named = _UNIT.search(table.heading.lower())
    if named and (stamps == stamps.round()).all():  # Converted times may keep their old heading.
        return _TICKS[named[1] or "ns"]
    if stamps[0] < 10 * _EARLIEST_DATE:
        return 1.0
    fitting = [ticks for ticks in _TICKS.values() if 1 <= stamps[0] / ticks / _EARLIEST_DATE < 10]
    if not fitting:
        heading = f"'# timestamp [ns] {' '.join(_TUM[1:])}'"
        message = f"this time is too large for seconds; name its unit in a line like {heading}"
        _fail(message, table.path, table.lines, table.places[0])
    return fitting[0]


def _lines(path: Path, text: str) -> list[str]:
    """They are counted before any is parsed."""
    if text.count("\n") > _MOST_LINES:
        raise FileError(f"a file may have {MOST_POSES:,} poses in {_MOST_LINES:,} lines", path)
    lines, poses = text.split("\n"), 0
    for index, line in enumerate(lines):
        if len(line) > _LONGEST_LINE:
            _fail(f"a line may have {_LONGEST_LINE:,} characters", path, lines, index)
        if (poses := poses + bool(_STARTS_POSE.match(line))) > MOST_POSES:
            _fail(f"a file may have {MOST_POSES:,} poses", path, lines, index)
    return lines


def _read_table(path: Path, lines: list[str]) -> _Table:
    """Lines of words before the first pose are headings, and may name TUM's columns."""
    rows, places, order, width, heading = array.array("d"), list[int](), None, 0, ""
    for index, line in enumerate(lines):
        if not (cells := _cells(bare := _COMMENT.sub("", line))) or (
            not rows and _is_heading(cells)
        ):
            if not rows and (named := _named_columns(line)):
                (order, width), heading = named, line
            elif not rows and _UNCLEAR_QUATERNION.search(line):
                _fail("name the quaternion's columns qw, qx, qy and qz", path, lines, index)
            continue
        if order and len(cells) != width and len(fields := _fields(bare)) == width:
            cells = [each.replace(",", ".") for each in fields]
        if not rows and order and len(cells) == max(order) + 1:
            width = len(cells)  # What followed the names was a remark.
        width = width or len(cells)
        if len(cells) != width:
            _fail(f"this line has {len(cells)} values, and the others {width}", path, lines, index)
        if not order and width not in (len(_TUM), _KITTI_COLUMNS):
            wanted = f"8 numbers (TUM: {' '.join(_TUM)}) or 12 (KITTI: a 3 × 4 matrix)"
            _fail(f"a pose has {wanted}, and this line has {width}", path, lines, index)
        cells = [cells[column] for column in order] if order else cells
        places.append(index)
        for cell in cells:
            rows.append(value := _number(cell))
            if not abs(value) < 1e30:
                _fail(f"'{cell[:40]}' is not a finite number", path, lines, index)
    if not rows:
        raise FileError("the file has no poses", path, 1)
    return _Table(path, lines, places, np.reshape(rows, (len(places), -1)), heading)


def _cells(line: str) -> list[str]:
    """A comma is a decimal one where something else already parts a whole pose's numbers."""
    cells = re.split(r"[\s;]+", line.replace('"', " ").strip(" \t,;"))
    if len(cells) >= len(_TUM) and not any(cell.endswith(",") for cell in cells):
        return [cell.replace(",", ".") for cell in cells if cell]
    return re.findall(r'[^\s;,"]+', line)


def _fields(line: str) -> list[str]:
    """A spreadsheet's cells, which may be empty or hold spaces."""
    mark = max(";\t,", key=lambda each: line.count(each) >= len(_TUM) - 1)
    fields = re.split("\t+" if mark == "\t" else mark, line.rstrip(" \t,;"))
    return [each.strip(' \t"#') for each in fields]


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _is_heading(cells: list[str]) -> bool:
    return 2 * sum(not math.isnan(_number(cell)) for cell in cells) < len(cells)


def _named_columns(line: str) -> tuple[list[int], int] | None:
    """Where a heading has TUM's columns, and how many it has in all. EuRoC's has w first."""
    bare = re.sub(r"\[[^][]*\]|\([^()]*\)", "", line.lower())
    layouts = _layout(_fields(bare), line), _layout(re.findall(r'[^\s;,"#]+', bare), line)
    return next(filter(None, layouts), None)


def _layout(names: list[str], line: str) -> tuple[list[int], int] | None:
    found: dict[str, int] = {}
    for column, name in enumerate(names):
        if name == "t" or "time" in name or "stamp" in name:
            found.setdefault("timestamp", column)
        else:
            found.setdefault(
                ("q" if re.search("^q|quat|orient|rot", name) else "t") + name[-1:], column
            )
    order = [found[name] for name in _TUM if name in found]
    # A word before the names, as in "columns: time x y z", is no column.
    first = min(order, default=0) if line.lstrip().startswith("#") else 0
    return (
        ([each - first for each in order], len(names) - first) if len(order) == len(_TUM) else None
    )


def _fail(message: str, path: Path, lines: list[str], index: int) -> NoReturn:
    raise FileError(message, path, index + 1, source_line=lines[index])
