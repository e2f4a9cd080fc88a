"""The built-in sky: its shaders, and the tables that they compute for each other."""

from __future__ import annotations

import functools

from skyvale.core.errors import SkyvaleError
from skyvale.core.settings import checked_argument, integer, number
from skyvale.scene.recipes import keeps_recipe
from skyvale.scene.scene import Scene
from skyvale.scene.sky import Shader, ShaderMaterial, ShaderTexture, Sky
from skyvale.sky.shaders import built_in_shader

DEFAULT_CLOUD_COVER = 0.25

_CLOUD_TILE_M = 27_000
# Steps that spread consecutive seeds evenly over a square (Roberts 2018).
_SEED_STEPS = (0.7548776662466927, 0.5698402909980532)


@keeps_recipe
def physical_sky(
    cloud_cover: float = DEFAULT_CLOUD_COVER,
    *,
    cloud_base: float = 2000.0,
    aerosol_depth: float = 0.05,
    seed: int = 0,
) -> Sky:
    """Air and cumulus clouds, lit by the scene's first light as the sun and its second as the moon.

    Args:
        cloud_cover: From 0, clear, to 1, overcast.
        cloud_base: The world height of the clouds' base, in metres.
        aerosol_depth: The optical depth of dust and haze: 0.02 is crisp, and 0.3 milky.
        seed: Which clouds are overhead.
    """
    air = {"aerosol_depth": checked_argument("aerosol_depth", number(0.0, 1.0), aerosol_depth)}
    turn = checked_argument("seed", integer(0, 2**64 - 1), seed) % 2**20
    depths = _table("air_depths", (256, 64), **air)
    air["air_depths"] = depths
    estimate = _table("air_scattering", (48, 24), **air)
    scattering = _table("air_scattering", (48, 24), **air, air_scattering=estimate, refines=True)
    parameters = {
        "cloud_cover": _checked_cover(cloud_cover),
        "cloud_base": checked_argument("cloud_base", number(0.0, 12_000.0), cloud_base),
        "cloud_offset": [_CLOUD_TILE_M * (turn * step % 1.0) for step in _SEED_STEPS],
        "air_depths": depths,
        "air_view": _table("air_view", (64, 128), **air, air_scattering=scattering),
        "cloud_map": _table("cloud_map", (384, 384)),
        "cloud_billows": _table("cloud_billows", (64, 64 * 65)),
    }
    return Sky(ShaderMaterial(_shader("sky"), parameters), process_mode="realtime")


def has_physical_sky(scene: Scene) -> bool:
    material = scene.environment.sky.material if scene.environment.sky else None
    return material is not None and material.shader.code == _shader("sky").code


def without_own_discs(scene: Scene) -> Scene:
    """A copy whose built-in sky draws no sun or moon, unless one is there only to be seen.

    Any other sky can only be blurred where they are, which would smear this one's clouds.
    """
    sky, modes = scene.environment.sky, {sun.sky_mode for sun in scene.suns if sun.energy}
    if not (sky and sky.material and has_physical_sky(scene)) or "sky_only" in modes:
        return scene
    material = sky.material.replace()
    material.set_shader_parameter("draws_discs", False)
    return scene.replace(environment=scene.environment.replace(sky=sky.replace(material=material)))


def draws_discs(material: ShaderMaterial) -> bool:
    """False for the sky that `without_own_discs` gives."""
    is_off = material.parameters.get("draws_discs") is False
    return not (is_off and material.shader.code == _shader("sky").code)


def set_cloud_cover(scene: Scene, cloud_cover: float) -> None:
    """Change the cover of a scene's built-in sky."""
    material = scene.environment.sky.material if scene.environment.sky else None
    if material is None or not has_physical_sky(scene):
        raise SkyvaleError("only the built-in sky has a cloud cover, and this scene has another")
    material.set_shader_parameter("cloud_cover", _checked_cover(cloud_cover))


def _checked_cover(cloud_cover: float) -> object:
    return checked_argument("the cloud cover", number(0.0, 1.0), cloud_cover)


def _table(name: str, size: tuple[int, int], **parameters: object) -> ShaderTexture:
    return ShaderTexture(ShaderMaterial(_shader(name), parameters), size)


@functools.cache
def _shader(name: str) -> Shader:
    return built_in_shader(f"physical/{name}")
