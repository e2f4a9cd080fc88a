"""Saving a material's values in Godot's text files."""

from __future__ import annotations

import base64
import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError, brief, printable
from skyvale.core.files import FileName, checked_path, replacing, suffix_of
from skyvale.formats.godot import copies
from skyvale.formats.godot.drafts import draft_of
from skyvale.formats.godot.drafts import section as section_text
from skyvale.formats.godot.literals import literal, quoted
from skyvale.formats.godot.materials import STOCK_MATERIALS, build_material
from skyvale.formats.godot.resources import SHADER_FILE, Library, Resource
from skyvale.formats.godot.splicing import REFERENCE, with_declarations, without_unused
from skyvale.formats.godot.syntax import Call, parse_sections
from skyvale.formats.project import PROJECT_FILE, RESOURCE_SUFFIXES, SHADER_SUFFIXES, Project
from skyvale.scene.sky import Shader, ShaderMaterial
from skyvale.scene.textures import Origin, Texture, as_rgba
from skyvale.sky.language import Uniform
from skyvale.sky.shaders import SHADER_FOLDER

_PREFIX = "shader_parameter/"
_REST_OF_LINE = re.compile(r"[ \t]*(?:;[^\r\n]*)?")
_COMPUTED = "Godot has no ShaderTexture; save this sky in a .toml scene, or use skyvale export"
_TEXTURE_CLASSES = {"2d": "Texture2D", "3d": "Texture3D"}


def save_material(material: ShaderMaterial, path: FileName, *, update: bool = False) -> None:
    """Write a `.tres` that Godot opens, and that `load_scene` reads back to the same values.

    It refers to the material's shader and image files, and holds copies of the resources that
    have no file of their own. If Godot would refuse the shader, as it does our extensions, the
    file holds a converted copy of that too. A file that exists is refused, unless `update` is set
    and it is a `.tres` or `.tscn` with one ShaderMaterial of this shader. Then the values that
    differ and any such copy are rewritten, and every other byte stays.

    Raises:
        SkyvaleError: If the file would not load back the same. Nothing is written then.
    """
    if not isinstance(material, ShaderMaterial):
        raise SkyvaleError(f"save_material takes a ShaderMaterial, not {brief(material)}")
    target = Path(os.path.realpath(checked_path("path", path)))
    try:
        if material.has_computed_textures:
            raise SkyvaleError(_COMPUTED)
        root = project_folder(material.shader, target)
        if not os.path.lexists(target):
            text, section = _new_material(material, target), None
        elif update:
            text, section = _updated(material, target, root)
        else:
            raise SkyvaleError("it exists; choose another name, or ask to update it")
    except SkyvaleError as error:
        raise SkyvaleError(printable(f"cannot save {path}: {error}")) from None
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
        if fault := fault_in(material, draft, root, section):
            raise SkyvaleError(printable(f"cannot save {path}: {fault}"))


def file_holding(material: ShaderMaterial, paths: Iterable[Path]) -> Path | None:
    """The first of `paths` that `save_material` could update."""
    for path in paths:
        with contextlib.suppress(SkyvaleError):
            real = Path(os.path.realpath(path))
            _material_in(real, project_folder(material.shader, real), material.shader)
            return path
    return None


def project_folder(shader: Shader, target: Path) -> Path | None:
    """The shader's project folder, if the target lies in it and would not find it unaided."""
    root = shader.origin.project if shader.origin else None
    if root is None or _godot_project(target) or not target.is_relative_to(root):
        return None
    return None if root in Project(target).bases else root


def _godot_project(path: Path) -> Path | None:
    return next((folder for folder in path.parents if (folder / PROJECT_FILE).exists()), None)


