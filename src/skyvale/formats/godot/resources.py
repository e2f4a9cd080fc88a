"""Resources and their properties, across the files of one project."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from skyvale.core.errors import FileError, SkyvaleError
from skyvale.core.files import suffix_of
from skyvale.formats.godot.syntax import Call, Entry, Section, parse_sections
from skyvale.formats.project import (
    IMAGE_SUFFIXES,
    PROJECT_FILE,
    RESOURCE_SUFFIXES,
    SHADER_SUFFIXES,
    Project,
)
from skyvale.scene.color import Color
from skyvale.scene.sky import ShaderMaterial
from skyvale.scene.textures import Origin, Texture

T = TypeVar("T")

MAX_DEPTH = 64
NEWEST_FORMAT = 4

BINARY_SUFFIXES = (".res", ".scn", ".material")
SHADER_FILE = "shader file"
IMAGE_FILE = "image file"


@dataclass(eq=False)
class TextFile:
    """A parsed .tres or .tscn file."""

    path: Path
    main_type: str
    body: list[Section]
    declared: dict[tuple[str, str], Section]  # By ("ExtResource" or "SubResource", id).


class Library:
    """One load: the files that it has read, what it has built, and what it leaves undrawn."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.undrawn: dict[str, None] = {}
        self.textures: dict[tuple[Path, str | None], Texture | None] = {}
        self.counted_texels: dict[tuple[Path, str | None], int] = {}
        self.texels = self.noise_samples = 0
        self.prefers_originals = True  # To the copies of shaders that were converted for Godot.
        self.materials: list[tuple[Resource, ShaderMaterial]] = []
        self._files: dict[Path, TextFile] = {}

    def leave_out(self, what: str) -> None:
        self.undrawn[what] = None

    @cached_property
    def settings(self) -> Resource:
        """The project's settings, named "section/key"."""
        return self.configuration(self.project.root / PROJECT_FILE)

    def configuration(self, path: Path) -> Resource:
        """A project or .import file, with entries named "section/key"; none if it is missing."""
        real = self.project.optional_file(path)
        sections = parse_sections(self.project.text(real), path, plain_tags=True) if real else []
        entries = {f"{s.tag}/{key}": entry for s in sections for key, entry in s.entries.items()}
        return Resource(self, "settings", path, entries=entries)

    def open(self, path: Path, resource_id: str | None = None) -> Resource:
        """The main resource of a file, or the one embedded in it as `resource_id`."""
        suffix = suffix_of(path)
        if suffix in BINARY_SUFFIXES:
            raise FileError(
                "this is a binary resource; in Godot, open it and use Save As with the "
                f"suffix {'.tscn' if suffix == '.scn' else '.tres'}",
                path,
            )
        if suffix not in RESOURCE_SUFFIXES:
            kinds = dict.fromkeys(SHADER_SUFFIXES, SHADER_FILE)
            kinds |= dict.fromkeys(IMAGE_SUFFIXES, IMAGE_FILE)
            return Resource(self, kinds.get(suffix, f"{suffix} file".strip()), path)
        file = self.text_file(path)
        if resource_id is None:
            main = next((s for s in file.body if s.tag == "resource"), Section("resource", 1))
            return Resource(self, file.main_type, path, None, main.line, main.entries)
        section = file.declared.get(("SubResource", resource_id))
        if section is None:
            raise FileError(f"there is no sub-resource '{resource_id}'", path)
        return Resource(
            self, section.text("type"), path, resource_id, section.line, section.entries
        )

    def text_file(self, path: Path) -> TextFile:
        if path not in self._files:
            self._files[path] = file = _text_file(path, self.project.text(path))
            if not self.project.declared:  # All of its paths say where the project's top is.
                for section in file.declared.values():
                    with contextlib.suppress(SkyvaleError):
                        self.project.locate(section.text("path"), path)
        return self._files[path]


def _text_file(path: Path, text: str) -> TextFile:
    loose, *sections = parse_sections(text, path)
    if loose.entries or not sections or sections[0].tag not in ("gd_resource", "gd_scene"):
        raise FileError("the file does not begin with [gd_resource] or [gd_scene]", path, 1)
    header = sections[0]
    version = header.attributes.get("format", NEWEST_FORMAT)
    if version in (1, 2):
        raise FileError("the file is from Godot 3; open and save it in Godot 4", path, header.line)
    if version not in (3, NEWEST_FORMAT):
        raise FileError(f"only formats 3 and 4 can be read, not {version}", path, header.line)
    references = {"ext_resource": "ExtResource", "sub_resource": "SubResource"}
    declared = {(references[s.tag], s.text("id")): s for s in sections if s.tag in references}
    main_type = "PackedScene" if header.tag == "gd_scene" else header.text("type")
    return TextFile(path, main_type, [s for s in sections[1:] if s.tag not in references], declared)


