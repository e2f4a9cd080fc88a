"""Writing generated files among a user's own, with a record of which are ours."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from skyvale.core.errors import SkyvaleError, printable, reason_of
from skyvale.core.files import replacing_together
from skyvale.formats.godot.copies import digest_of

RECORD = "written_by_skyvale.json"


class Installed(NamedTuple):
    folder: Path
    written: list[str]
    kept: list[str]
    """Files that the user has edited, and for which there was nothing new."""


def install(files: Mapping[str, str], folder: Path) -> Installed:
    """Write all that has changed. If that would lose anything of the user's, write nothing."""
    try:
        record = _record_in(folder)
        new = {name: digest_of(text) for name, text in files.items()}
        found = {name: _digest_at(folder / name) for name in {*files, *record}}
        differing = [name for name in files if found[name] != new[name]]
        written = [name for name in differing if found[name] in (None, record.get(name))]
        kept = [name for name in differing if name not in written]
        if lost := [name for name in kept if record.get(name) != new[name]]:
            reasons = (
                f"{name} {'has been edited' if name in record else 'is not from skyvale'}"
                for name in lost
            )
            raise _refusal(folder, ", ".join(reasons))
        folder.mkdir(parents=True, exist_ok=True)
        with replacing_together() as draft_of:
            for name in written:
                draft_of(folder / name).write_bytes(files[name].encode())
            if new != record:
                draft_of(folder / RECORD).write_text(json.dumps({"digests": new}, indent=2) + "\n")
        for name in record.keys() - files.keys():
            if found[name] == record[name]:
                (folder / name).unlink()
    except OSError as error:
        raise SkyvaleError(printable(f"cannot write in {folder}: {reason_of(error)}")) from None
    return Installed(folder, written, kept)


def _refusal(folder: Path, reason: str) -> SkyvaleError:
    message = f"nothing was written, because in {folder}, {reason}. Move it away, and export again"
    return SkyvaleError(printable(message))


def _digest_at(path: Path) -> str | None:
    """None if nothing is there. A link or a folder is never ours."""
    if not os.path.lexists(path):
        return None
    is_plain = path.is_file() and not path.is_symlink()
    return digest_of(path.read_bytes().decode(errors="replace")) if is_plain else ""


def _record_in(folder: Path) -> dict[str, str]:
    path = folder / RECORD
    if not os.path.lexists(path):
        return {}
    try:
        digests = json.loads(path.read_bytes())["digests"].items()
        return {name: digest for name, digest in digests if digest and Path(name).name == name}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise _refusal(folder, f"{RECORD} is not the record that skyvale wrote") from None
