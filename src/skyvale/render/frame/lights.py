"""Which lights light the world, and which have set. horizon.wgsl fades those."""

from __future__ import annotations

from skyvale.gpu import Uniform, uniform_of
from skyvale.gpu.wgsl import constants_of, count_of
from skyvale.scene.light import DirectionalLight
from skyvale.scene.scene import Scene

MOST_LIGHTS = count_of("render/frame/lights.wgsl", "MOST_LIGHTS")
_LIGHT = "render/frame/lights.wgsl:Light"
_NO_LIGHT = uniform_of(_LIGHT, direction=(0.0, 1.0, 0.0), radius=0.0, color=(0.0, 0.0, 0.0))
_RISES = constants_of("render/frame/horizon.wgsl", "HORIZON_")
FADE = _RISES["fade"]


def has_ground(scene: Scene) -> bool:
    """Without any, meshes hang in space and may be lit from below."""
    return any((scene.terrain, scene.lake, scene.sea, scene.grass, scene.trees))


def has_global_illumination(scene: Scene) -> bool:
    chosen = scene.environment.global_illumination
    is_seated = has_ground(scene) or scene.environment.shadow_catcher is not None
    return is_seated if chosen == "auto" else bool(chosen)


def has_set(light: DirectionalLight) -> bool:
    """Even for the highest summit."""
    return light.unit_direction[1] < -_RISES["deepest"]


def lights_of(scene: Scene) -> tuple[list[DirectionalLight], int]:
    """The strongest that light the world, and how many are left out.

    The first gets the shadow maps, the water's glitter and the mist.
    """

    def is_hidden(light: DirectionalLight) -> bool:
        return has_set(light) and has_ground(scene)

    def rank(light: DirectionalLight) -> tuple[bool, bool, bool, float]:
        return is_hidden(light), not light.shadows, has_set(light), -_strength(light)

    lit = [each for each in scene.world_lights() if each.sky_mode != "sky_only" and each.energy]
    if left_out := max(len(lit) - MOST_LIGHTS, 0):
        lit.sort(key=lambda light: (is_hidden(light), -abs(_strength(light))))
    return sorted(lit[:MOST_LIGHTS], key=rank), left_out


def lights_uniform(lights: list[DirectionalLight], exposure: float) -> Uniform:
    each = [
        uniform_of(
            _LIGHT,
            direction=light.unit_direction,
            radius=light.angular_diameter * 0.00872665,  # Half of it, in radians.
            color=[channel * light.energy * exposure for channel in light.color],
        ).data
        for light in lights
    ]
    return Uniform(b"".join(each) + _NO_LIGHT.data * (MOST_LIGHTS - len(each)))


def _strength(light: DirectionalLight) -> float:
    return light.energy * max(light.color)
