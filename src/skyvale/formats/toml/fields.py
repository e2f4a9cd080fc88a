"""The keys of a table, which are the settings of the class that it describes."""

from __future__ import annotations

import dataclasses
import functools
import typing
from typing import Any, NamedTuple

from skyvale.core.settings import Check, Settings

SKY_SOURCES = ("file", "physical")
SHADER_SOURCES = ("stock", "shader", "code")
MATERIAL_KEYS = (*SHADER_SOURCES, "includes", "globals", "parameters")
DEFAULT = "default"  # As a uniform's value: the shader's own.
RESOURCE_MARK = "::"  # Between a Godot file and the id of a resource in it, as in Godot.


class Field(NamedTuple):
    """A setting. If it holds settings, `part` is their class, and `many` whether it is a list."""

    check: Check
    part: type[Settings] | None
    many: bool
    optional: bool
    declared: dataclasses.Field[Any]

    @property
    def required(self) -> bool:
        return self.declared.default is self.declared.default_factory is dataclasses.MISSING

    def default(self) -> Any:
        factory = self.declared.default_factory
        return self.check(self.declared.default if factory is dataclasses.MISSING else factory())


def fields_of(kind: Any) -> dict[str, Field]:
    return _fields(kind)


@functools.cache
def _fields(kind: Any) -> dict[str, Field]:
    hints, fields = typing.get_type_hints(kind), {}
    for declared in dataclasses.fields(kind):
        if check := declared.metadata.get("check"):
            hint = hints[declared.name]
            members = (hint, *typing.get_args(hint))
            part = next((m for m in members if Settings in getattr(m, "__mro__", ())), None)
            many = part is not None and typing.get_origin(hint) in (list, tuple)
            fields[declared.name] = Field(check, part, many, type(None) in members, declared)
    return fields


def starts_anew(kind: type, keys: typing.Collection[str]) -> bool:
    """Whether a table with these keys describes a whole object, and not changes to another."""
    required = [name for name, field in fields_of(kind).items() if field.required]
    return bool(required) and all(name in keys for name in required)
