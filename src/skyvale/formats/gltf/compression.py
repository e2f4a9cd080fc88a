"""Draco, meshopt and Basis Universal.

Their decoders are C++, and believe the sizes in what they read. So they run in a process of their
own, whose memory and time are limited by what the model's JSON claims.
"""

from __future__ import annotations

import io
import os
import pickle
import struct
import subprocess
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.errors import printable
from skyvale.core.extras import import_extra
from skyvale.formats.gltf.accessors import bytes_of
from skyvale.formats.gltf.container import MESHOPT, Container, Json
from skyvale.formats.images import ktx

DRACO, BASIS = "KHR_draco_mesh_compression", "KHR_texture_basisu"
MAX_DECOMPRESSED_BYTES = 1 << 30

_LEAST_MEMORY, _MOST_MEMORY, _MEMORY_A_BYTE = 1 << 30, 8 << 30, 16
_LEAST_SECONDS, _BYTES_A_SECOND = 10, 10 << 20  # Of the processor's time.
_PATIENCE = 10  # Seconds on the clock for each of those, on a busy machine.
_SLACK_BYTES, _SLACK = 1 << 20, 4  # Draco may split vertices, and widens indices to 32 bits.
_HEADER_BYTES = 128  # Of an array in .npy.


def ktx2_size(data: memoryview) -> tuple[int, int] | None:
    """The width and height of an image, if it is KTX 2.0 (its section 3)."""
    return struct.unpack_from("<2I", data, 20) if bytes(data[:12]) == ktx.IDENTIFIER else None


class Compressed:
    """What is compressed of some primitives and images, and of all buffer views."""

    def __init__(self, container: Container, primitives: Iterable[Json], images: Iterable[int]):
        self._container = container
        dracos = (each for each in primitives if DRACO in each.get("extensions", ()))
        self._dracos = list({id(each): each for each in dracos}.values())
        self._views = {
            index: view["extensions"][name]
            for index, view in enumerate(container.tree.get("bufferViews", ()))
            for name in MESHOPT
            if name in view.get("extensions", ())
        }
        self._images = {n: size for n in images if (size := ktx2_size(container.image(n)))}
        accessors = [index for each in self._dracos for index in _accessors(each) if index != -1]
        self._claim = sum(bytes_of(container, index) for index in accessors)
        self._claim += sum(abs(int(v["count"] * v["byteStride"])) for v in self._views.values())
        self._claim += sum(4 * width * height for width, height in self._images.values())
        if self._claim > MAX_DECOMPRESSED_BYTES:
            most = MAX_DECOMPRESSED_BYTES >> 30
            raise ValueError(f"it would decompress to more than the limit of {most} GiB")
        self._arrays = len(accessors) + len(self._dracos) + len(self._views) + len(self._images)

    def decode(self) -> None:
        """Into the container's `accessors`, `views` and `pixels`."""
        container, jobs = self._container, list[tuple[Any, ...]]()
        if self._dracos and not find_spec("DracoPy"):
            raise ValueError("Draco compression needs DracoPy, which Windows on ARM does not have")
        for primitive in self._dracos:
            data = container.view(primitive["extensions"][DRACO]["bufferView"])
            jobs.append(("draco", bytes(data), list(_ids(primitive).values())))
        for index, own in self._views.items():
            import_extra("meshopt", "gltf", "read a model that is compressed with meshopt")
            layout = own["count"], own["byteStride"], own["mode"], own.get("filter", "NONE")
            jobs.append(("meshopt", bytes(container.stretch(own, index)), *layout))
        for index in self._images:
            import_extra("opengl_basisu", "gltf", "read a model with KTX2 textures")
            jobs.append(("basis", bytes(container.image(index))))
        if not jobs:
            return
        arrays = io.BytesIO(self._run(jobs))
        for primitive in self._dracos:
            for index in _accessors(primitive):
                container.accessors[index] = np.load(arrays)
            if "indices" not in primitive:
                primitive["indices"] = len(container.tree["accessors"])
                container.tree["accessors"].append({})
                container.accessors[primitive["indices"]] = container.accessors[-1]
            primitive.pop("mode", None)  # A strip comes back as a list.
        container.views |= {n: np.load(arrays).reshape(-1).view("u1").data for n in self._views}
        container.pixels |= {index: np.load(arrays) for index in self._images}

    def _run(self, jobs: list[tuple[Any, ...]]) -> bytes:
        given = sum(len(job[1]) for job in jobs)
        memory = min(_LEAST_MEMORY + _MEMORY_A_BYTE * self._claim, _MOST_MEMORY)
        seconds = _LEAST_SECONDS + self._claim // _BYTES_A_SECOND
        output = _SLACK_BYTES + _SLACK * self._claim + _HEADER_BYTES * self._arrays
        if given > _SLACK_BYTES + _SLACK * self._claim:
            raise ValueError("its compressed data is far larger than what it says that it holds")
        program = Path(__file__).with_name("decoder.py")
        try:
            done = subprocess.run(
                [sys.executable, "-P", program, *map(str, (memory, seconds, output))],
                input=pickle.dumps(jobs),
                capture_output=True,
                timeout=_PATIENCE * seconds,
                env=os.environ
                | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            )
        except subprocess.TimeoutExpired:
            raise ValueError("its compressed data takes too long to decode") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            is_spent = done.returncode < 0 or "MemoryError" in said
            limits = f"it cannot be decoded in {memory >> 20:,} MiB and {seconds} s"
            reason = limits if is_spent else printable(said.rpartition(": ")[2][:200])
            raise ValueError(f"its compressed data is damaged ({reason})")
        return done.stdout


def _accessors(primitive: Json) -> list[int]:
    """Those that Draco fills, in the decoder's order. −1 stands for missing indices."""
    return [primitive.get("indices", -1), *_ids(primitive)]


def _ids(primitive: Json) -> dict[int, int]:
    """Draco's number for each attribute, by its accessor."""
    ids, given = primitive["extensions"][DRACO]["attributes"], primitive["attributes"]
    return {given[name]: number for name, number in ids.items() if name in given}