@dataclass(frozen=True, eq=False)
class Resource:
    """The properties of a resource or a node. As in Godot, one of the wrong type is ignored."""

    library: Library
    type: str
    path: Path
    id: str | None = None
    line: int | None = None
    entries: dict[str, Entry] = field(default_factory=dict)
    users: tuple[Resource, ...] = ()  # The chain of resources that led here.

    @property
    def key(self) -> tuple[Path, str | None]:
        return self.path, self.id

    @property
    def name(self) -> str:
        return self.path.name + (f"::{self.id}" if self.id else "")

    @property
    def origin(self) -> Origin:
        return Origin(self.path, self.id, self.library.project.root)

    def fail(self, message: str, name: str = "") -> NoReturn:
        """Raise an error at the property `name`, or else at the resource."""
        place = self._place(name)
        raise FileError(message, place.path, place.line) from None

    def _place(self, name: str) -> Entry | Resource:
        """A node's properties come from several files when its scene is instanced."""
        return self.entries.get(name, self)

    @contextlib.contextmanager
    def blamed(self, name: str = "") -> Iterator[None]:
        """Give the errors that have no place yet this resource's."""
        try:
            yield
        except FileError:
            raise
        except SkyvaleError as error:
            self.fail(str(error), name)

    def value(self, name: str) -> Any:
        return self.entries[name].value if name in self.entries else None

    def last_of(self, *names: str) -> str:
        """Whichever of these properties is set last; empty if none is."""
        return next((name for name in reversed(self.entries) if name in names), "")

    def text(self, name: str) -> str:
        value = self.value(name)
        return value if isinstance(value, str) else ""

    def number(self, name: str, default: float) -> float:
        value = self.value(name)
        if not isinstance(value, int | float):
            return default
        return self.finite([float(value)], name)[0]

    def integer(self, name: str, default: int) -> int:
        return int(self.number(name, default))

    def flag(self, name: str, default: bool = False) -> bool:
        return bool(self.number(name, default))

    def choice(self, name: str, options: Sequence[T], default: int = 0) -> T:
        """The option that an enum's number stands for."""
        index = self.integer(name, default)
        return options[index if 0 <= index < len(options) else default]

    def numbers(self, name: str, default: Sequence[float] = ()) -> list[float]:
        """The numbers in a constructor, which must be as many as `default` has, if it has any."""
        value = self.value(name)
        if not isinstance(value, Call):
            return list(default)
        numbers = self.finite(self.arguments(value, name), name)
        if default and len(numbers) != len(default):
            self.fail(f"'{name}' takes {len(default)} numbers, not {len(numbers)}", name)
        return numbers

    def color(self, name: str, *default: float) -> Color:
        return Color(*self.numbers(name, (*default, 1.0)))

    def arguments(self, call: Call, name: str) -> list[float]:
        """The numbers in a constructor that is part of the property `name`."""
        try:
            return call.numbers()
        except ValueError:
            self.fail(f"{call.name}(…) takes only numbers, with commas between them", name)

    def finite(self, numbers: list[float], name: str) -> list[float]:
        """Godot keeps properties as float32, so larger numbers are infinite there."""
        if not all(math.isfinite(number) and abs(number) < 3.4e38 for number in numbers):
            self.fail(f"'{name}' must be finite", name)
        return numbers

    def link(self, name: str, *types: str) -> Resource | None:
        """The resource that a property refers to, which must be of one of `types` if any."""
        target = self.follow(self.value(name), name)
        if target and types and target.type not in types:
            self.fail(f"'{name}' must be a {' or '.join(types)}, not this {target.type}", name)
        return target

    def declaration(self, value: Any, name: str) -> Section | None:
        """The header that an ExtResource or SubResource in the property `name` points to."""
        if not isinstance(value, Call) or value.name not in ("ExtResource", "SubResource"):
            return None
        wanted = str(value.arguments[0]) if value.arguments else value.text.strip()
        path = self._place(name).path
        declared = (
            self.library.text_file(path).declared if suffix_of(path) in RESOURCE_SUFFIXES else {}
        )
        if (value.name, wanted) not in declared:
            self.fail(f'this file declares no {value.name}("{wanted}")', name)
        return declared[value.name, wanted]

    def follow(self, value: Any, name: str) -> Resource | None:
        """The resource that `value`, a part of the property `name`, refers to."""
        section = self.declaration(value, name)
        if section and section.tag == "sub_resource":
            return self.using(self.library.open(self._place(name).path, section.text("id")), name)
        if section:
            return self.open(section.text("path"), name, section.text("uid"))
        if isinstance(value, Call) and value.name == "Resource" and value.arguments:
            return self.open(str(value.arguments[-1]), name)
        return None

    def open(self, file_name: str, name: str, uid: str = "") -> Resource:
        """The main resource of the file that the property `name` leads to."""
        with self.blamed(name):
            path = self.library.project.find(file_name, self._place(name).path, uid)
        return self.using(self.library.open(path), name)

    def using(self, target: Resource, name: str) -> Resource:
        users = (*self.users, self)
        keys = [user.key for user in users]
        if target.key in keys:
            cycle = " → ".join(user.name for user in (*users[keys.index(target.key) :], target))
            self.fail(f"these refer to each other in a cycle: {cycle}", name)
        if len(users) > MAX_DEPTH:
            self.fail(f"resources and scenes are nested more than {MAX_DEPTH} deep", name)
        if target.value("script") is not None:
            self.library.leave_out("what scripts do")
        return replace(target, users=users)
