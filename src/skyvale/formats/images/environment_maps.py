"""Cubes, prefiltered chains and spherical harmonics, as files."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError, reason_of
from skyvale.core.files import FileName, replacing, replacing_together, suffix_of, write_whole
from skyvale.core.settings import Array
from skyvale.formats.images.halves import spread_highlights
from skyvale.formats.images.ktx import write_ktx
from skyvale.formats.images.light import FLOAT_SUFFIXES, write_light

KTX_SUFFIX = ".ktx2"
FACE_NAMES = ("px", "nx", "py", "ny", "pz", "nz")


def save_cube(path: FileName, faces: Array, suffix: str = ".exr", half: bool = False) -> None:
    """Write one .ktx2; one picture of the faces above each other; or a folder of six pictures."""
    faces, own = _fitted(faces, half), suffix_of(Path(path))
    if own == KTX_SUFFIX:
        _save_ktx(path, [faces], {})
    elif own in FLOAT_SUFFIXES:
        with replacing(path) as draft:
            write_light(draft, faces.reshape(-1, *faces.shape[2:]), half)
    else:
        with _filling(path) as draft_of:
            _write_faces(draft_of, "", faces, suffix)


def save_prefiltered(
    path: FileName,
    cubes: Sequence[Array],
    roughnesses: Sequence[float],
    harmonics: Array,
    suffix: str = ".exr",
    half: bool = False,
) -> None:
    """Write one .ktx2 with a mip for each level, or a folder of m0_px to the last level's nz.

    Their roughness and the harmonics are under that file's key "lighting", or in lighting.json.
    """
    cubes = [_fitted(faces, half) for faces in cubes]
    if suffix_of(Path(path)) == KTX_SUFFIX:
        lighting = {"levels": [{"roughness": each} for each in roughnesses]}
        _save_ktx(path, cubes, {"lighting": json.dumps(lighting | _harmonics(harmonics))})
        return
    with _filling(path) as draft_of:
        levels = [
            {"roughness": roughness, "faces": _write_faces(draft_of, f"m{index}_", faces, suffix)}
            for index, (faces, roughness) in enumerate(zip(cubes, roughnesses, strict=True))
        ]
        draft_of("lighting.json").write_bytes(_json({"levels": levels, **_harmonics(harmonics)}))


def save_suns(path: FileName, suns: Sequence[dict[str, Any]]) -> None:
    write_whole(path, _json({"suns": suns}))


def _fitted(faces: Array, half: bool) -> Array:
    if not half:
        return faces
    faces = faces.copy()
    for face in faces:
        spread_highlights(face, is_panorama=False)
    return faces.astype(np.float16)


def _save_ktx(path: FileName, levels: Sequence[Array], texts: dict[str, str]) -> None:
    with replacing(path) as draft, draft.open("wb") as stream:
        write_ktx(stream, levels, texts)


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
        write_light(draft_of(name), face, half=face.dtype == np.float16)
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
