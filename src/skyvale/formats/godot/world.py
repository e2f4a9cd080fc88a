"""The environment, camera and suns that Godot would draw a file with."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

import numpy as np

from skyvale.core.settings import Array, Vector3
from skyvale.formats.godot.environments import (
    CAMERA_ATTRIBUTES,
    build_environment,
    camera_exposure,
    physical_units,
    project_environment,
)
from skyvale.formats.godot.materials import MATERIALS, SHADERS
from skyvale.formats.godot.placing import Placed, placed_nodes
from skyvale.formats.godot.resources import Resource
from skyvale.scene.camera import Camera
from skyvale.scene.color import Color
from skyvale.scene.environment import Environment
from skyvale.scene.light import DirectionalLight

SKY_RESOURCES = ("Environment", "Sky", *MATERIALS, *SHADERS)
MAX_SUNS = 8  # Godot ignores any more.

_ALL_LAYERS = 0xFFFFF
SUN_LUX = 100000.0
SUN_KELVIN = 6500.0
_UNDRAWN_NODES = {
    "meshes": re.compile(r".*MeshInstance3D|CSG.*|GridMap|SoftBody3D|.*Sprite3D|Label3D"),
    "particles": re.compile(r".PUParticles3D"),
    "2D nodes": re.compile(r".*2D|.*Rect|Label|RichTextLabel|.*Button|Panel.*|.*Bar|.Slider"),
}
# CIE XYZ to linear sRGB (IEC 61966-2-1).
_XYZ_TO_RGB = np.array(
    [
        [3.2404542, -1.5371385, -0.4985314],
        [-0.9692660, 1.8760108, 0.0415560],
        [0.0556434, -0.2040259, 1.0572252],
    ]
)


def _default_camera() -> Camera:
    """At eye height, turned 20° to the left and 18° up."""
    return Camera(position=(0.0, 2.0, 0.0), target=(-0.3252805, 2.309017, -0.8937008))


@dataclass
class World:
    """With `default_sun`, the light is not the file's own. `in_nits` is physical light units."""

    environment: Environment
    lights: list[DirectionalLight]
    camera: Camera = field(default_factory=_default_camera)
    default_sun: bool = False
    in_nits: bool = False


@dataclass
class _Members:
    """The nodes of one world that a sky depends on, by class."""

    by_type: dict[str, list[Placed]] = field(default_factory=dict)

    def __getitem__(self, kind: str) -> list[Placed]:
        return self.by_type.setdefault(kind, [])

    def first_link(self, name: str, *types: str) -> Resource | None:
        links = (placed.node.link(name, *types) for placed in self["WorldEnvironment"])
        return next(filter(None, links), None)


def build_world(resource: Resource) -> World:
    in_nits = physical_units(resource.library)
    if resource.type in SKY_RESOURCES:
        sun = _default_sun(in_nits)
        return World(build_environment(resource), [sun], default_sun=True, in_nits=in_nits)
    if resource.type != "PackedScene":
        resource.fail(
            f"this {resource.type} is not a scene, Environment, Sky, sky material or shader"
        )
    library = resource.library
    viewport, members = _shown_world(resource)
    camera = _active_camera(members["Camera3D"])

    source = camera.node.link("environment", "Environment") if camera else None
    source = source or members.first_link("environment", "Environment")
    if not source and viewport and (own := viewport.node.link("world_3d")):
        source = own.link("environment", "Environment")
    default = "rendering/environment/defaults/default_environment"
    if not source and library.settings.text(default):
        source = library.settings.open(library.settings.text(default), default)
    environment = build_environment(source) if source else project_environment(library)

    attributes = camera.node.link("attributes", *CAMERA_ATTRIBUTES) if camera else None
    if exposing := attributes or members.first_link("camera_attributes", *CAMERA_ATTRIBUTES):
        with exposing.blamed():
            environment.camera_exposure = camera_exposure(exposing)
    mask = camera.node.integer("cull_mask", _ALL_LAYERS) if camera else _ALL_LAYERS
    suns = [
        placed
        for placed in members["DirectionalLight3D"]
        if placed.visible
        and not placed.node.flag("editor_only")
        and placed.node.integer("layers", 1) & mask
    ]
    lights = [_sun(placed) for placed in suns[:MAX_SUNS]]
    view = _camera(camera, attributes) if camera else _default_camera()
    return World(environment, lights, view, in_nits=in_nits)


