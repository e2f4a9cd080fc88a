"""Which lights have set. frame/horizon.wgsl fades them."""

from __future__ import annotations

from skyvale.gpu.wgsl import constants_of
from skyvale.scene.light import DirectionalLight
from skyvale.scene.scene import Scene

_RISES = constants_of("render/frame/horizon.wgsl", "HORIZON_")
FADE = _RISES["fade"]


def has_ground(scene: Scene) -> bool:
    """Without any, meshes hang in space and may be lit from below."""
    return any((scene.terrain, scene.lake, scene.grass, scene.trees))


def has_set(light: DirectionalLight) -> bool:
    """Even for the highest summit."""
    return light.unit_direction[1] < -_RISES["deepest"]


def light_rank(scene: Scene, light: DirectionalLight) -> tuple[bool, bool, bool, float]:
    """The least goes first, and gets the shadow maps, the lake's glitter and the mist."""
    is_down = has_set(light)
    is_hidden = is_down and has_ground(scene)
    return is_hidden, not light.shadows, is_down, -light.energy * max(light.color)
