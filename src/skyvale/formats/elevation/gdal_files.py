"""Opening an elevation file with GDAL, so that it reads nothing else.

GDAL opens whatever lies beside a file under certain names, in any of its formats, and some of those
name further files and hosts. So it is shown a temporary folder with only the file and the sidecars
that are known to name none.
"""

from __future__ import annotations

import codecs
import contextlib
import html
import os
import re
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import rasterio
from rasterio.errors import NotGeoreferencedWarning, RasterioIOError
from rasterio.session import DummySession

from skyvale.core.files import refuse_lfs_pointer

_DRIVERS = {
    ".tif": ("GTiff", "a GeoTIFF"),
    ".tiff": ("GTiff", "a GeoTIFF"),
    ".asc": ("AAIGrid", "an ASCII grid with a header of ncols, nrows, corner and cellsize"),
    ".hgt": ("SRTMHGT", "a whole SRTM tile with a name such as N46E010.hgt"),
}
_AFTER_THE_STEM = (".prj", ".tfw", ".tifw", ".tiffw", ".wld")
_AFTER_THE_NAME = (".aux.xml", ".msk")
_MAX_SIDECAR_BYTES = 16 << 20
_BIG_TIFF, _GEO_ASCII_PARAMS = 43, 34737
# A name without a folder is one of PROJ's own files.
PATH_IN_A_CRS = re.compile(
    r"""(?:\+(?:\w*grids|file|init|model)=|(?:PROJ4_GRIDS"|PARAMETERFILE\W{1,9}[^"]{0,99}")\s*,\s*")"""
    r'[^"\s]{0,999}[/\\]',
    re.IGNORECASE,
)
_OPTIONS = {
    "GTIFF_REPORT_COMPD_CS": True,  # Or the unit of height is dropped from a GeoTIFF 1.0.
    "AAIGRID_DATATYPE": "Float64",  # Or it searches the whole file for a decimal point first.
}


def find_sidecars(path: Path) -> dict[str, Path]:
    """By their endings, in any letter case. Those beside a link win over its target's."""
    real = path.resolve()
    found = {}
    for main in dict.fromkeys((real, path.parent.resolve() / path.name)):
        endings = {f"{main.stem}{end}".lower(): end for end in _AFTER_THE_STEM}
        endings |= {f"{main.name}{end}".lower(): end for end in _AFTER_THE_NAME}
        beside = (each for each in main.parent.iterdir() if each.name.lower() in endings)
        for each in sorted(beside, key=lambda each: each.name.startswith(main.stem)):
            if not {main.parent, real.parent} & set(each.resolve().parents):
                raise ValueError(f"{each.name} is a link that leads outside its folder")
            if not each.is_file() or each.stat().st_size > _sidecar_limit(each):
                raise ValueError(
                    f"{each.name} is not a file of up to {_MAX_SIDECAR_BYTES >> 20} MiB"
                )
            found[endings[each.name.lower()]] = each
    return found


def _sidecar_limit(sidecar: Path) -> float:
    return float("inf") if sidecar.suffix.lower() == ".msk" else _MAX_SIDECAR_BYTES


@contextlib.contextmanager
def opened(path: Path, sidecars: dict[str, Path]) -> Iterator[tuple[Any, Any]]:
    """The file's dataset, and that of its .msk file or `None`. GDAL prints nothing meanwhile."""
    suffix = path.suffix.lower()
    with contextlib.ExitStack() as stack:
        stack.enter_context(rasterio.Env(session=DummySession(), **_OPTIONS))
        stack.enter_context(
            warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning)
        )
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="skyvale-")))
        # Only its name says where an SRTM tile lies.
        main = folder / f"{path.stem if suffix == '.hgt' else 'terrain'}{suffix}"
        _show(path, main)
        _refuse_paths(path, sidecars)
        for ending, sidecar in sidecars.items():
            if ending != ".msk":
                name = main.stem if ending in _AFTER_THE_STEM else main.name
                _show(sidecar, folder / f"{name}{ending}")
        dataset, mask = stack.enter_context(_open(main, "it")), None
        if ".msk" in sidecars:
            _show(sidecars[".msk"], folder / "mask.tif")
            mask = stack.enter_context(_open(folder / "mask.tif", sidecars[".msk"].name))
        try:
            yield dataset, mask
        except RasterioIOError as error:
            cause = str(error.__cause__ or error).replace(f"{folder}{os.sep}", "")
            raise ValueError(f"it is damaged or cut short ({cause.rpartition(': ')[2]})") from None


def _refuse_paths(path: Path, sidecars: dict[str, Path]) -> None:
    """PROJ opens the files that a coordinate system names as soon as GDAL has read it."""
    for ending, file in {path.suffix.lower(): path, **sidecars}.items():
        text = ""
        if ending in (".tif", ".tiff", ".msk"):
            text = _citations(file)
        elif ending in (".prj", ".aux.xml"):
            text = html.unescape(file.read_text("latin-1"))
        if PATH_IN_A_CRS.search(text):
            raise ValueError(f"the coordinate system in {file.name} refers to another file")


def _citations(tiff: Path) -> str:
    """The only place in a GeoTIFF where a coordinate system may be written out as text."""
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    # GDAL says what is wrong with a damaged file.
    with (
        contextlib.suppress(Exception),
        warnings.catch_warnings(action="ignore"),
        tiff.open("rb") as stream,
    ):
        start = stream.read(16)
        tags = ImageFileDirectory_v2(start if start[2] == _BIG_TIFF else start[:8])
        stream.seek(tags.next)
        tags.load(stream)
        return str(tags.get(_GEO_ASCII_PARAMS, ""))
    return ""


def _show(path: Path, shown: Path) -> None:
    """As a link if that can be. GDAL does not know a text that begins with a BOM."""
    with path.open("rb") as stream:
        start = stream.read(24)
        refuse_lfs_pointer(start)
        has_bom = start.startswith(codecs.BOM_UTF8) and shown.suffix != ".hgt"
        if not has_bom:
            with contextlib.suppress(OSError):  # Windows allows links only to some users.
                shown.symlink_to(path.resolve())
                return
        stream.seek(len(codecs.BOM_UTF8) if has_bom else 0)
        with shown.open("wb") as copy:
            shutil.copyfileobj(stream, copy)


@contextlib.contextmanager
def _open(path: Path, name: str) -> Iterator[Any]:
    driver, kind = _DRIVERS[path.suffix]
    try:
        dataset = rasterio.open(path, driver=driver)
    except RasterioIOError:
        raise ValueError(f"{name} is not {kind}") from None
    with dataset:
        # GDAL would open that one, in any format and on any host, when it looks for a mask.
        if dataset.get_tag_item("OVERVIEW_FILE", "OVERVIEWS") is not None:
            raise ValueError(f"{name} refers to another file for its overviews")
        yield dataset
