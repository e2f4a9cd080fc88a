"""A sample's files, in the formats that computer vision tools read."""

from __future__ import annotations

import gzip
import io
import json
import math
import re
import struct
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from isal import igzip_lib

from skyvale.core.errors import SkyvaleError, reason_of
from skyvale.core.files import FileName, checked_path
from skyvale.core.settings import Array, checked_argument, integer
from skyvale.formats.images.png import png_bytes

Files = dict[str, bytes | Array]

META = "meta"
_FILE = r"[\w-]+/\d+[.\w]+"  # So a JSON names nothing outside its data set.
_MOST_ARRAY_BYTES = 1 << 30  # Above the largest picture or scan.
_WINDOW_BITS = 9  # Floats seldom repeat from farther back, and a short window is a tenth faster.
_FLO_TAG = b"PIEH"
_MATRICES = "intrinsics", "world_to_camera", "to_world"  # The ends of their keys.


def _joined(header: bytes, array: Array) -> Array:
    """NumPy copies while other threads run, and `bytes` would hold up the drawing."""
    return np.concatenate([np.frombuffer(header, np.uint8), array.ravel().view(np.uint8)])


def _npy_bytes(array: Array) -> Array:
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    return _joined(header.getvalue(), array)


def _packed_bytes(array: Array) -> bytes:
    data = _npy_bytes(np.ascontiguousarray(array)).data
    return igzip_lib.compress(data, 1, igzip_lib.COMP_GZIP, hist_bits=_WINDOW_BITS)


def _read_array(path: Path) -> Array:
    """Format 1 did not compress them."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
        np.lib.format.read_magic(stream)
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        if math.prod(shape) * dtype.itemsize > _MOST_ARRAY_BYTES:
            raise ValueError(f"its array is larger than the limit of {_MOST_ARRAY_BYTES >> 30} GiB")
        stream.seek(0)
        array = np.lib.format.read_array(stream)
        stream.read(1)  # At its end, gzip checks the sum.
    return array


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
    parts = np.ascontiguousarray(instances, "<u4")[..., None].view(np.uint8)
    return png_bytes(np.stack([parts[..., k] for k in range(3)], axis=-1))  # Slicing is slower.


def _read_instances(path: Path) -> Array:
    return np.asarray(_read_png(path) @ np.array([1, 1 << 8, 1 << 16], np.uint32))


class _Kind(NamedTuple):
    suffix: str
    encode: Callable[[Array], bytes | Array]
    read: Callable[[Path], Any]


WHOLE_ARRAY = _Kind(".npy", _npy_bytes, _read_array)
_PICTURE, _PACKED = (
    _Kind(".png", png_bytes, _read_png),
    _Kind(".npy.gz", _packed_bytes, _read_array),
)
KINDS = {  # By the last word of a folder's name.
    **dict.fromkeys(("rgb", "labels", "occlusion"), _PICTURE),
    **dict.fromkeys(("depth", "distance", "normal", "disparity", "things", "points"), _PACKED),
    "instances": _Kind(".png", _instance_bytes, _read_instances),
    "flow": _Kind(".flo", _flo_bytes, _read_flo),
}


def _kind_of(name: str) -> _Kind:
    return KINDS[name.rpartition("_")[2]]


def file_name(name: str, index: int) -> str:
    return f"{name}/{index:06}{'.json' if name == META else _kind_of(name).suffix}"


def sample_files(arrays: dict[str, Array], facts: dict[str, Any]) -> Files:
    """Bytes by name. The JSON, which lists the others, is last, and must be written last."""
    index = facts["index"]
    files = {file_name(name, index): _kind_of(name).encode(x) for name, x in arrays.items()}
    meta = facts | {"bytes": {name: len(data) for name, data in files.items()}}
    return files | {file_name(META, index): json_bytes(meta)}


def as_loaded(arrays: dict[str, Array], facts: dict[str, Any]) -> dict[str, Any]:
    sample = {key: np.array(x) if key.endswith(_MATRICES) else x for key, x in facts.items()}
    return sample | arrays | ({"forward_flow": arrays["flow"]} if "flow" in arrays else {})


def json_bytes(table: dict[str, Any]) -> bytes:
    """A line for each key."""
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def is_whole(folder: Path, index: int) -> bool:
    """Whether each file of a sample is there at its full length, even after a power cut."""
    try:
        sizes = json.loads((folder / file_name(META, index)).read_bytes())["bytes"]
        return all(
            re.fullmatch(_FILE, name) and (folder / name).stat().st_size == size
            for name, size in sizes.items()
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def load_sample(folder: FileName, index: int) -> dict[str, Any]:
    """A sample of a data set: its arrays by their folder's name, and the keys of its JSON."""
    top = checked_path("folder", folder)
    index = checked_argument("index", integer(0, sys.maxsize), index)
    if not is_whole(top, index):
        raise SkyvaleError(f"{folder} holds no whole sample {index}")
    path = top / file_name(META, index)
    try:
        facts, arrays = json.loads(path.read_bytes()), {}
        for file in facts["bytes"]:
            path = top / file
            arrays[path.parent.name] = _kind_of(path.parent.name).read(path)
    # Pillow raises `SyntaxError`.
    except (OSError, EOFError, ValueError, KeyError, SyntaxError, zlib.error) as error:
        raise SkyvaleError(f"cannot read {path}: {reason_of(error)}") from None
    return as_loaded(arrays, facts)
