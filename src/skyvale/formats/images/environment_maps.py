"""Cubes, prefiltered chains and spherical harmonics, as files."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from skyvale.core.errors import SkyvaleError, reason_of
from skyvale.core.files import FileName, replacing_together, write_whole
from skyvale.core.settings import Array
from skyvale.formats.images.light import write_light

FACE_NAMES = ("px", "nx", "py", "ny", "pz", "nz")


def save_cube(folder: FileName, faces: Array, suffix: str = ".exr") -> None:
    """Write px, nx, py, ny, pz and nz into `folder`, which is made if it is missing."""
    with _filling(folder) as draft_of:
        _write_faces(draft_of, "", faces, suffix)


def save_prefiltered(
    folder: FileName,
    cubes: Sequence[Array],
    roughnesses: Sequence[float],
    harmonics: Array,
    suffix: str = ".exr",
) -> None:
    """Write m0_px to the last level's nz, and lighting.json with their roughness and harmonics."""
    with _filling(folder) as draft_of:
        levels = [
            {"roughness": roughness, "faces": _write_faces(draft_of, f"m{index}_", faces, suffix)}
            for index, (faces, roughness) in enumerate(zip(cubes, roughnesses, strict=True))
        ]
        draft_of("lighting.json").write_bytes(_json({"levels": levels, **_harmonics(harmonics)}))


def save_harmonics(path: FileName, harmonics: Array) -> None:
    """Write the spherical harmonics alone, as JSON."""
    write_whole(path, _json(_harmonics(harmonics)))


def _harmonics(harmonics: Array) -> dict[str, Any]:
    return {
        "harmonics_basis": ["1", "y", "z", "x", "xy", "yz", "3zz-1", "xz", "xx-yy"],
        "harmonics": harmonics.tolist(),
    }


def _json(contents: dict[str, Any]) -> bytes:
    return f"{json.dumps(contents, indent=1)}\n".encode()


def _write_faces(
    draft_of: Callable[[str], Path], prefix: str, faces: Array, suffix: str
) -> list[str]:
    names = [f"{prefix}{name}{suffix}" for name in FACE_NAMES]
    for name, face in zip(names, faces, strict=True):
        write_light(draft_of(name), face)
    return names


@contextlib.contextmanager
def _filling(folder: FileName) -> Iterator[Callable[[str], Path]]:
    """Drafts by name, which go into `folder` only once all are written, so no set is mixed."""
    try:
        Path(folder).mkdir(exist_ok=True)
    except OSError as error:
        raise SkyvaleError(f"cannot write into {folder}: {reason_of(error)}") from None
    with replacing_together() as draft_of:
        yield lambda name: draft_of(Path(folder, name))
