"""The add-on's files. Its shaders and its list of tables are made from `physical_sky` itself.

Godot has no ShaderTexture, so each table becomes a canvas shader, which the node draws in a
SubViewport. The node also sets the uniforms that take the place of the built-ins.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from skyvale.formats.godot.copies import for_godot
from skyvale.scene.light import SUN_DIAMETER
from skyvale.scene.motion import DEFAULT_DATE, DEFAULT_LATITUDE
from skyvale.scene.sky import Shader, ShaderMaterial, ShaderTexture
from skyvale.scene.wind import Wind
from skyvale.sky import almanac
from skyvale.sky.language.extensions import STAND_INS, StandIn, uniform_for
from skyvale.sky.language.godot.converting import excerpt, with_main
from skyvale.sky.language.parse.library import global_variables
from skyvale.sky.physical_sky import physical_sky
from skyvale.world.daylight import Day

FOLDER = "addons/skyvale_sky"

_TEMPLATES = Path(__file__).with_name("godot")
_NOTICE = "Written by `skyvale export`, which will not replace this file once it has been edited."
_QUALITY = uniform_for("QUALITY", "int", "1")
# The sky reads its sun and moon from the node, so a game's other lights cannot take their slots.
_SKY_INPUTS = {
    **STAND_INS,
    **{
        name: uniform_for(name, symbol.type.name)
        for name, symbol in global_variables().items()
        if name.startswith(("LIGHT", "POSITION"))
    },
    "WIND_OFFSET": uniform_for("WIND_OFFSET", "vec2"),
    # At the highest quality, the built-in sky would take the radiance map for a bake.
    "QUALITY": _QUALITY._replace(use=f"min({_QUALITY.use}, AT_CUBEMAP_PASS ? 1 : 2)"),
}
_TABLE_INPUTS = {
    **_SKY_INPUTS,
    **{f"AT_{kind}_PASS": StandIn("false") for kind in ("CUBEMAP", "HALF_RES", "QUARTER_RES")},
    "QUALITY": _QUALITY,
    "PIXEL_ANGLE": StandIn("0.0"),
}
# Godot's targets are half floats, in which the sun's disc could be infinite.
_FINITE = "COLOR = clamp(mix(COLOR, vec3(0.0), isnan(COLOR)), 0.0, 65504.0);"
_SUNLIGHT_TEXELS = 1024  # From straight down to straight up, crowded at the horizon.
_SUNLIGHT = """
void sky() {
\tfloat side = 2.0 * SCREEN_UV.x - 1.0;
\tfloat rise = side * abs(side);
\tCOLOR = sun_transmittance(vec3(sqrt(1.0 - rise * rise), rise, 0.0));
}
"""
_CANVAS = "shader_type canvas_item;\nrender_mode blend_disabled, unshaded;"


def add_on_files() -> dict[str, str]:
    """The text of each file, by its name."""
    sky = physical_sky().material
    assert sky is not None
    recipe = _Recipe()
    main = recipe.inputs_of(sky)
    recipe.files["sky.gdshader"] = with_main(for_godot(sky.shader, _SKY_INPUTS), "", _FINITE)
    recipe.add_table("sunlight", _sunlight_shader(sky.shader), (_SUNLIGHT_TEXELS, 2), main)
    values = {
        "tables": _script_value(recipe.tables),
        "sky": _script_value({"shader": "sky.gdshader", **main}),
        "folder": FOLDER,
        **_defaults(),
    }
    files = {name: f"// {_NOTICE}\n{code}" for name, code in recipe.files.items()}
    for path in sorted([*_TEMPLATES.glob("*.gd"), *_TEMPLATES.glob("*.tscn")]):
        files[path.name] = Template(path.read_text(encoding="utf-8")).substitute(values)
    return files


def _defaults() -> Mapping[str, object]:
    day = Day()
    return {
        "notice": _NOTICE,
        "hour": day.hour,
        "date": DEFAULT_DATE.isoformat(),
        "latitude": DEFAULT_LATITUDE,
        "cloud_cover": day.cloud_cover,
        "aerosol_depth": day.aerosol_depth,
        "wind_speed": Wind().speed,
        "sun_diameter": SUN_DIAMETER,
        "moon_diameter": almanac.MOON_DIAMETER,
        "moon_color": almanac.MOON_COLOR,
        "full_moon": almanac.FULL_MOON_ENERGY,
        "dusk": almanac.DUSK,
    }


class _Recipe:
    """The tables in an order in which each comes after those that it reads."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        self.tables: list[dict[str, Any]] = []
        self._indices: dict[int, int] = {}

    def inputs_of(self, material: ShaderMaterial) -> dict[str, Any]:
        """The tables that a material reads, and its switches. The node sets its numbers."""
        parameters = material.parameters.items()
        return {
            "tables": {n: self._index(v) for n, v in parameters if isinstance(v, ShaderTexture)},
            "switches": {name: value for name, value in parameters if isinstance(value, int)},
        }

    def add_table(
        self, name: str, shader: Shader, size: tuple[int, int], inputs: dict[str, Any]
    ) -> None:
        file = f"{name}.gdshader"
        self.files[file] = _canvas_shader(shader)
        tables = {n: index for n, index in inputs["tables"].items() if n in shader.uniforms}
        self.tables.append({"shader": file, "size": size, **inputs, "tables": tables})

    def _index(self, table: ShaderTexture) -> int:
        if id(table) not in self._indices:
            shader, inputs = table.material.shader, self.inputs_of(table.material)
            assert shader.path is not None
            self.add_table(shader.path.stem, shader, table.size, inputs)
            self._indices[id(table)] = len(self.tables) - 1
        return self._indices[id(table)]


def _canvas_shader(shader: Shader) -> str:
    """What sky() writes to COLOR and ALPHA goes to the texel as it is."""
    opening = "vec3 table_color = vec3(0.0);\n\tfloat table_alpha = 1.0;"
    closing = "COLOR = vec4(table_color, table_alpha);"
    renamed = {"sky": "fragment", "COLOR": "table_color", "ALPHA": "table_alpha"}
    code = with_main(for_godot(shader, _TABLE_INPUTS), opening, closing, **renamed)
    return code.replace("shader_type sky;", _CANVAS, 1)


def _sunlight_shader(sky: Shader) -> Shader:
    """A table of the sky's `sun_transmittance`, with nothing else of the sky in it."""
    return Shader(excerpt(for_godot(sky, {}), "sun_transmittance") + _SUNLIGHT)


def _script_value(value: object) -> str:
    """JSON is also GDScript."""
    return json.dumps(value, indent="\t")
