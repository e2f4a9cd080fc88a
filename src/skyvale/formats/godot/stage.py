"""Writing a sky as a Godot scene, with its environment, its suns and its camera."""

from __future__ import annotations

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from skyvale.core.errors import SkyvaleError, printable
from skyvale.core.files import FileName, checked_path, replacing, suffix_of
from skyvale.core.settings import Array, Vector3
from skyvale.core.srgb import linear_to_srgb
from skyvale.formats.godot.drafts import packed, section
from skyvale.formats.godot.environments import PRACTICAL_ISO_SCALE, physical_units
from skyvale.formats.godot.literals import spelled
from skyvale.formats.godot.resources import Library
from skyvale.formats.godot.saving import NewFile, fault_in, project_folder
from skyvale.formats.godot.syntax import Call
from skyvale.formats.godot.world import SUN_KELVIN, SUN_LUX, black_body_tint
from skyvale.formats.project import Project
from skyvale.scene.camera import Camera, axes_of
from skyvale.scene.environment import GLOW_BLENDS, TONE_MAPS, Environment
from skyvale.scene.light import DirectionalLight
from skyvale.scene.scene import Scene
from skyvale.scene.sky import PROCESS_MODES, RADIANCE_SIZES

STAGE_SUFFIX = ".tscn"

_ORIGIN = (0.0, 0.0, 0.0)


def save_stage(scene: Scene, path: FileName) -> None:
    """Write a new .tscn that shows the scene's sky as its camera sees it. It has no land."""
    target, sky = Path(os.path.realpath(checked_path("path", path))), scene.environment.sky
    try:
        if suffix_of(target) != STAGE_SUFFIX:
            raise SkyvaleError(f"a Godot scene's name ends in {STAGE_SUFFIX}")
        if os.path.lexists(target):
            raise SkyvaleError("it exists; choose another name")
        if sky is None or sky.material is None:
            raise SkyvaleError("the scene has no sky material")
        file, root = NewFile(target), project_folder(sky.material.shader, target)
        material = file.embed("ShaderMaterial", file.properties_of(sky.material))
        in_nits = physical_units(Library(Project(target, root)))
        text = _text(file, scene, material, in_nits)
    except SkyvaleError as error:
        raise SkyvaleError(printable(f"cannot save {path}: {error}")) from None
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
        if fault := fault_in(sky.material, draft, root, material.split('"')[1]):
            raise SkyvaleError(printable(f"cannot save {path}: {fault}"))


def _text(file: NewFile, scene: Scene, material: str, in_nits: bool) -> str:
    environment, sky = scene.environment, scene.environment.sky
    assert sky is not None
    filtering = {
        "process_mode": str(PROCESS_MODES.index(sky.process_mode)),
        "radiance_size": str(RADIANCE_SIZES.index(sky.radiance_size)),
    }
    shown = {"sky": file.embed("Sky", {"sky_material": material, **filtering})}
    shown |= _written(_background(environment, in_nits) | _finish(environment))
    if table := environment.adjustments and environment.adjustments.color_correction:
        shown["adjustment_color_correction"] = file.texture(table)
    world = {"environment": file.embed("Environment", shown)}
    exposure = environment.camera_exposure * (PRACTICAL_ISO_SCALE / 100 if in_nits else 1.0)
    if exposure != 1.0:
        attributes = _written({"exposure_multiplier": exposure})
        world["camera_attributes"] = file.embed("CameraAttributesPractical", attributes)
    nodes = [
        section('node name="Sky" type="Node3D"', {}),
        _node("WorldEnvironment", "WorldEnvironment", world),
        *(
            _node(f"Sun{index or ''}", "DirectionalLight3D", _written(_sun(light, in_nits)))
            for index, light in enumerate(scene.world_lights())
        ),
        _node("Camera", "Camera3D", _written(_camera(scene.camera))),
    ]
    return file.text("gd_scene", *nodes)


