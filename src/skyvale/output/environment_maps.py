"""Cubes, prefiltered chains and spherical harmonics, as files."""

from __future__ import annotations

import contextlib
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skyvale.errors import SkyvaleError
from skyvale.files import FileName, replacing
from skyvale.output.images import save_image
from skyvale.scene.settings import Array

if TYPE_CHECKING:
    from skyvale.render.sky.bake import Prefiltered

FACE_NAMES = ("px", "nx", "py", "ny", "pz", "nz")


def save_cube(folder: FileName, faces: Array, suffix: str = ".exr") -> None:
    """Write px, nx, py, ny, pz and nz into `folder`, which is made if it is missing."""
    with _filling(folder) as draft:
        _write_faces(draft, "", faces, suffix)


def save_prefiltered(folder: FileName, chain: Prefiltered, suffix: str = ".exr") -> None:
    """Write m0_px to the last level's nz, and lighting.json with their roughness and harmonics."""
    with _filling(folder) as draft:
        levels = [
            {"roughness": roughness, "faces": _write_faces(draft, f"m{index}_", faces, suffix)}
            for index, (faces, roughness) in enumerate(
                zip(chain.levels, chain.roughness, strict=True)
            )
        ]
        _write_json(draft / "lighting.json", {"levels": levels, **_harmonics(chain)})


def save_harmonics(path: FileName, chain: Prefiltered) -> None:
    """Write the spherical harmonics alone, as JSON."""
    _write_json(path, _harmonics(chain))


def _harmonics(chain: Prefiltered) -> dict[str, Any]:
    return {
        "harmonics_basis": ["1", "y", "z", "x", "xy", "yz", "3zz-1", "xz", "xx-yy"],
        "harmonics": chain.harmonics.tolist(),
    }


def _write_json(path: FileName, contents: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(contents, indent=1) + "\n", encoding="utf-8")


def _write_faces(folder: Path, prefix: str, faces: Array, suffix: str) -> list[str]:
    names = [f"{prefix}{name}{suffix}" for name in FACE_NAMES]
    for name, face in zip(names, faces, strict=True):
        save_image(folder / name, face)
    return names


@contextlib.contextmanager
def _filling(folder: FileName) -> Iterator[Path]:
    """A place for files that go into `folder` only once all are written, so no set is mixed."""
    try:
        Path(folder).mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", suffix=".part", dir=folder) as draft:
            yield Path(draft)
            for file in Path(draft).iterdir():
                file.replace(Path(folder, file.name))
    except OSError as error:
        raise SkyvaleError(f"cannot write into {folder}: {error.strerror or error}") from None
