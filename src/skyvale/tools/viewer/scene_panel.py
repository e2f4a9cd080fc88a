"""The tabs beside the uniforms: light, wind, photo and inspection."""

from __future__ import annotations

import functools
import math
from typing import Any, get_args

import numpy as np
from imgui_bundle import imgui

from skyvale.core.settings import Vector3
from skyvale.render.frame.options import Debug, Quality
from skyvale.scene.camera import SENSOR_HEIGHT_M, Lens
from skyvale.scene.environment import TONE_MAPS
from skyvale.scene.scene import Scene
from skyvale.sky.almanac import angles_of, direction_from_angles, sun_direction
from skyvale.tools.viewer import theme
from skyvale.tools.viewer.controls import PINHOLE, Controls
from skyvale.tools.viewer.navigation import FOV_RANGE
from skyvale.tools.viewer.pacing import SCALES
from skyvale.tools.viewer.state import Viewer

_TONE_MAP_NAMES = {"aces": "ACES", "agx": "AgX"}
_SMALLEST_APERTURE = 22.0  # The slider's end, which stands for a pinhole.
_REDUCED_PASSES: dict[str, dict[Debug | None, str]] = {
    "use_half_res_pass": {"half_res": "Half pass", "half_res_alpha": "Half pass, alpha"},
    "use_quarter_res_pass": {
        "quarter_res": "Quarter pass",
        "quarter_res_alpha": "Quarter pass, alpha",
    },
}


def slider_row(
    controls: Controls,
    resets: dict[str, Any],
    title: str,
    value: float,
    span: tuple[float, float],
    format: str,
    *,
    logarithmic: bool = False,
) -> float | None:
    """A row that gives the new value, if there is one. Its button sets `resets` on the controls."""
    is_set = any(getattr(controls, name) != unset for name, unset in resets.items())
    flags = imgui.SliderFlags_.always_clamp | imgui.SliderFlags_.no_round_to_format
    flags |= imgui.SliderFlags_.logarithmic if logarithmic else 0
    with theme.named(title):
        theme.label(title, changed=is_set)
        changed, value = imgui.slider_float("##value", value, *span, format, flags)
        if theme.reset_button(is_set):
            for name, unset in resets.items():
                setattr(controls, name, unset)
    return value if changed and math.isfinite(value) else None


def choice_row(controls: Controls, name: str, title: str, options: dict[Any, str]) -> None:
    with theme.named(title):
        theme.label(title)
        if (chosen := theme.choice(options, getattr(controls, name))) != getattr(controls, name):
            setattr(controls, name, chosen)


@functools.lru_cache(1)
def _nearest_hour(sun: Vector3) -> tuple[float, bool]:
    """When the almanac's sun is nearest to this one, and whether it is at the same place then."""
    cosines = _day() @ sun
    return float(cosines.argmax()) / 4, bool(cosines.max() > 0.9999)


@functools.cache
def _day() -> Any:
    return np.array([sun_direction(quarter / 4) for quarter in range(96)])


def draw_light(viewer: Viewer, scene: Scene) -> None:
    controls = viewer.controls
    slider = functools.partial(slider_row, controls)
    sun = scene.suns[0] if scene.suns else None
    direction = sun.unit_direction if sun else (0.0, 1.0, 0.0)
    hour, is_exact = _nearest_hour(direction)
    if controls.hour is not None:
        hour, is_exact = controls.hour, controls.sun is None
    clock = f"{int(hour):02}:{int(hour * 60) % 60:02}" if is_exact else "not set"
    if (hour_now := slider({"hour": None}, "Hour", hour, (0.0, 24.0), clock)) is not None:
        controls.hour, controls.sun = hour_now, None

    elevation, bearing = angles_of(controls.sun or direction)
    if (up := slider({"sun": None}, "Sun height", elevation, (-89.9, 89.9), "%.1f°")) is not None:
        controls.sun = direction_from_angles(up, bearing)
    if (turn := slider({"sun": None}, "Sun bearing", bearing, (0.0, 359.9), "%.0f°")) is not None:
        controls.sun = direction_from_angles(elevation, turn)
    own = viewer.loaded.scene.suns
    most = 4.0 * max(abs(own[0].energy) if own else 1.0, 1.0)
    energy = (sun.energy if sun else 0.0) if controls.sun_energy is None else controls.sun_energy
    if (lit := slider({"sun_energy": None}, "Sun energy", energy, (0.0, most), "%.2f")) is not None:
        controls.sun_energy = lit

    stops = slider({"stops": 0.0}, "Exposure", controls.stops, (-8.0, 8.0), "%+.1f stops")
    if stops is not None:
        controls.stops = stops
    names = {each: _TONE_MAP_NAMES.get(each, each.capitalize()) for each in TONE_MAPS}
    choice_row(controls, "tonemap", "Tone map", {None: "As in the scene", **names})
    theme.note("Right-drag in the picture to place the sun.")


