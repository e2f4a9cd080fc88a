"""The table [keyframes] of a scene file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from skyvale.formats.assignments import parse_color
from skyvale.formats.toml.entries import Entry
from skyvale.scene.keyframes import Track, checked_track
from skyvale.scene.scene import Scene
from skyvale.world.keyframes import check_track


def read_keyframes(table: Entry, scene: Scene) -> dict[str, Track]:
    """Each track is checked against the finished `scene`."""
    tracks = {}
    for path, entry in _lists_in(table, ""):
        with entry.blamed():
            if path in tracks:
                entry.fail(f"'{path}' has keyframes already")
            tracks[path] = checked_track(path, _with_colors(entry.value))
            check_track(scene, path, tracks[path])
    return tracks


def _lists_in(table: Entry, start: str) -> Iterator[tuple[str, Entry]]:
    """To TOML, a path without quotes is one table inside another."""
    for key, entry in table.table().items():
        yield from _lists_in(entry, f"{start}{key}.") if entry.is_table else [(start + key, entry)]


def _with_colors(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_colors(each) for each in value]
    return (isinstance(value, str) and parse_color(value)) or value
