"""Environment and camera attribute resources."""

from __future__ import annotations

import math
from dataclasses import fields, replace
from typing import Any

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import Vector3
from skyvale.formats.godot.materials import build_sky
from skyvale.formats.godot.resources import Library, Resource
from skyvale.formats.godot.textures import build_texture
from skyvale.scene.environment import GLOW_BLENDS, TONE_MAPS, Adjustments, Environment, Fog, Glow
from skyvale.scene.textures import Texture

CAMERA_ATTRIBUTES = ("CameraAttributesPractical", "CameraAttributesPhysical")
DAYLIGHT_EXPOSURE = 1 / 30720  # Of Godot's default physical camera: f/16, 1/100 s, ISO 100.

_BACKGROUNDS = ("clear", "color", "sky", "canvas", "keep", "camera feed")
_OLD_NAMES = {"background_sky": "sky", "background_sky_custom_fov": "sky_custom_fov"}
PRACTICAL_ISO_SCALE = 3072007.0
_SKY_NITS = 30000.0


def physical_units(library: Library) -> bool:
    return library.settings.flag("rendering/lights_and_shadows/use_physical_light_units")


def project_environment(library: Library) -> Environment:
    """What the project's settings alone give: its clear colour and rollover."""
    settings = library.settings
    clear = settings.color("rendering/environment/defaults/default_clear_color", 0.3, 0.3, 0.3)
    rollover = "rendering/limits/time/time_rollover_secs"
    with settings.blamed(rollover):
        return Environment(
            background="color",
            background_color=clear.linear,
            background_intensity=_SKY_NITS if physical_units(library) else 1.0,
            time_rollover=settings.number(rollover, 3600.0),
        )


def build_environment(resource: Resource) -> Environment:
    """The environment of an Environment, or a default one around a Sky, a material or a shader."""
    environment = project_environment(resource.library)
    with resource.blamed():
        if resource.type != "Environment":
            return environment.replace(background="sky", sky=build_sky(resource))
        entries = {_OLD_NAMES.get(name, name): entry for name, entry in resource.entries.items()}
        resource = replace(resource, entries=entries)
        _set_background(environment, resource)
        _set_lighting(environment, resource)
        _set_finish(environment, resource)
    if resource.flag("volumetric_fog_enabled"):
        resource.library.leave_out("volumetric fog")
    return environment


def _set_background(environment: Environment, resource: Resource) -> None:
    mode = resource.choice("background_mode", _BACKGROUNDS)
    if mode == "color":
        environment.background_color = resource.color("background_color", 0, 0, 0).linear
    elif mode == "sky":
        environment.background, environment.background_color = "sky", (0.0, 0.0, 0.0)
    elif mode != "clear":
        resource.library.leave_out(f"the background mode '{mode}'")
    sky = resource.link("sky", "Sky")
    environment.sky = build_sky(sky) if sky else None
    environment.background_energy = resource.number("background_energy_multiplier", 1.0)
    if physical_units(resource.library):
        environment.background_intensity = resource.number("background_intensity", _SKY_NITS)
    environment.sky_custom_fov = resource.number("sky_custom_fov", 0.0)
    if "background_sky_orientation" in resource.entries:
        basis = resource.numbers("background_sky_orientation", (1, 0, 0, 0, 1, 0, 0, 0, 1))
        environment.sky_rotation = _euler_angles(basis)
    x, y, z = resource.numbers("sky_rotation", environment.sky_rotation)
    environment.sky_rotation = x, y, z


def _euler_angles(basis: list[float]) -> Vector3:
    """The inverse of `euler_basis`, for a basis given row by row."""
    pitch = math.asin(min(max(-basis[5], -1.0), 1.0))
    if abs(basis[5]) > 1.0 - 1e-6:
        return pitch, math.atan2(-basis[6], basis[0]), 0.0
    return pitch, math.atan2(basis[2], basis[8]), math.atan2(basis[3], basis[4])


