"""Lights in scene files. [[lights]] replaces those of the land or the sky, and [[lamps]] adds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from skyvale.core.settings import checked_argument, flag, one_of
from skyvale.formats.toml.entries import Entry
from skyvale.formats.toml.fields import fields_of
from skyvale.scene.light import DirectionalLight, Light, PointLight, SpotLight
from skyvale.scene.scene import Scene

LIGHT_KEYS = "lights", "lamps"
_KINDS: dict[str, type[Light]] = {
    "directional": DirectionalLight,
    "point": PointLight,
    "spot": SpotLight,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def kind_of_light(entry: Entry, usual: str) -> type[Light]:
    """The class that a table's `kind` names."""
    if (named := entry.table().get("kind")) is None:
        return _KINDS[usual]
    with named.blamed():
        return _KINDS[checked_argument("kind", one_of(*_KINDS), named.value)]


def keys_of_light(kind: type[Light]) -> list[str]:
    return [*fields_of(kind), *(["above_ground"] if issubclass(kind, PointLight) else [])]


def lifted(light: Light, table: dict[str, Entry], scene: Scene) -> Light:
    """With `above_ground`, a lamp's height counts from the ground."""
    if isinstance(light, PointLight) and (entry := table.get("above_ground")):
        with entry.blamed():
            if checked_argument("above_ground", flag, entry.value):
                x, y, z = light.position
                light.position = x, y + float(scene.ground_at(x, z)), z
    return light


def light_tables(
    scene: Scene, base: Scene, settings_of: Callable[[Light], dict[str, Any]]
) -> dict[str, Any]:
    """The lists that make the lights of `scene` from those of `base`."""

    def table(light: Light) -> dict[str, Any]:
        kind = {"kind": _NAMES[type(light)]} if isinstance(light, PointLight) else {}
        return kind | settings_of(light)

    last_sun = max(
        (n for n, x in enumerate(scene.lights) if type(x) is DirectionalLight), default=-1
    )
    lights, lamps = scene.lights[: last_sun + 1], scene.lights[last_sun + 1 :]
    tables = {} if lights == base.lights else {"lights": [*map(table, lights)]}
    return tables | ({"lamps": [*map(table, lamps)]} if lamps else {})
