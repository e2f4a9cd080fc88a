"""Writes docs/api.md from the public names' signatures, docstrings and checks: `make docs`."""

import dataclasses
import inspect
import re
from functools import cached_property
from pathlib import Path

import skyvale as sv
from skyvale.core.settings import Settings
from skyvale.tools.viewer.controls import Controls

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
INTRODUCTION = """\
# Reference

Every name in `skyvale`. `make docs` writes this page from the docstrings. [Rendering from
Python](python.md) is the introduction.

Units are metres and seconds. A colour is three linear numbers, or a `Color`. A class with a table
of settings takes them as arguments, in that order, and checks each whenever it is assigned. Its
`replace(**changes)` gives a changed copy."""
SECTIONS = {
    "Rendering": "Renderer Frame Moment label_names",
    "Scenes": "Scene Color",
    "Models": "load_model place Mesh Material TextureMapping Route SeenObject",
    "Cameras": "Camera Lens Calibration Shutter Sensor",
    "Rigs and trajectories": "Rig Mount Trajectory load_rig load_poses save_poses place_poses "
    "trajectory_of roam save_recording",
    "Rays and batches": "Hits Lidar Scan CollisionShapes ViewBatch",
    "Lights": "DirectionalLight PointLight SpotLight",
    "Land": "valley landscape Terrain Bed Footpath Georeference Trees Grass Wind",
    "Seasons": "Season season_on set_date Climate Phenology",
    "Rain, snow and fog": "Weather weather set_weather lightning_strikes",
    "Lakes, rivers and the sea": "Lake Sea water Water",
    "Kinds of plant": "species Species Growth Foliage Bark",
    "Biomes": "biome Biome Community Member Habitat Woodland PathNetwork GroundLayer "
    "Ground Undergrowth Meadow Herb Stones",
    "Air and tone": "Environment Haze Fog Glow Adjustments",
    "Skies": "Sky Shader ShaderMaterial ShaderTexture Texture stock_material physical_sky",
    "Time and motion": "set_time_of_day set_clock sun_direction direction_from_angles Hours "
    "CameraPath CameraKey scene_at",
    "Files": "load_scene load_sky LoadedSky load_shader load_texture save_scene "
    "save_material save_image save_film",
    "Baking": "Baker Prefiltered",
    "Data sets": "Dataset save_dataset load_sample opencv_matrices",
    "The viewer": "view Viewer Controls",
    "Errors": "SkyvaleError FileError ShaderError SkyvaleWarning",
}
PUBLIC = {name: getattr(sv, name) for name in sv.__all__} | {"Controls": Controls}
MADE_BY_SKYVALE = (
    sv.SeenObject,
    sv.Frame,
    sv.CollisionShapes,
    sv.Hits,
    sv.Scan,
    sv.ViewBatch,
    sv.LoadedSky,
    sv.Prefiltered,
    Exception,
)


def read_docstring(thing):
    """Its prose, and the entries under "Args:", "Attributes:" and "Raises:" by name."""
    prose, entries = [], {}
    for paragraph in inspect.cleandoc(thing.__doc__).split("\n\n"):
        if re.match(r"(Args|Attributes|Raises):\n", paragraph):
            for name, text in re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", paragraph, re.M):
                entries[name] = " ".join(text.split())
        else:
            prose.append(" ".join(paragraph.split()))
    return prose, entries


def call(name, function):
    """How it is called, without the arguments' types."""
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    result = signature.return_annotation
    silent = inspect.isclass(function) or result in ("None", "Any", signature.empty)
    arguments = inspect.Signature([p for p in bare if p.name != "self"])
    return f"`{name}{arguments}`" + ("" if silent else f" → `{result}`")


def accepted(check):
    """What a setting takes, in the words with which it refuses anything else."""
    try:
        check(object())
    except ValueError as wanted:
        return str(wanted)
    raise TypeError(f"{check} takes anything")


def settings_of(kind):
    """Each setting's name, its default as text, and what it takes."""
    for field in dataclasses.fields(kind) if issubclass(kind, Settings) else ():
        if not field.name.startswith("_"):
            default = repr(field.default)
            if field.default_factory is not dataclasses.MISSING:
                made = field.default_factory()
                default = f"{type(made).__name__}()" if isinstance(made, Settings) else repr(made)
                default = default if "\n" not in default else ""
            elif field.default is dataclasses.MISSING:
                default = ""
            yield field.name, default and f"`{default}`", accepted(field.metadata["check"])


def members_of(kind):
    """Its own public methods and properties."""
    for name, member in vars(kind).items():
        if name.startswith("_"):
            continue
        if isinstance(member, property | cached_property):
            yield f"`.{name}`", member
        elif inspect.isfunction(member) or isinstance(member, classmethod):
            yield call(f".{name}", getattr(kind, name)), getattr(kind, name)


def table(heads, rows):
    """In Markdown, without its empty columns."""
    used = [column for column in range(len(heads)) if any(row[column] for row in rows)]
    lines = [heads, ["---"] * len(heads), *rows]
    cells = ([line[column].replace("|", r"\|") for column in used] for line in lines)
    return "\n".join("| " + " | ".join(line) + " |" for line in cells) if rows else ""


def anchor(name):
    """A function and a class can differ by case alone, and their anchors must differ by more."""
    return f"{name}-function" if name.islower() and name.title() in PUBLIC else name.lower()


def entry(name):
    """The paragraphs about one public name."""
    thing = PUBLIC[name]
    is_class = inspect.isclass(thing)
    prose, entries = read_docstring(thing)
    settings = list(settings_of(thing)) if is_class else []
    yield f"### {name}" + (" (function)" if anchor(name) != name.lower() else "")
    if not settings and not (is_class and issubclass(thing, MADE_BY_SKYVALE)):
        yield call(name, thing)
    yield from prose
    rows = [(f"`{key}`", default, takes, entries.pop(key, "")) for key, default, takes in settings]
    yield table(["Setting", "Default", "Takes", "Meaning"], rows)
    yield table(["Name", "Meaning"], [(f"`{key}`", text) for key, text in entries.items()])
    lines = []
    for head, member in members_of(thing) if is_class else ():
        prose, entries = read_docstring(member)
        prose += [f"`{key}`: {text}" for key, text in entries.items()]
        lines.append(f"- {head}: {' '.join(prose)}")
    yield "\n".join(lines)


def reference():
    names = {title: words.split() for title, words in SECTIONS.items()}
    links = [(t, ", ".join(f"[{n}](#{anchor(n)})" for n in each)) for t, each in names.items()]
    paragraphs = [INTRODUCTION, table(["Topic", "Names"], links)]
    for title, each in names.items():
        paragraphs += [f"## {title}", *(paragraph for name in each for paragraph in entry(name))]
    page = "\n\n".join(filter(None, paragraphs)) + "\n"
    return re.sub(r"\d\.\d{8,}", lambda long: f"{float(long[0]):.4g}", page)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
