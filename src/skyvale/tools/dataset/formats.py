"""A sample's files, in the formats that computer vision tools read."""

from __future__ import annotations

import io
import json
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError, reason_of
from skyvale.core.files import FileName, checked_path
from skyvale.core.settings import Array, checked_argument, integer
from skyvale.formats.images.png import png_bytes

Files = dict[str, bytes | Array]

META = "meta"
_FLO_TAG = b"PIEH"
_FIRST_STONE = 1 << 23  # In `frame.instances`.
_FIRST_TREE, _FIRST_TREE_IN_FILES = 1 << 24, 1 << 23  # A PNG's three channels hold 24 bits.


def _joined(header: bytes, array: Array) -> Array:
    """NumPy copies while other threads run, and `bytes` would hold up the drawing."""
    return np.concatenate([np.frombuffer(header, np.uint8), array.ravel().view(np.uint8)])


def _npy_bytes(array: Array) -> Array:
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    return _joined(header.getvalue(), array)


def _flo_bytes(flow: Array) -> Array:
    """Middlebury's format (Baker et al. 2011): a tag, width, height, then (u, v) row by row."""
    return _joined(_FLO_TAG + struct.pack("<2i", *flow.shape[1::-1]), np.asarray(flow, "<f4"))


def _read_flo(path: Path) -> Array:
    width, height = np.fromfile(path, "<i4", 2, offset=4)
    return np.fromfile(path, "<f4", offset=12).reshape(height, width, 2)


def _read_png(path: Path) -> Array:
    from PIL import Image

    with Image.open(path, formats=["PNG"]) as image:
        return np.array(image)


def _instance_bytes(instances: Array) -> bytes:
    """COCO's panoptic form: the id is red + 256 × green + 256² × blue."""
    ids = instances - (instances >= _FIRST_TREE) * np.uint32(_FIRST_TREE - _FIRST_TREE_IN_FILES)
    ids[(instances >= _FIRST_STONE) & (instances < _FIRST_TREE)] = 0  # They are part of the ground.
    return png_bytes(ids.astype("<u4")[..., None].view(np.uint8)[..., :3])


def _read_instances(path: Path) -> Array:
    return np.asarray(_read_png(path) @ np.array([1, 1 << 8, 1 << 16], np.uint32))


class _Kind(NamedTuple):
    suffix: str
    encode: Callable[[Array], bytes | Array]
    read: Callable[[Path], Any]


KINDS = {
    "rgb": _Kind(".png", png_bytes, _read_png),
    "next_rgb": _Kind(".png", png_bytes, _read_png),
    "depth": _Kind(".npy", _npy_bytes, np.load),
    "normal": _Kind(".npy", lambda normal: _npy_bytes(normal.astype("<f2")), np.load),
    "labels": _Kind(".png", png_bytes, _read_png),
    "instances": _Kind(".png", _instance_bytes, _read_instances),
    "flow": _Kind(".flo", _flo_bytes, _read_flo),
}


def file_name(kind: str, index: int) -> str:
    return f"{kind}/{index:06}{'.json' if kind == META else KINDS[kind].suffix}"


def sample_files(index: int, arrays: dict[str, Array], facts: dict[str, Any]) -> Files:
    """Bytes by name. The JSON, which lists the others, is last, and must be written last."""
    files = {file_name(name, index): kind.encode(arrays[name]) for name, kind in KINDS.items()}
    meta = {"index": index, **facts, "bytes": {name: len(data) for name, data in files.items()}}
    return files | {file_name(META, index): json_bytes(meta)}


def json_bytes(table: dict[str, Any]) -> bytes:
    """A line for each key."""
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def is_whole(folder: Path, index: int) -> bool:
    """Whether each file of a sample is there at its full length, even after a power cut."""
    try:
        sizes = json.loads((folder / file_name(META, index)).read_bytes())["bytes"]
        names = (file_name(kind, index) for kind in KINDS)
        return all((folder / name).stat().st_size == sizes[name] for name in names)
    except (OSError, ValueError, LookupError, TypeError):
        return False


def load_sample(folder: FileName, index: int) -> dict[str, Any]:
    """A sample of a data set: its arrays by their folder's name, and the keys of its JSON."""
    top = checked_path("folder", folder)
    index = checked_argument("index", integer(0, sys.maxsize), index)
    if not is_whole(top, index):
        raise SkyvaleError(f"{folder} holds no whole sample {index}")
    path = top / file_name(META, index)
    try:
        sample: dict[str, Any] = json.loads(path.read_bytes())
        for name in ("intrinsics", "world_to_camera", "next_world_to_camera"):
            sample[name] = np.array(sample[name])
        for name, kind in KINDS.items():
            path = top / file_name(name, index)
            sample[name] = kind.read(path)
    except (OSError, ValueError, KeyError, SyntaxError) as error:  # Pillow raises the last.
        raise SkyvaleError(f"cannot read {path}: {reason_of(error)}") from None
    return sample