def fault_in(material: ShaderMaterial, draft: Path, root: Path | None, id: str | None) -> str:
    """Why the file does not give `material` back; empty if it does."""
    try:
        loaded = build_material(Library(Project(draft, root)).open(draft, id))
    except SkyvaleError as error:
        return f"it would not load from there: {getattr(error, 'message', error)}"
    assert loaded is not None
    numbers, textures = loaded.uniform_values(), loaded.textures()
    names = [name for name, own in material.uniform_values().items() if numbers.get(name) != own]
    own_textures = material.textures()
    names += [
        name
        for name in {**own_textures, **textures}
        if not _same_texels(own_textures.get(name), textures.get(name))
    ]
    return f"{', '.join(names)} would not load back the same" if names else ""


def _same_texels(first: object, second: object) -> bool:
    if not (isinstance(first, Texture) and isinstance(second, Texture)):
        return False
    return (first.mipmaps, first.srgb) == (second.mipmaps, second.srgb) and np.array_equal(
        as_rgba(first.layers()), as_rgba(second.layers())
    )


def _new_material(material: ShaderMaterial, target: Path) -> str:
    if suffix_of(target) != ".tres":
        raise SkyvaleError("a new material's name ends in .tres")
    file = NewFile(target)
    main = section_text("resource", file.properties_of(material))
    return file.text('gd_resource type="ShaderMaterial"', main)


def _changed(material: ShaderMaterial, held: ShaderMaterial) -> list[Uniform]:
    own, theirs = material.uniform_values(), held.uniform_values()
    textures, held_textures = material.textures(), held.textures()

    def is_kept(texture: Any, other: Any) -> bool:
        if not _same_texels(texture, other):
            return texture is other
        is_edited = texture.origin and texture.origin.text
        return not is_edited or draft_of(texture) == draft_of(other)

    return [
        uniform
        for name, uniform in material.shader.uniforms.items()
        if own.get(name) != theirs.get(name)
        or not all(is_kept(textures.get(n), held_textures.get(n)) for n in uniform.texture_names)
    ]


def _updated(material: ShaderMaterial, target: Path, root: Path | None) -> tuple[str, str | None]:
    """The file's text with the material's values, and the id of the material in it."""
    resource = _material_in(target, root, material.shader)
    held = build_material(resource)
    assert held is not None
    text = target.read_bytes().decode()  # With its BOM and its line ends.
    start = int(text.startswith("\ufeff"))
    section = next(s for s in parse_sections(text[start:], target) if s.line == resource.line)
    names = list(section.entries)
    live = {name: section.entries[name] for name in names[names.index("shader") :]}
    last = _REST_OF_LINE.match(text, start + section.entries[names[-1]].span[1])
    assert last is not None
    newline, added, edits = "\r\n" if "\r\n" in text else "\n", "", []
    ids = (id.rpartition("_")[2] for _, id in resource.library.text_file(target).declared)
    before, new = text, NewFile(target, 1 + max(map(int, filter(str.isdecimal, ids)), default=0))
    for uniform in _changed(material, held):
        name = uniform.name
        value = new.value(uniform, material.get_shader_parameter(name))
        if entry := live.get(_PREFIX + name):
            edits.append((start + entry.span[0], start + entry.span[1], value))
        else:
            added += f"{newline}{_PREFIX}{name} = {value}"
    if _needs_other_shader(resource, material.shader):
        first, end = live["shader"].span
        edits.append((start + first, start + end, new.shader(material.shader)))
    for first, end, value in sorted([*edits, (last.end(), last.end(), added)], reverse=True):
        text = text[:first] + value + text[end:]
    text = with_declarations(text, target, section.line, new.external, new.embedded)
    return without_unused(text, target, before), resource.id


def _needs_other_shader(material: Resource, shader: Shader) -> bool:
    """Whether a converted copy must be added, renewed or dropped."""
    held, copy = material.link("shader"), _copy_for_godot(shader)
    assert held is not None
    return held.text("code") != copy if copy else copies.original_of(held) is not None


