"""From a scene to a scene file, which holds a recipe and only what differs from it."""

from __future__ import annotations

import contextlib
import datetime
import os
import warnings
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import FileName, checked_path, replacing_together, suffix_of
from skyvale.core.settings import Settings, checked_argument, instance_of, same
from skyvale.formats.gltf import Placement, origin_of
from skyvale.formats.project import IMAGE_SUFFIXES
from skyvale.formats.toml import FORMAT, SCENE_SUFFIX
from skyvale.formats.toml.entries import MAX_BYTES, Entry
from skyvale.formats.toml.fields import DEFAULT, RESOURCE_MARK, Field, fields_of, starts_anew
from skyvale.formats.toml.lights import light_tables
from skyvale.formats.toml.named_files import refuse_too_many
from skyvale.formats.toml.new_ground import on_new_ground
from skyvale.formats.toml.reader import Reader
from skyvale.formats.toml.sidecar import Sidecar
from skyvale.formats.toml.text import toml_text
from skyvale.scene.color import Color
from skyvale.scene.flora import BUILT_IN
from skyvale.scene.light import Light, PointLight
from skyvale.scene.mesh import Mesh
from skyvale.scene.recipes import recipe_name, recipe_of
from skyvale.scene.scene import Scene, refuse_strangers
from skyvale.scene.sky import Shader, ShaderMaterial, ShaderTexture, Sky
from skyvale.scene.species import Species
from skyvale.scene.textures import Origin, Texture
from skyvale.scene.trees import Trees
from skyvale.sky.physical_sky import physical_sky
from skyvale.sky.stock import STOCK_NAMES
from skyvale.world.lands import VERSION
from skyvale.world.landscape import landscape
from skyvale.world.valley import valley

Table = dict[str, Any]

_MOST_INLINE_NUMBERS = 48
_OF_THE_MACHINE = ("backend", "adapter")
_RECIPES: dict[str, Callable[..., Scene]] = {"valley": valley, "landscape": landscape}


def save_scene(scene: Scene, path: FileName, project: FileName | None = None) -> None:
    """Write a .toml file that `load_scene` reads back as an equal scene.

    A valley, or a landscape without `land_cover`, is written as its recipe and what was changed.
    Shaders, textures and models are named by their files where those lie in the project's folder
    and still hold the same; else they are copied in.

    Long arrays go to NAME.arrays.npz beside the file, which keeps what it holds for others. The
    project's folder is `project`, or the nearest one with a project.godot, or the file's own.
    """
    checked_argument("scene", instance_of(Scene), scene)
    target = checked_path("path", path)
    if suffix_of(target) != SCENE_SUFFIX:
        raise SkyvaleError(f"cannot write {path}: a scene file's name ends in {SCENE_SUFFIX}")
    refuse_strangers("lights", scene.lights, Light)
    refuse_strangers("meshes", scene.meshes, Mesh)
    refuse_too_many("meshes", len(scene.meshes), target)
    real = Path(os.path.realpath(path))
    with replacing_together() as draft_of, contextlib.closing(Reader(real, project)) as reader:
        draft, writer = draft_of(path), _Writer(reader)
        with warnings.catch_warnings(action="ignore"):  # They were given when the files loaded.
            text = toml_text(writer.scene(scene)).encode(errors="replace")
        if len(text) > MAX_BYTES:
            raise SkyvaleError(
                f"cannot write {path}: a scene file may hold {MAX_BYTES >> 20} MiB of text; "
                "make repeated meshes instances of one"
            )
        draft.write_bytes(text)
        if arrays := writer.sidecar.arrays:
            refuse_too_many("bytes", sum(array.nbytes for array in arrays.values()), target)
            writer.sidecar.write(draft_of(writer.sidecar.path))