def _node(name: str, kind: str, properties: dict[str, str]) -> str:
    return section(f'node name="{name}" type="{kind}" parent="."', properties)


def _written(properties: dict[str, Any]) -> dict[str, str]:
    return {name: spelled(value) for name, value in properties.items()}


def _color(linear: Vector3 | Array) -> Call:
    return packed("Color", [*linear_to_srgb(linear).tolist(), 1.0])


def _numbers_named_alike(part: Any, prefix: str) -> dict[str, Any]:
    names = (each.name for each in fields(part) if isinstance(each.default, float))
    return {prefix + name: getattr(part, name) for name in names}


def _background(environment: Environment, in_nits: bool) -> dict[str, Any]:
    intensity = environment.background_intensity
    properties: dict[str, Any] = {
        "background_mode": 2 if environment.background == "sky" else 1,
        "background_color": _color(environment.background_color),
        "background_energy_multiplier": environment.background_energy
        * (1 if in_nits else intensity),
        **({"background_intensity": intensity} if in_nits else {}),
        "sky_custom_fov": environment.sky_custom_fov,
        "sky_rotation": packed("Vector3", environment.sky_rotation),
        "ambient_light_source": ("background", "disabled", "color", "sky").index(
            environment.ambient_source
        ),
        "ambient_light_color": _color(environment.ambient_color),
        "ambient_light_energy": environment.ambient_energy,
        "ambient_light_sky_contribution": environment.ambient_sky_contribution,
        "reflected_light_source": ("background", "disabled", "sky").index(
            environment.reflection_source
        ),
    }
    if fog := environment.fog:  # In Godot, setting the mode resets the density.
        properties |= {"fog_enabled": True, "fog_mode": int(fog.mode == "depth")}
        properties |= _numbers_named_alike(fog, "fog_") | {"fog_light_color": _color(fog.color)}
        properties["fog_light_energy"] = properties.pop("fog_energy")
    return properties


def _finish(environment: Environment) -> dict[str, Any]:
    properties: dict[str, Any] = {"tonemap_mode": TONE_MAPS.index(environment.tonemap)}
    for name in ("exposure", "white", "agx_white", "agx_contrast"):
        properties[f"tonemap_{name}"] = getattr(environment, name)
    if grading := environment.adjustments:
        properties |= {"adjustment_enabled": True, **_numbers_named_alike(grading, "adjustment_")}
    if glow := environment.glow:
        properties |= {"glow_enabled": True, "glow_blend_mode": GLOW_BLENDS.index(glow.blend_mode)}
        properties |= _numbers_named_alike(glow, "glow_")
        properties |= {f"glow_levels/{n}": level for n, level in enumerate(glow.levels, 1)}
    return properties


def _transform(axes: Any, position: Vector3) -> Call:
    """`axes` are right, up and back."""
    return packed("Transform3D", [*np.transpose(axes).ravel().tolist(), *position])


def _sun(light: DirectionalLight, in_nits: bool) -> dict[str, Any]:
    tint, lux = (black_body_tint(SUN_KELVIN), SUN_LUX) if in_nits else (1.0, 1.0)
    return {
        "transform": _transform(axes_of(light.unit_direction, _ORIGIN, (0.0, 1.0, 0.0)), _ORIGIN),
        "light_color": _color(np.divide(light.color, tint)),
        "light_energy": abs(light.energy) / lux,
        "light_negative": light.energy < 0,
        "light_angular_distance": light.angular_diameter,
        "shadow_enabled": light.shadows,
        "sky_mode": ("light_and_sky", "light_only", "sky_only").index(light.sky_mode),
    }


def _camera(camera: Camera) -> dict[str, Any]:
    return {
        "transform": _transform(camera.axes(), camera.position),
        "keep_aspect": int(camera.fov_axis == "vertical"),
        "current": True,
        "fov": camera.fov,
        "near": camera.near,
    }
