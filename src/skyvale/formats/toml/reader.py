"""From a scene file to a scene."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from skyvale.core.errors import FileError, SkyvaleError
from skyvale.core.files import FileName
from skyvale.core.settings import Settings, checked_argument, draft_of, flag, integer
from skyvale.formats.assignments import parse_color, parse_uniform_element
from skyvale.formats.elevation.codes import CODE_SUFFIXES
from skyvale.formats.elevation.reading import ELEVATION_SUFFIXES
from skyvale.formats.gltf import Placement
from skyvale.formats.godot.loading import SKY_SUFFIXES, load_shader, load_sky, load_texture
from skyvale.formats.project import IMAGE_SUFFIXES, RESOURCE_SUFFIXES, SHADER_SUFFIXES
from skyvale.formats.toml import FORMAT
from skyvale.formats.toml.entries import MAX_BYTES, Entry
from skyvale.formats.toml.fields import (
    DEFAULT,
    MATERIAL_KEYS,
    SHADER_SOURCES,
    SKY_SOURCES,
    fields_of,
    starts_anew,
)
from skyvale.formats.toml.keyframes import read_keyframes
from skyvale.formats.toml.lights import LIGHT_KEYS, keys_of_light, kind_of_light, lifted
from skyvale.formats.toml.named_files import NamedFiles, refuse_too_many
from skyvale.formats.toml.new_ground import on_new_ground
from skyvale.formats.toml.sensors import has_any, read_calibration, read_rig, read_way
from skyvale.scene.biome import Biome, Member
from skyvale.scene.calibration import Calibration
from skyvale.scene.color import linear_color
from skyvale.scene.environment import Environment
from skyvale.scene.lake import Lake
from skyvale.scene.light import Light, PointLight
from skyvale.scene.mesh import Mesh
from skyvale.scene.motion import CameraPath, calendar_date, has_time_of_day
from skyvale.scene.rig import Rig
from skyvale.scene.scene import Scene
from skyvale.scene.sea import Sea
from skyvale.scene.sky import Shader, ShaderMaterial, ShaderTexture, Sky
from skyvale.scene.species import Species
from skyvale.scene.terrain import Terrain, check_rings
from skyvale.scene.textures import Texture
from skyvale.scene.trajectory import Trajectory
from skyvale.scene.trees import Trees
from skyvale.scene.water import Water
from skyvale.scene.weather import Weather
from skyvale.sky.language import Uniform
from skyvale.sky.physical_sky import physical_sky
from skyvale.sky.stock import stock_material
from skyvale.world.ecology.scatter import is_standing_tree
from skyvale.world.landscape import landscape
from skyvale.world.placing import Placing
from skyvale.world.valley import valley
from skyvale.world.weather import set_weather

S = TypeVar("S", bound=Settings)
Table = dict[str, Entry]


def read_scene(path: Path, project: FileName | None, **adapter: Any) -> Scene:
    """`adapter` says where a land is generated."""
    with contextlib.closing(Reader(path, project)) as reader:
        text = reader.project.text(path, MAX_BYTES)
        refuse_too_many("meshes", text.count("[[models]]"), path)  # Parsing them takes seconds.
        return reader.scene(Entry.parse(text, path), **adapter)


class Reader:
    """Reads the tables of the file at `path`. Each changes a base, which is not touched itself."""

    def __init__(self, path: Path, project: FileName | None) -> None:
        self.path = path
        self.files = NamedFiles(path, project)
        self.project = self.files.project
        self._shared: dict[object, Any] = {}

    def close(self) -> None:
        self.files.close()

    def scene(self, top: Entry, **adapter: Any) -> Scene:
        _check_format(top)
        plain = [name for name in fields_of(Scene) if name not in ("meshes", "lights")]
        table = top.table(["format", "valley", "landscape", "sky", "models", *LIGHT_KEYS, *plain])
        self.files.weigh(top)
        scene = Scene()
        if _one_of(table, ("valley", "landscape")) == "valley":
            scene = _from_recipe(valley, table["valley"], self._recipe(table["valley"]), **adapter)
        elif "landscape" in table:
            scene = self._landscape(table["landscape"], **adapter)
        if "sky" in table:
            self.put_sky(scene, table["sky"])
        if "weather" in table and isinstance(table["weather"].value, str):
            with table["weather"].blamed():  # First, so that [wind] has the last word.
                set_weather(scene, table.pop("weather").value)
        keyframes = table.pop("keyframes", None)
        way = (
            table.pop("camera_path") if has_any(table.get("camera_path"), "file", "gait") else None
        )
        planted_on = scene.terrain
        scene = self._settings(Scene, top, table, scene, only=plain)
        if not _places_trees(table):
            scene.trees = on_new_ground(scene.trees, planted_on, scene)
        if "lights" in table:
            scene.lights = [
                self._light(each, "directional", scene) for each in table["lights"].items()
            ]
        for entry in table["lamps"].items() if "lamps" in table else ():
            scene.lights.append(self._light(entry, "point", scene))
        for entry in table["models"].items() if "models" in table else ():
            scene.meshes += self._model(entry, scene)
        if way:
            scene.camera_path = read_way(way, self.files, scene)
        scene.keyframes = read_keyframes(keyframes, scene) if keyframes else {}
        scene.sources = tuple(self.project.sources)
        return scene

    def _recipe(self, recipe: Entry) -> dict[str, Any]:
        """Its arguments, with a table of weather made into one."""
        table, values = recipe.table(), dict(recipe.value)
        if "weather" in table and table["weather"].is_table:
            values["weather"] = self._part(Weather, table["weather"], None)
        return values

    def _landscape(self, recipe: Entry, **adapter: Any) -> Scene:
        table, parts = recipe.table(), dict[str, Any]()
        for key, kind in ("land", Terrain), ("biome", Biome), ("lake", Lake), ("sea", Sea):
            if key in table and table[key].is_table:
                parts[key] = self._part(kind, table[key], Scene().biome if kind is Biome else None)
        if "land" in table and isinstance(name := table["land"].value, str) and Path(name).suffix:
            with table["land"].blamed():
                parts["land"] = Terrain.from_file(
                    self.files.find(table["land"], ELEVATION_SUFFIXES)
                )
        if "land_cover" in table and isinstance(table["land_cover"].value, str):
            parts["land_cover"] = self.files.find(table["land_cover"], CODE_SUFFIXES)
        # A file that names no version goes on meaning the first.
        values = {"version": 1} | self._recipe(recipe) | parts
        return _from_recipe(landscape, recipe, values, **adapter)

    def put_sky(self, scene: Scene, entry: Entry) -> None:
        if entry.value is False:
            scene.environment = scene.environment.replace(sky=None)
            return
        table = entry.table([*SKY_SOURCES, *MATERIAL_KEYS, *fields_of(Sky)])
        sky, source = scene.environment.sky, _one_of(table, (*SKY_SOURCES, *SHADER_SOURCES))
        if source == "file":
            path = self.files.find(table["file"], SKY_SUFFIXES)
            with table["file"].blamed():
                load_sky(path, self.project.around(path)).apply_to(scene)
            sky = scene.environment.sky
        elif source:
            sky = _from_recipe(physical_sky, table[source]) if source == "physical" else Sky()
        sky = self._settings(Sky, entry, table, sky)
        if table.keys() & MATERIAL_KEYS:
            sky.material = self.material(entry, table, sky.material)
        scene.environment = scene.environment.replace(sky=sky)

    def material(self, owner: Entry, table: Table, base: ShaderMaterial | None) -> ShaderMaterial:
        if source := _one_of(table, SHADER_SOURCES):
            with table[source].blamed():
                material = ShaderMaterial(self._shader(source, table))
        elif base is not None:
            material = base.replace()
        else:
            owner.fail(f"{owner.name} needs one of the keys {', '.join(SHADER_SOURCES)}")
        for key in table.keys() & ("includes", "globals") if source != "code" else ():
            table[key].fail(f"'{key}' goes with 'code'")
        if "globals" in table:
            values = self._parameters(table["globals"], ShaderMaterial(material.shader))
            names = table["globals"].table()
            material.shader.project_globals = {n: values.get_shader_parameter(n) for n in names}
            material = ShaderMaterial(material.shader)
        if "parameters" in table:
            self._parameters(table["parameters"], material)
        return material

    def texture(self, entry: Entry, base: Texture | None = None) -> Texture:
        """Equal tables give one texture, so that it is uploaded once."""
        key = Texture, repr(entry.value), id(base)
        if key not in self._shared:
            table = (
                entry.table(["file", *fields_of(Texture)]) if entry.is_table else {"file": entry}
            )
            start = base
            if "file" in table:
                suffixes = IMAGE_SUFFIXES + RESOURCE_SUFFIXES
                start = self.files.resource(load_texture, table.pop("file"), suffixes)
            whole = start is not None and not table
            self._shared[key] = (
                base,
                start if whole else self._settings(Texture, entry, table, start),
            )
        texture: Texture = self._shared[key][1]
        return texture

    def _settings(
        self,
        kind: type[S],
        owner: Entry,
        table: Table,
        base: S | None,
        only: Collection[str] | None = None,
    ) -> S:
        """`base` with the settings that `table` holds. Without one, the rest are the defaults."""
        fields = fields_of(kind)
        table = {key: entry for key, entry in table.items() if key in (only or fields)}
        if base is None or starts_anew(kind, table):
            built = kind.__new__(kind)
            for name in (name for name in fields if name not in table):
                if fields[name].required:
                    owner.fail(f"{owner.name} needs the key '{name}'")
                setattr(built, name, fields[name].default())
        else:
            built = draft_of(base)
        for name in (name for name in fields if name in table):  # One may need those before it.
            with table[name].blamed():
                self._assign(built, name, table[name])
        if isinstance(built, Trees) and isinstance(base, Trees) and "positions" not in table:
            _edit_first_trees(built, base)
        with owner.blamed():
            getattr(built, "__post_init__", lambda: None)()
        return built

    def _assign(self, built: Settings, name: str, entry: Entry) -> None:
        field, value = fields_of(type(built))[name], entry.value
        if value is False and field.optional:
            value = None
        elif field.part is Mesh:
            value = [mesh for item in entry.items() for mesh in self._model(item, Scene())]
        elif field.part is PointLight:
            value = [self._light(item, "point", Scene()) for item in entry.items()]
        elif field.part and field.many:
            value = [self._part(field.part, item, None) for item in entry.items()]
        elif field.part:
            value = self._part(field.part, entry, getattr(built, name, None))
        elif entry.is_table and isinstance(built, Trees) and name == "species":
            value = self.files.array(entry).value()  # Its names may be those of `own_species`.
        elif entry.is_table:
            # An array is read-only once it is checked, so all that name it can share it.
            key = field.check, self.files.array(entry)
            if key not in self._shared:
                self._shared[key] = checked_argument(name, field.check, key[1].value())
            built.assign_checked(name, self._shared[key])
            return
        elif field.check is linear_color and isinstance(value, str):
            value = parse_color(value) or entry.fail(f'{entry.name} must be like "#rrggbb"')
        elif field.check is calendar_date and has_time_of_day(value):  # Format 1 allows it.
            entry.warn(f"{entry.name} gives only the day; for {value:%H:%M}, set the hour instead")
            value = value.date()
        setattr(built, name, value)

    def _part(self, kind: type[Settings], entry: Entry, base: Any) -> Settings | str:
        if kind in (Biome, Species, Member, Water) and isinstance(entry.value, str):
            return entry.value  # The name of a built-in one.
        if kind is Rig and (isinstance(entry.value, str) or has_any(entry, "file")):
            return read_rig(entry, self.files)
        if kind is Calibration and (isinstance(entry.value, str) or has_any(entry, "file")):
            return read_calibration(entry, self.files)
        if kind is CameraPath and has_any(entry, "times"):
            kind = Trajectory
        if kind is Texture:
            return self.texture(entry, base)
        if kind is ShaderMaterial:
            return self.material(entry, entry.table(MATERIAL_KEYS), base)
        known = [name for name in fields_of(kind) if (kind, name) != (Environment, "sky")]
        if kind is Environment and "sky" in (table := entry.table()):
            table["sky"].fail("the sky has a table of its own, [sky]")
        table = entry.table([*known, *(("file", "height_range") if kind is Terrain else ())])
        if kind is Terrain:
            _check_rings(entry)
        if "file" in table and kind is Terrain:
            path = self.files.find(table["file"], ELEVATION_SUFFIXES)
            with table["file"].blamed():
                base = Terrain.from_file(path, *map(entry.value.get, ("size", "height_range")))
        elif "height_range" in table:
            table["height_range"].fail("'height_range' goes with 'file'")
        return self._settings(kind, entry, table, base)

    def _light(self, entry: Entry, usual: str, scene: Scene) -> Light:
        kind = kind_of_light(entry, usual)
        table = entry.table(["kind", *keys_of_light(kind)])
        light: Light = self._settings(kind, entry, table, None)
        return lifted(light, table, scene)

    def _model(self, entry: Entry, scene: Scene) -> list[Mesh]:
        placing = fields_of(Placing)
        table = entry.table(
            ["file", "part", "above_ground", *fields_of(Placement), *placing, *fields_of(Mesh)]
        )
        parts: list[Any] = self.files.model_parts(table["file"]) if "file" in table else [None]
        if "file" not in table and "vertices" not in table:
            entry.fail("a model needs the key 'file', or 'vertices' and 'faces'")
        if "part" in table:
            with table["part"].blamed():
                index = checked_argument("part", integer(0, len(parts) - 1), table["part"].value)
            parts = [parts[index]]
        meshes = [self._settings(Mesh, entry, table, part) for part in parts]
        is_whole_file = "file" in table and "part" not in table
        if "animation" in table and is_whole_file and not any(mesh.skin for mesh in meshes):
            table["animation"].warn("the model has no animations, so none plays")
        placement = self._settings(Placement, entry, table, None)
        if "above_ground" in table:
            with table["above_ground"].blamed():
                if checked_argument("above_ground", flag, table["above_ground"].value):
                    x, y, z = placement.position
                    placement.position = x, y + float(scene.ground_at(x, z)), z
        if placement != Placement():
            with entry.blamed():
                placement.move(meshes)
        if table.keys() & placing:
            _one_of(table, ("position", "at", "path"))
            wanted = self._settings(Placing, entry, table, None)
            with entry.blamed():
                meshes = wanted.placed(scene, meshes)
        return meshes

    def _shader(self, source: str, table: Table) -> Shader:
        entry = table[source]
        if source == "stock":
            return stock_material(entry.string()).shader  # type: ignore[arg-type]
        if source == "shader":
            shader: Shader = self.files.resource(
                load_shader, entry, SHADER_SUFFIXES + RESOURCE_SUFFIXES
            )
            return shader
        inline = table["includes"].table() if "includes" in table else {}

        def read_include(name: str, parent: Path | None) -> tuple[Path, str]:
            for key in (f"{parent.name if parent else ''} > {name}", name):
                if key in inline:
                    return Path(key), inline[key].string()
            return self.project.read_include(name, parent if parent in sources else self.path)

        sources, code = self.project.sources, entry.string()
        with entry.blamed_by_line():
            return Shader(code, None, read_include)

    def _parameters(self, owner: Entry, material: ShaderMaterial) -> ShaderMaterial:
        for name, entry in owner.table().items():
            with entry.blamed():
                uniform, held = material.uniform(name), material.get_shader_parameter(name)
                if uniform.length is None or entry.value == DEFAULT:
                    value = self._element(uniform, entry, held)
                else:
                    value = [self._element(uniform, item, None) for item in entry.items()]
                material.set_shader_parameter(name, value)
        return material

    def _element(self, uniform: Uniform, entry: Entry, held: Any) -> Any:
        if entry.value == DEFAULT:
            return None
        if uniform.sampling is None:
            is_text = isinstance(entry.value, str)
            return parse_uniform_element(uniform, entry.value) if is_text else entry.value
        computed = isinstance(held, ShaderTexture)
        keys = set(entry.value) if entry.is_table else {"file"}
        has_shader = not keys.isdisjoint(SHADER_SOURCES)
        if keys & {"file", "pixels"} or not (computed or has_shader):
            return self.texture(entry, None if computed else held)
        own = [name for name in fields_of(ShaderTexture) if name != "material"]
        table = entry.table([*MATERIAL_KEYS, *own])
        changes = computed and not has_shader
        material = self.material(entry, table, held.material if changes else None)
        base = held.replace(material=material) if changes else ShaderTexture(material)
        return self._settings(ShaderTexture, entry, table, base)


def _check_format(top: Entry) -> None:
    entry = top.table().get("format")
    if entry is None:
        raise FileError(f"a scene file begins with the line: format = {FORMAT}", top.path, 1)
    if type(entry.value) is not int or entry.value < 1:
        entry.fail(f"format must be a whole number, such as {FORMAT}")
    if entry.value > FORMAT:
        entry.fail(f"this skyvale reads formats up to {FORMAT}; run: pip install --upgrade skyvale")


def _places_trees(top: Table) -> bool:
    return "trees" in top and top["trees"].is_table and "positions" in top["trees"].value


def _edit_first_trees(changed: Trees, forest: Trees) -> None:
    """An array of another length than the forest is for its first trees, and ends where they do."""
    is_tree = np.array([is_standing_tree(each) for each in forest.species_list])
    species, heights, seeds = forest.per_tree()
    trees = int(np.argmin(np.append(is_tree[species], False)))
    for name, own in {"species": species, "heights": heights, "seeds": seeds}.items():
        given = getattr(changed, name)
        if given is not None and len(given) not in (1, len(own)):
            setattr(changed, name, np.concatenate([given[:trees], own[min(len(given), trees) :]]))


def _check_rings(terrain: Entry) -> None:
    """Before any of their files is read."""
    while isinstance(terrain.value.get("surroundings"), dict):
        terrain = terrain.table()["surroundings"]
        with terrain.blamed():
            check_rings(terrain.keys.count("surroundings"))


def _one_of(table: Table, keys: tuple[str, ...]) -> str | None:
    found = [key for key in table if key in keys]
    if len(found) > 1:
        table[found[1]].fail(f"give '{found[0]}' or '{found[1]}', not both")
    return found[0] if found else None


def _from_recipe(
    make: Callable[..., S], recipe: Entry, values: dict[str, Any] | None = None, **given: Any
) -> S:
    """The keys of a recipe are the arguments of its function, but for those that are `given`."""
    table = recipe.table([key for key in inspect.signature(make).parameters if key not in given])
    try:
        return make(**values or recipe.value, **given)
    except SkyvaleError as error:
        subject = str(error).partition(" must be")[0].replace(" ", "_")
        next((e for key, e in table.items() if subject.endswith(key)), recipe).fail(str(error))