class _Writer:
    """It names a file or a recipe only after `reader` has shown what that gives."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.sidecar = Sidecar(reader.path, reader.project.root)
        self._textures: dict[int, Any] = {}

    def scene(self, scene: Scene) -> Table:
        top: Table = {"format": FORMAT}
        name, recipe = recipe_name(scene), recipe_of(scene)
        base = Scene()
        if name and recipe is not None and "land_cover" not in recipe:
            recipe = (
                recipe | {"version": recipe.get("version", VERSION)}
                if name == "landscape"
                else recipe
            )
            base = _RECIPES[name](**recipe)
            top[name] = {
                key: self._changes(value, None) if isinstance(value, Settings) else _plain(value)
                for key, value in recipe.items()
                if key not in _OF_THE_MACHINE
            }
        if scene.environment.sky != base.environment.sky:
            top["sky"] = self._sky(scene.environment.sky, base)
        base.environment.sky = scene.environment.sky
        base.trees = on_new_ground(base.trees, base.terrain, scene)  # As the reader will.
        top |= self._changes(scene, base, skip=("meshes", "lights"))
        top |= light_tables(scene, base, lambda light: self._changes(light, None))
        if "landscape" in top:  # Its camera is found among the plants, and those may change.
            view = {
                key: _plain(getattr(scene.camera, key)) for key in ("position", "target", "fov")
            }
            top["camera"] = view | top.get("camera", {})
        return top | ({"models": list(self._models(scene.meshes))} if scene.meshes else {})

    def _changes(self, own: Settings, base: Settings | None, skip: Collection[str] = ()) -> Table:
        """The table that makes `own` of `base`, or of the defaults."""
        fields = {name: f for name, f in fields_of(type(own)).items() if name not in skip}
        changed = [n for n in fields if base is None or not same(getattr(own, n), getattr(base, n))]
        # One value for each tree would fit only this very forest, and a recipe's may change.
        is_tied = isinstance(own, Trees) and any(np.size(getattr(own, n)) > 1 for n in changed)
        if base is not None and not is_tied and not starts_anew(type(own), changed):
            return {
                n: self._value(n, fields[n], getattr(own, n), getattr(base, n)) for n in changed
            }
        return {
            name: self._value(name, field, getattr(own, name), None)
            for name, field in fields.items()
            if field.required or not same(getattr(own, name), field.default())
        }

    def _value(self, name: str, field: Field, value: Any, base: Any) -> Any:
        if value is None:
            return False
        if isinstance(value, Texture):
            return self._texture(value)
        if isinstance(value, Species) and value == BUILT_IN.get(value.name):
            return value.name
        if name == "keyframes":
            return {path: self._element(track) for path, track in value.items()}
        if field.part is Mesh:
            return list(self._models(value))
        if field.part is PointLight:
            carrier = Scene(lights=value)
            return light_tables(carrier, Scene(), lambda x: self._changes(x, None)).get("lamps", [])
        if field.part and field.many:
            return [self._changes(item, None) for item in value]
        if field.part:
            return self._changes(value, base)
        if isinstance(value, np.ndarray) and not _survives_as_text(value, field):
            return self.sidecar.refer_to(name, value)
        return _plain(value)

    def _entry(self, value: Any) -> Entry:
        return Entry(value, self.reader.path)

    def _name(self, origin: Origin | None) -> str:
        """A file as the scene file calls it, or an error."""
        if origin is None or not origin.path.is_relative_to(self.reader.project.root):
            raise SkyvaleError("it is not in the project")
        name = Path(os.path.relpath(origin.path, self.reader.path.parent)).as_posix()
        return name + (RESOURCE_MARK + origin.resource if origin.resource else "")

    def _texture(self, texture: Texture) -> Any:
        if id(texture) not in self._textures:
            name = _attempt(lambda: self._name(texture.origin))
            whole = name and _attempt(lambda: self.reader.texture(self._entry(name))) == texture
            self._textures[id(texture)] = name if whole else self._changes(texture, None)
        return self._textures[id(texture)]

    def _sky(self, sky: Sky | None, scene: Scene) -> Any:
        """It also puts the sky's source over `scene`, as the reader will."""
        if sky is None:
            return False
        table = self._sky_source(sky, scene.environment.sky)
        self.reader.put_sky(scene, self._entry(table))
        base = scene.environment.sky
        assert base is not None
        table |= self._changes(sky, base, skip=("material",))
        if sky.material is None:
            return table | {"material": False}
        return table | self._material(sky.material, base.material, table)

    def _sky_source(self, sky: Sky, held: Sky | None) -> Table:
        if sky.material is None:
            return {}
        shader, recipe = sky.material.shader, recipe_of(sky)
        if held and _shader_of(held) == shader and recipe in (None, recipe_of(held)):
            return {}
        if shader == _shader_of(physical_sky()):
            return {"physical": _plain(recipe or {})}
        photograph = sky.material.parameters.get("panorama")
        origin = photograph.origin if isinstance(photograph, Texture) else None
        if origin and suffix_of(origin.path) in IMAGE_SUFFIXES:
            with contextlib.suppress(SkyvaleError):
                table, trial = {"file": self._name(origin)}, Scene()
                self.reader.put_sky(trial, self._entry(table))
                if _shader_of(trial.environment.sky) == shader:
                    return table
        return self._shader(shader)

    def _shader(self, shader: Shader) -> Table:
        name = _attempt(lambda: self._name(shader.origin))
        for table in [*({"stock": s} for s in STOCK_NAMES), {"shader": name}]:
            entry = self._entry(table)
            with contextlib.suppress(SkyvaleError):
                if self.reader.material(entry, entry.table(), None).shader == shader:
                    return dict(table)
        includes = _includes(shader)
        return {"code": shader.code} | ({"includes": includes} if includes else {})

    def _material(self, own: ShaderMaterial, base: ShaderMaterial | None, source: Table) -> Table:
        """What follows the keys in `source`, which name the shader."""
        held, shader, table = base.parameters if base else {}, own.shader, {}
        if "code" in source and shader.project_globals:
            table["globals"] = {n: self._element(v) for n, v in shader.project_globals.items()}
        parameters = {
            name: self._element(own.parameters.get(name), held.get(name))
            for name in shader.uniforms
            if own.parameters.get(name) != held.get(name)
        }
        return table | ({"parameters": parameters} if parameters else {})

    def _element(self, value: Any, held: Any = None) -> Any:
        if isinstance(value, tuple | list):
            return [self._element(item) for item in value]
        if isinstance(value, Color):
            channels = (value.r, value.g, value.b, value.a)[: 3 if value.a == 1 else 4]
            return f"Color({', '.join(repr(float(channel)) for channel in channels)})"
        if isinstance(value, Texture):
            return self._texture(value)
        if isinstance(value, ShaderTexture):
            material = value.material
            akin = isinstance(held, ShaderTexture) and held.material.shader == material.shader
            table = {} if akin else self._shader(material.shader)
            table |= self._changes(value, held if akin else None, skip=("material",))
            return table | self._material(material, held.material if akin else None, table)
        return DEFAULT if value is None else _plain(value)

    def _models(self, meshes: list[Mesh]) -> Iterator[Table]:
        """A table for each mesh, or one for all the parts of a file where they agree."""
        tables = [self._model(mesh) for mesh in meshes]
        index = 0
        while index < len(tables):
            table, count = tables[index], 1
            if table.get("part") == 0:
                parts = len(self.reader.files.model_parts(self._entry(table["file"])))
                if tables[index : index + parts] == [table | {"part": n} for n in range(parts)]:
                    table, count = {k: v for k, v in table.items() if k != "part"}, parts
            yield table
            index += count

    def _model(self, mesh: Mesh) -> Table:
        table: Table = {}
        base = None
        if found := origin_of(mesh):
            with contextlib.suppress(SkyvaleError, IndexError):
                name = self._name(Origin(found[0]))
                part = self.reader.files.model_parts(self._entry(name))[found[1]]
                if same(part.vertices, mesh.vertices) or same(part.faces, mesh.faces):
                    table, base = {"file": name, "part": found[1]}, part
        if placement := Placement.of(mesh):
            table |= self._changes(placement, None)
        return table | self._changes(mesh, base, skip=("transform",) if placement else ())