def draw_wind(viewer: Viewer, scene: Scene) -> None:
    controls, wind = viewer.controls, viewer.controls.wind or scene.wind
    slider = functools.partial(slider_row, controls, {"wind": None})
    if (speed := slider("Speed", wind.speed, (0.0, 30.0), "%.1f m/s")) is not None:
        controls.wind = wind.replace(speed=speed)
    bearing = angles_of((wind.direction[0], 0.0, wind.direction[1]))[1]
    if (turn := slider("Towards", bearing, (0.0, 359.9), "%.0f°")) is not None:
        controls.wind = wind.replace(direction=direction_from_angles(0.0, turn)[::2])
    if (length := slider("Gust spacing", wind.wavelength, (5.0, 300.0), "%.0f m")) is not None:
        controls.wind = wind.replace(wavelength=length)
    if (front := slider("Gust speed", wind.front_speed, (0.0, 60.0), "%.0f m/s")) is not None:
        controls.wind = wind.replace(front_speed=front)
    theme.label("Show gusts")
    changed, shown = imgui.checkbox("##gusts", controls.debug == "wind")
    if changed:
        controls.debug = "wind" if shown else None


def draw_lens(viewer: Viewer, scene: Scene) -> None:
    controls, camera = viewer.controls, viewer.camera or scene.camera
    slider = functools.partial(slider_row, controls)
    half_height = camera.half_extents(viewer.size[0] / viewer.size[1])[1]
    angle = f"%.0f°  ({500 * SENSOR_HEIGHT_M / half_height:.0f} mm)"
    if (fov := slider({}, "Field of view", camera.fov, FOV_RANGE, angle)) is not None:
        viewer.camera = camera.replace(fov=fov)

    lens = scene.camera.lens or Lens(PINHOLE)
    f_number = min(controls.f_number or lens.f_number, _SMALLEST_APERTURE)
    format = "f/%.1f" if f_number < _SMALLEST_APERTURE else "pinhole"
    span = (0.7, _SMALLEST_APERTURE)
    if f := slider({"f_number": None}, "Aperture", f_number, span, format, logarithmic=True):
        controls.f_number = f if f < _SMALLEST_APERTURE else PINHOLE
    resets = {"focus_distance": None, "focus_point": None}
    format = "on the mark" if controls.focus_point else "%.2f m"
    distance = controls.focus_distance or lens.focus_distance
    if metres := slider(resets, "Focus", distance, (0.1, 1000.0), format, logarithmic=True):
        controls.focus_distance, controls.focus_point = metres, None


def draw_inspector(viewer: Viewer) -> None:
    controls, material = viewer.controls, viewer.material
    views: dict[Debug | None, str] = {None: "Picture", "radiance": "Radiance levels"}
    for mode, passes in _REDUCED_PASSES.items():
        if material and mode in material.shader.program.render_modes:
            views |= passes
    views |= {"nan": "Where NaN is", "wind": "Wind"}
    choice_row(controls, "debug", "Show", views)
    if controls.debug == "radiance":
        rough = slider_row(controls, {}, "Roughness", controls.roughness, (0.0, 1.0), "%.2f")
        if rough is not None:
            controls.roughness = rough
    choice_row(controls, "quality", "Quality", {q: q.capitalize() for q in get_args(Quality)})
    scales = {scale: f"{scale:.0%}" if scale else "Automatic" for scale in (None, *SCALES)}
    choice_row(controls, "render_scale", "Scale in motion", scales)
    theme.label("Pass times")
    changed, timed = imgui.checkbox("##timed", controls.times_passes)
    if changed:
        controls.times_passes = timed
    theme.note("Point at the picture to read a pixel.")
    theme.note(str(viewer.adapter))