def _material_in(path: Path, root: Path | None, shader: Shader) -> Resource:
    if suffix_of(path) not in RESOURCE_SUFFIXES:
        raise SkyvaleError("only a .tres or a .tscn can be updated")
    library = Library(Project(path, root))
    ids = [id for kind, id in library.text_file(path).declared if kind == "SubResource"]
    found = []
    for resource in (library.open(path, id) for id in (None, *ids)):
        source = resource.link("shader") if resource.type == "ShaderMaterial" else None
        if source and _is_source_of(source, shader):
            found.append(resource)
    if len(found) != 1:
        raise SkyvaleError(
            f"it holds {len(found) or 'no'} ShaderMaterial{'s' * bool(found)} with this shader, "
            "so it cannot be updated; choose another name"
        )
    return found[0]


def _is_source_of(source: Resource, shader: Shader) -> bool:
    """Nothing is compiled, since a scene's other shaders are not skies."""
    if copies.DIGEST in source.entries and source.text("code") == _copy_for_godot(shader):
        return True
    source = copies.original_of(source) or source
    if source.type == SHADER_FILE:
        return source.path == shader.path
    return source.text("code") == shader.code


class NewFile:
    """A resource or a scene in the making. Whatever is used is declared before its user."""

    def __init__(self, path: Path, first_id: int = 1) -> None:
        self._path, self._first_id = path, first_id
        self._project = _godot_project(path)
        self.external: list[str] = []
        self.embedded: list[str] = []
        self._references: dict[object, str] = {}
        self._libraries: dict[Path, Library] = {}

    def properties_of(self, material: ShaderMaterial) -> dict[str, str]:
        if material.has_computed_textures:
            raise SkyvaleError(_COMPUTED)
        properties = {"shader": self.shader(material.shader)}
        for name, uniform in material.shader.uniforms.items():
            if (value := material.get_shader_parameter(name)) is not None:
                properties[_PREFIX + name] = self.value(uniform, value)
        return properties

    def value(self, uniform: Uniform, value: Any) -> str:
        if uniform.sampling is None or value is None:
            return literal(uniform, value)
        if uniform.length is None:
            return self.texture(value)
        return f"[{', '.join(self.texture(each) if each else 'null' for each in value)}]"

    def text(self, header: str, *body: str) -> str:
        parts = [f"[{header} format={self._format}]", "\n".join(self.external), *self.embedded]
        return "\n\n".join(filter(None, [*parts, *body])) + "\n"

    @property
    def _format(self) -> int:
        """Bytes in base64 and PackedVector4Array came with format 4, in Godot 4.3."""
        newer = ('PackedByteArray("', "PackedVector4Array(")
        return 4 if any(word in part for part in self.embedded for word in newer) else 3

    def shader(self, shader: Shader) -> str:
        code, origin = _copy_for_godot(shader), shader.origin
        if code is None:
            return self._original(shader)
        properties = {"code": quoted(code), copies.DIGEST: quoted(copies.digest_of(code))}
        if origin and _has_godot_source(origin) and origin.resource is None:
            # Godot would not open the material without a file that it links to.
            properties[copies.ORIGINAL] = quoted(self._name_of(origin.path))
        elif not shader.includes or (origin and origin.path == self._path):
            properties[copies.ORIGINAL] = self._original(shader)
        return self.embed("Shader", properties)

    def _original(self, shader: Shader) -> str:
        origin = shader.origin
        if origin and origin.resource and origin.path == self._path and self._path.exists():
            return f"SubResource({quoted(origin.resource)})"
        if origin and _has_godot_source(origin):
            source = self._open(origin)
            if source.type not in STOCK_MATERIALS:
                return self._copy(source, "Shader")
        return self.embed("Shader", {"code": quoted(shader.code)})

    def texture(self, texture: Texture) -> str:
        if texture.origin and texture.origin.text and (edited := draft_of(texture)):
            return self.embed(edited.type, edited.written(self.embed))
        if texture.origin:
            kind = _TEXTURE_CLASSES.get(texture.kind, "TextureLayered")
            return self._copy(self._open(texture.origin), kind)
        if texture.kind != "2d" or texture.mipmaps:
            raise SkyvaleError("a layered or mipmapped texture must be loaded from a file first")
        return self.embed("ImageTexture", {"image": self.embed("Image", _image(texture))})

    def _open(self, origin: Origin) -> Resource:
        if origin.path not in self._libraries:
            self._libraries[origin.path] = Library(Project(origin.path, origin.project))
        return self._libraries[origin.path].open(origin.path, origin.resource)

    def _copy(self, resource: Resource, file_class: str) -> str:
        """A reference to a resource's file, or to a copy of it and of all that it refers to."""
        if resource.key not in self._references:
            if resource.id is None:
                is_typed = suffix_of(resource.path) in RESOURCE_SUFFIXES
                reference = self._link(resource.type if is_typed else file_class, resource.path)
            else:
                reference = self.embed(resource.type, self._properties(resource))
            self._references[resource.key] = reference
        return self._references[resource.key]

    def _properties(self, resource: Resource) -> dict[str, str]:
        """As they are written, so that those which skyvale does not read are kept too."""
        text, properties = resource.library.project.text(resource.path), {}
        for name, entry in resource.entries.items():

            def renamed(found: re.Match[str], name: str = name) -> str:
                if not found[1]:
                    return found[0]
                call = Call(f"{found[1]}Resource", (found[2],))
                section = resource.declaration(call, name)
                used = resource.follow(call, name)
                assert section is not None and used is not None
                return self._copy(used, section.text("type"))

            key = name if re.fullmatch(r"[\w/]+", name) else quoted(name)
            properties[key] = REFERENCE.sub(renamed, text[slice(*entry.span)])
        return properties

    def _name_of(self, path: Path) -> str:
        if self._project and path.is_relative_to(self._project):
            return f"res://{path.relative_to(self._project).as_posix()}"
        return Path(os.path.relpath(path, self._path.parent)).as_posix()

    def _link(self, kind: str, path: Path) -> str:
        name, id = self._name_of(path), quoted(str(len(self.external) + self._first_id))
        self.external.append(f"[ext_resource type={quoted(kind)} path={quoted(name)} id={id}]")
        return f"ExtResource({id})"

    def embed(self, kind: str, properties: dict[str, str]) -> str:
        id = quoted(f"{kind}_{len(self.embedded) + self._first_id}")
        self.embedded.append(section_text(f"sub_resource type={quoted(kind)} id={id}", properties))
        return f"SubResource({id})"


