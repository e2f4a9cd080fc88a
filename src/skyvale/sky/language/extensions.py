"""What skyvale's shaders may read and Godot's may not, and what takes its place in Godot."""

from __future__ import annotations

from typing import NamedTuple


class StandIn(NamedTuple):
    """The text that replaces a name in a converted shader, and the declarations that it needs."""

    use: str
    declarations: tuple[str, ...] = ()


class Extension(NamedTuple):
    form: str
    """A variable's type, or a function's result and parameters."""
    in_godot: StandIn


def uniform_for(name: str, type: str, default: str = "") -> StandIn:
    """A uniform in place of a built-in: `skyvale_rain` for RAIN."""
    use = f"skyvale_{name.lower()}"
    return StandIn(use, (f"uniform {type} {use}{default and ' = ' + default};",))


_WIND = uniform_for("WIND", "vec2", "vec2(6.0, 0.0)")  # That of a new scene.
_PIXEL = uniform_for("PIXEL_ANGLE", "float", "0.00142")  # 1,080 rows over 75°.
_PASS_SCALE = "(AT_QUARTER_RES_PASS ? 4.0 : AT_HALF_RES_PASS ? 2.0 : 1.0)"
_MAP_TEXEL = "0.0069"  # Radians, in a radiance map of the usual size.

WEATHER = ("OVERCAST", "RAIN", "SNOW", "VISIBILITY")
# A shader may declare any of these names itself, and then keeps its own meaning.
VARIABLES = {
    "WIND": Extension("vec2", _WIND),
    "WIND_OFFSET": Extension("vec2", _WIND._replace(use=f"({_WIND.use} * TIME)")),
    "PIXEL_ANGLE": Extension(
        "float",
        _PIXEL._replace(use=f"((AT_CUBEMAP_PASS ? {_MAP_TEXEL} : {_PIXEL.use}) * {_PASS_SCALE})"),
    ),
    **{name: Extension("float", uniform_for(name, "float", "0.0")) for name in WEATHER},
    "QUALITY": Extension("int", StandIn("skyvale_quality", ("const int skyvale_quality = 1;",))),
}
# In Godot there is no land among the clouds.
FUNCTIONS = {
    "land_height": Extension(
        "float vec2",
        StandIn("skyvale_land_height", ("float skyvale_land_height(vec2 xz) { return -1e5; }",)),
    ),
    "land_shadow": Extension(
        "float vec3",
        StandIn("skyvale_land_shadow", ("float skyvale_land_shadow(vec3 at) { return 1.0; }",)),
    ),
}
STAND_INS = {name: each.in_godot for name, each in (VARIABLES | FUNCTIONS).items()}