def _shown_world(scene: Resource) -> tuple[Placed | None, _Members]:
    """The main world; but if only a viewport's own world has an environment, that one."""
    worlds: dict[Placed | None, _Members] = {None: _Members()}
    shown_types = set()
    for placed in placed_nodes(scene):
        node = placed.node
        if node.type in ("WorldEnvironment", "Camera3D", "DirectionalLight3D"):
            worlds.setdefault(placed.world, _Members())[node.type].append(placed)
            if node.value("compositor") is not None:
                scene.library.leave_out("compositor effects")
        if placed.visible:
            shown_types.add(node.type)
        if node.value("script") is not None:
            scene.library.leave_out("what scripts do")
        if node.text("autoplay") and node.type == "AnimationPlayer":
            scene.library.leave_out("animations")
    for what, pattern in _UNDRAWN_NODES.items():
        if any(map(pattern.fullmatch, shown_types)):
            scene.library.leave_out(what)

    def has_environment(members: _Members) -> bool:
        nodes = (placed.node for placed in members["WorldEnvironment"] + members["Camera3D"])
        return any(node.value("environment") for node in nodes)

    return next((item for item in worlds.items() if has_environment(item[1])), (None, worlds[None]))


def _active_camera(cameras: list[Placed]) -> Placed | None:
    """The last that is marked current, else the first. The world's own viewport goes first."""
    cameras = [placed for placed in cameras if placed.viewport is placed.world] or cameras
    current = [placed for placed in cameras if placed.node.flag("current")]
    return current[-1] if current else next(iter(cameras), None)


def _vector(values: Array) -> Vector3:
    x, y, z = values.tolist()
    return x, y, z


def _camera(placed: Placed, attributes: Resource | None) -> Camera:
    properties, transform = placed.node, placed.transform()
    if not np.isfinite(transform).all() or not abs(np.linalg.slogdet(transform[:3, :3])[0]):
        properties.fail("the camera's transform is flat or not finite", "transform")
    axes, triangle = np.linalg.qr(transform[:3, :3])  # Gram–Schmidt, but for the signs.
    right, up, back = (axes * np.sign(np.diag(triangle))).T
    position = transform[:3, 3] + properties.number("h_offset", 0.0) * right
    position += properties.number("v_offset", 0.0) * up
    near = max(properties.number("near", 0.05), 1e-3)
    size = properties.number("size", 1.0)
    with properties.blamed():
        camera = Camera(_vector(position), _vector(position - back), up=_vector(up), near=near)
        camera.fov_axis = properties.choice("keep_aspect", ("horizontal", "vertical"), 1)
        fov = properties.number("fov", 75.0)
        match properties.choice("projection", ("perspective", "orthogonal", "frustum")):
            case "orthogonal":  # Its sky is in perspective all the same.
                fov = math.degrees(2 * math.atan(size / 2))
            case "frustum":
                fov = math.degrees(2 * math.atan(size / (2 * near)))
                across, down = properties.numbers("frustum_offset", (0.0, 0.0))
                camera.shift = across / near, down / near
        if attributes and attributes.type == "CameraAttributesPhysical":
            focal_length = attributes.number("frustum_focal_length", 35.0)
            fov, camera.fov_axis = math.degrees(2 * math.atan2(12.0, focal_length)), "vertical"
        camera.fov = min(fov, 179.0)
    return camera


def _sun(placed: Placed) -> DirectionalLight:
    node = placed.node
    sign = -1 if node.flag("light_negative") else 1
    with node.blamed():
        sun = DirectionalLight(
            direction=_vector(placed.transform()[:3, 2]),
            energy=sign * node.number("light_energy", 1.0),
            color=node.color("light_color", 1.0, 1.0, 1.0).linear,
            angular_diameter=min(abs(node.number("light_angular_distance", 0.0)), 180.0),
            sky_mode=node.choice("sky_mode", ("light_and_sky", "light_only", "sky_only")),
            shadows=node.flag("shadow_enabled"),
        )
        if not physical_units(node.library):
            return sun
        lux = node.number("light_intensity_lux", SUN_LUX)
        return _in_lux(sun, lux, node.number("light_temperature", SUN_KELVIN))


def _default_sun(in_nits: bool) -> DirectionalLight:
    """28° high, and in the default camera's view."""
    sun = DirectionalLight(
        direction=(0.03081443, 0.4694716, -0.8824097),
        color=Color(1.0, 0.96, 0.9).linear,
        angular_diameter=0.5,
        dims_with_sky=True,
    )
    return _in_lux(sun, SUN_LUX, SUN_KELVIN) if in_nits else sun


def _in_lux(sun: DirectionalLight, lux: float, kelvin: float) -> DirectionalLight:
    return sun.replace(energy=sun.energy * lux, color=black_body_tint(kelvin) * sun.color)


def black_body_tint(kelvin: float) -> Array:
    """Linear sRGB with its largest channel 1, by Krystek's fit (1985) to the Planckian locus."""
    t = max(kelvin, 1.0)
    u = (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t * t) / (
        1 + 8.42420235e-4 * t + 7.08145163e-7 * t * t
    )
    v = (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t * t) / (
        1 - 2.89741816e-5 * t + 1.61456053e-7 * t * t
    )
    x, y = np.array([3 * u, 2 * v]) / (2 * u - 8 * v + 4)
    rgb = _XYZ_TO_RGB @ [x / y, 1.0, (1 - x - y) / y]
    return np.asarray(np.clip(rgb / rgb.max(), 0.0, 1.0))