def _attempt(action: Callable[[], Any]) -> Any:
    with contextlib.suppress(SkyvaleError):
        return action()


def _shader_of(sky: Sky | None) -> Shader | None:
    return sky.material.shader if sky and sky.material else None


def _includes(shader: Shader) -> dict[str, str]:
    """Texts by the name in `#include`, or by "includer > name" where the name alone is taken."""
    texts: dict[str, str] = {}
    keys: dict[Path | None, str] = {}
    paths: dict[str, Path] = {}
    for (name, parent), (path, text) in shader.includes.items():
        taken = paths.setdefault(name, path) != path
        key = f"{Path(keys.get(parent, '')).name} > {name}" if taken else name
        # A file is included once, so under a second name it adds nothing.
        texts[key] = text if keys.setdefault(path, key) == key else ""
    return texts


def _survives_as_text(array: Any, field: Field) -> bool:
    """Whether it is short, and is the same when read from a list, which has no dtype."""
    try:
        again = array.size <= _MOST_INLINE_NUMBERS and field.check(_plain(array))
    except ValueError:
        return False
    return isinstance(again, np.ndarray) and again.dtype == array.dtype and same(again, array)


def _plain(value: Any) -> Any:
    """As TOML has it. A float32 array's numbers get no more digits than they hold."""
    if isinstance(value, np.ndarray) and value.dtype == np.float32:
        return value.astype(str).astype(float).tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple) or np.ndim(value):
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.item()
    if isinstance(value, bool | int | float | str | datetime.date):
        return value
    return float(value)