def _copy_for_godot(shader: Shader) -> str | None:
    """None if Godot takes the shader as it is, and can find its includes."""
    has_file = shader.origin and _has_godot_source(shader.origin)
    is_needed = (shader.includes and not has_file) or copies.refusals(shader)
    return copies.copied_code(shader) if is_needed else None


def _has_godot_source(origin: Origin) -> bool:
    """Our own shaders, and those written out in a .toml scene, are in no file that Godot opens."""
    known = suffix_of(origin.path) in (*SHADER_SUFFIXES, *RESOURCE_SUFFIXES)
    return known and not origin.path.is_relative_to(SHADER_FOLDER)


def _image(texture: Texture) -> dict[str, str]:
    pixels = texture.layers()[0]
    height, width, channels = pixels.shape
    if pixels.dtype.kind == "f":
        pixels = as_rgba(pixels)
        format = "RGBAHalf" if pixels.itemsize == 2 else "RGBAFloat"
    else:
        format = ("Lum8", "LumAlpha8", "RGB8", "RGBA8")[channels - 1]
    data = f'PackedByteArray("{base64.b64encode(pixels.tobytes()).decode()}")'
    members = f'"data": {data},\n"format": "{format}",\n"height": {height},\n"mipmaps": false'
    return {"data": f'{{\n{members},\n"width": {width}\n}}'}
