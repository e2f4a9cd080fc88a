"""The settings of gradient, curve and noise textures, under Godot's names and with its defaults."""

from __future__ import annotations

from typing import NamedTuple

from imgui_bundle import imgui

from skyvale.formats.godot.drafts import Draft, packed
from skyvale.formats.godot.sizes import SIDES
from skyvale.tools.viewer import theme
from skyvale.tools.viewer.plots import edit_curve, edit_gradient


class _Number(NamedTuple):
    default: float  # An int makes the slider whole.
    low: float
    high: float


_GRADIENT = Draft("Gradient")
_RISING = [packed("Vector2", (0, 0)), 0.0, 1.0, 0, 0, packed("Vector2", (1, 1)), 1.0, 0.0, 0, 0]
_CURVE = Draft("Curve", {"_data": _RISING, "point_count": 2})
_NOISE = Draft("FastNoiseLite")
NEW_TEXTURES = {
    "2d": {
        "Gradient": Draft("GradientTexture1D", {"gradient": _GRADIENT}),
        "Curve": Draft("CurveTexture", {"curve": _CURVE}),
        "Noise": Draft("NoiseTexture2D", {"seamless": True, "noise": _NOISE}),
    },
    "3d": {"Noise": Draft("NoiseTexture3D", {"seamless": True, "noise": _NOISE})},
}

_Field = bool | _Number | tuple[int, str] | Draft  # A check box, a slider, a list, or a part.
_NOISE_TEXTURE: dict[str, _Field] = {
    "noise": _NOISE,
    "seamless": False,
    "invert": False,
    "normalize": True,
    "color_ramp": _GRADIENT,
}
_FORMS: dict[str, dict[str, _Field]] = {
    "GradientTexture1D": {"gradient": _GRADIENT, "use_hdr": False},
    "GradientTexture2D": {
        "gradient": _GRADIENT,
        "fill": (0, "Linear, Radial, Square"),
        "repeat": (0, "None, Repeat, Mirror"),
        "use_hdr": False,
    },
    "CurveTexture": {"curve": _CURVE},
    "CurveXYZTexture": dict.fromkeys(("curve_x", "curve_y", "curve_z"), _CURVE),
    "NoiseTexture2D": _NOISE_TEXTURE,
    "NoiseTexture3D": _NOISE_TEXTURE,
    "Gradient": {
        "interpolation_mode": (0, "Linear, Constant, Cubic"),
        "interpolation_color_space": (0, "sRGB, Linear, Oklab"),
    },
    "FastNoiseLite": {
        "noise_type": (1, "Simplex, Smooth simplex, Cellular, Perlin, Cubic value, Value"),
        "seed": _Number(0, 0, 100),
        "frequency": _Number(0.01, 0.0005, 1.0),
        "fractal_type": (1, "None, FBM, Ridged, Ping-pong"),
        "fractal_octaves": _Number(5, 1, 10),
        "fractal_lacunarity": _Number(2.0, 1.0, 4.0),
        "fractal_gain": _Number(0.5, 0.0, 1.0),
        "cellular_return_type": (
            1,
            "Cell value, Distance, Distance 2, Sum, Difference, Product, Ratio",
        ),
        "cellular_jitter": _Number(1.0, 0.0, 1.0),
        "domain_warp_enabled": False,
        "domain_warp_amplitude": _Number(30.0, 0.0, 200.0),
    },
}
_NEEDS = {"cellular_": ("noise_type", 2), "domain_warp_a": ("domain_warp_enabled", True)}
_TITLES = {
    "interpolation_mode": "Blend",
    "interpolation_color_space": "Blend in",
    "use_hdr": "Above 1",
    "cellular_return_type": "Cells give",
    "domain_warp_enabled": "Warp",
    "domain_warp_amplitude": "Warp by",
}
_PLOTS = {"Gradient": edit_gradient, "Curve": edit_curve}
_SIDES = {side: str(side) for side in (16, 32, 64, 128, 256, 512, 1024, 2048)}


def edit_draft(draft: Draft) -> Draft:
    """Draw its settings. It gives the same object back unless one was changed."""
    if draft.type in _PLOTS:
        draft = _PLOTS[draft.type](draft)
    fields = _FORMS.get(draft.type, {})
    for name, field in fields.items():
        needs = (need for prefix, need in _NEEDS.items() if name.startswith(prefix))
        if all(draft.properties.get(other) == value for other, value in needs):
            with theme.named(name):
                draft = _edit_field(draft, name, field)
    names, default, _ = SIDES.get(draft.type, ((), 0, 0))
    for name in reversed(names):
        with theme.named(name):
            theme.label(name.capitalize())
            side = draft.properties.get(name, default)
            if (chosen := theme.choice(_SIDES, side)) != side:
                draft = draft.changed(**{name: chosen})
    return draft


def _edit_field(draft: Draft, name: str, field: _Field) -> Draft:
    title, held = _TITLES.get(name, name.replace("_", " ").capitalize()), draft.properties.get(name)
    if isinstance(field, Draft):
        part = held if isinstance(held, Draft) else None
        if part is None or name == "color_ramp":
            theme.label(title, name)
            part = (part or field) if imgui.checkbox("##has", part is not None)[1] else None
        part = part and edit_draft(part)
        return draft if part is held else draft.changed(**{name: part})
    theme.label(title, name)
    default = field if isinstance(field, bool) else field[0]
    old = type(default)(held) if isinstance(held, int | float) else default
    new = _edit_value(field, old)
    return draft if new == old else draft.changed(**{name: new})


def _edit_value(field: bool | _Number | tuple[int, str], value: float) -> float:
    if isinstance(field, bool):
        return imgui.checkbox("##value", bool(value))[1]
    if not isinstance(field, _Number):
        return theme.choice(dict(enumerate(field[1].split(", "))), int(value))
    if isinstance(field.default, int):
        changed, whole = imgui.slider_int(
            "##value", int(value) % 2**31, int(field.low), int(field.high)
        )
        return whole if changed else value
    flags = imgui.SliderFlags_.logarithmic if field.high > 100 * field.low > 0 else 0
    changed, number = imgui.slider_float("##value", value, field.low, field.high, "%.4f", flags)
    return theme.tidy(number) if changed else value