def _set_lighting(environment: Environment, resource: Resource) -> None:
    environment.ambient_source = resource.choice(
        "ambient_light_source", ("background", "disabled", "color", "sky")
    )
    environment.ambient_color = resource.color("ambient_light_color", 0, 0, 0).linear
    environment.ambient_energy = resource.number("ambient_light_energy", 1.0)
    share = resource.number("ambient_light_sky_contribution", 1.0)
    environment.ambient_sky_contribution = min(max(share, 0.0), 1.0)
    environment.reflection_source = resource.choice(
        "reflected_light_source", ("background", "disabled", "sky")
    )
    if not resource.flag("fog_enabled"):
        return
    environment.fog = fog = Fog(**_numbers_named_alike(Fog, resource, "fog_"))
    fog.mode = resource.choice("fog_mode", ("exponential", "depth"))
    fog.energy = resource.number("fog_light_energy", 1.0)
    if "fog_light_color" in resource.entries:
        fog.color = resource.color("fog_light_color", 0, 0, 0).linear
    # In Godot, setting the mode resets the density.
    if resource.last_of("fog_mode", "fog_density") == "fog_mode":
        fog.density = 1.0


def _numbers_named_alike(kind: Any, resource: Resource, prefix: str) -> dict[str, Any]:
    """Each float setting of `kind`, from the property of the same name after `prefix`."""
    floats = {f.name: f.default for f in fields(kind) if isinstance(f.default, float)}
    return {name: resource.number(prefix + name, default) for name, default in floats.items()}


def _set_finish(environment: Environment, resource: Resource) -> None:
    environment.tonemap = resource.choice("tonemap_mode", TONE_MAPS)
    for name in ("exposure", "white", "agx_white", "agx_contrast"):
        setattr(environment, name, resource.number(f"tonemap_{name}", getattr(environment, name)))
    if resource.flag("adjustment_enabled"):
        environment.adjustments = Adjustments(
            **_numbers_named_alike(Adjustments, resource, "adjustment_"),
            color_correction=_color_correction(resource),
        )
    if resource.flag("glow_enabled"):
        environment.glow = glow = Glow(**_numbers_named_alike(Glow, resource, "glow_"))
        glow.blend_mode = resource.choice("glow_blend_mode", GLOW_BLENDS, 1)
        levels = [resource.number(f"glow_levels/{n}", w) for n, w in enumerate(glow.levels, 1)]
        total = sum(levels) if resource.flag("glow_normalized") else 1.0
        glow.levels = tuple(level / (total or 1.0) for level in levels)
        if resource.value("glow_map") is not None:
            resource.library.leave_out("the glow map")


def _color_correction(resource: Resource) -> Texture | None:
    """The sky itself does not depend on this table, so it is drawn even if that is unreadable."""
    try:
        table = resource.link("adjustment_color_correction")
        return build_texture(table) if table else None
    except SkyvaleError as error:
        resource.library.leave_out(f"colour correction ({error})")
        return None


def camera_exposure(attributes: Resource) -> float:
    """The factor that camera attributes put on all light."""
    if attributes.flag("auto_exposure_enabled"):
        attributes.library.leave_out("Godot's auto exposure")
    if attributes.flag("dof_blur_far_enabled") or attributes.flag("dof_blur_near_enabled"):
        attributes.library.leave_out("Godot's depth of field")
    exposure = attributes.number("exposure_multiplier", 1.0)
    if not physical_units(attributes.library):
        return exposure
    iso = attributes.number("exposure_sensitivity", 100.0)
    if attributes.type == "CameraAttributesPractical":
        return exposure * iso / PRACTICAL_ISO_SCALE
    stop = attributes.number("exposure_aperture", 16.0) ** 2
    stop *= attributes.number("exposure_shutter_speed", 100.0)
    if stop <= 0.0:
        attributes.fail("the aperture and the shutter speed must be above 0")
    return exposure * iso / (120.0 * stop)
