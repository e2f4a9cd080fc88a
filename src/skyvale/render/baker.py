"""The baker that users hold."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

import numpy as np

from skyvale.core.errors import SkyvaleError, brief
from skyvale.core.settings import Array, checked_argument, instance_of, integer, number, one_of
from skyvale.gpu import open_gpu
from skyvale.render.frame.options import Quality
from skyvale.render.scene_bake import SceneBaker
from skyvale.render.sky.bake import Bake, Prefiltered, SkyBaker, SkyPass, joined
from skyvale.scene.environment import Environment
from skyvale.scene.light import DirectionalLight
from skyvale.scene.scene import Scene
from skyvale.scene.sky import RADIANCE_SIZES, ShaderMaterial, Sky
from skyvale.sky.shaders import built_in_shader
from skyvale.world.animation import scene_at

LARGEST_PANORAMA = 16384, 8192
LARGEST_FACE = 4096

_LEAST_ROWS = 128  # Of the panorama that a scene's cube is made from.
_FACE_SAMPLES = 3  # Along a texel's side. They meet every pixel of that panorama, and so its sun.


class Baker:
    """Turns skies and scenes into environment maps: float32 RGB in linear light, top row first.

    Bakes have the background's energy, and no dither, tone mapping or limit on brightness. Half
    and quarter passes run at the full size. A baker keeps a sky's textures between its bakes.

    Args:
        backend: "vulkan" or "gl". With `adapter`, it chooses the GPU as for a `Renderer`.
        sky_pass: "cubemap" is the sky that lights the world. "background" is the one on the
            screen, with its fog, for shaders that leave stars or clouds out of the cubemap pass.
            "scene" is all that lights the camera's place: the land, the sky, the weather, and the
            suns at their true energy.
        supersample: Samples along each side of a pixel, 1 to 16. Stars need a few.
        space: "sky" lays a sky out as SKY_COORDS, whatever `sky_rotation` is. "world" turns it as
            the scene shows it, which the "scene" pass always does.
        turn: Degrees by which all is turned about the vertical, anticlockwise as seen from above.
        with_suns: False leaves the suns out, for a program that gets them from `suns` as lamps.
        quality: Of the "scene" pass, as for a `Renderer`.
    """

    def __init__(
        self,
        backend: str | None = None,
        adapter: int | str | None = None,
        *,
        sky_pass: SkyPass = "cubemap",
        supersample: int = 1,
        space: Literal["sky", "world"] = "sky",
        turn: float = 0.0,
        with_suns: bool = True,
        quality: Quality = "medium",
    ) -> None:
        self.settings = Bake(sky_pass, supersample, space, turn, with_suns, quality)
        self._gpu = open_gpu(backend, adapter)
        self._skies = SkyBaker(self._gpu, self.settings)
        self._scenes = SceneBaker(self._gpu, self.settings)

    def panorama(self, scene: Scene, size: tuple[int, int], time: float = 0.0) -> Array:
        """Height × width × 3 of an equirectangular picture: −Z at its edges, +X a quarter in."""
        strips = self.panorama_strips(scene, size, time)
        return joined(strips, np.empty((size[1], size[0], 3), np.float32))

    def panorama_strips(
        self, scene: Scene, size: tuple[int, int], time: float = 0.0
    ) -> Iterator[Array]:
        """The same as strips of rows, each drawn when it is asked for, so memory stays small."""
        try:
            limits = zip(size, LARGEST_PANORAMA, strict=True)
            width, height = (integer(1, most)(side) for side, most in limits)
        except (TypeError, ValueError):
            raise SkyvaleError(
                f"a panorama's size must be from 1 × 1 to 16384 × 8192, not {brief(size)}"
            ) from None
        baker = self._scenes if self.settings.sky_pass == "scene" else self._skies
        return baker.panorama_strips(_at(scene, time), (width, height), time)

    def cube(self, scene: Scene, side: int, time: float = 0.0) -> Array:
        """6 × side × side × 3: the faces +X, −X, +Y, −Y, +Z, −Z, as a samplerCube reads them."""
        side = checked_argument("a cube's side", integer(1, LARGEST_FACE), side)
        baker, shown = self._as_sky(scene, side, time)
        return baker.cube(shown, side, time)

    def prefiltered(self, scene: Scene, side: int = 256, time: float = 0.0) -> Prefiltered:
        """Cubes for rising roughness, from `side` down to 16, and spherical harmonics."""
        side = checked_argument("a prefiltered cube's side", one_of(*RADIANCE_SIZES), side)
        if self.settings.sky_pass == "background":
            raise SkyvaleError("only the cubemap pass lights the world, and can be prefiltered")
        baker, shown = self._as_sky(scene, side, time)
        return baker.prefiltered(shown, side, time)

    def suns(self, scene: Scene, time: float = 0.0) -> list[DirectionalLight]:
        """The suns and moons as lamps, turned as the bake is, with what reaches the camera's place.

        The air and the clouds dim them. In the "scene" pass, so do the land and the trees.
        """
        return self._scenes.suns(_at(scene, time), time)

    def _as_sky(self, scene: Scene, side: int, time: float) -> tuple[SkyBaker, Scene]:
        """A scene's cubes are made from its panorama, as a photograph's are."""
        if self.settings.sky_pass != "scene":
            return self._skies, _at(scene, time)
        rows = max(2 * side, _LEAST_ROWS)
        pixels = self.panorama(scene, (2 * rows, rows), time)
        pixels.flags.writeable = False  # So the texture needs no copy.
        sky = Sky(ShaderMaterial(built_in_shader("photograph"), {"panorama": pixels}))
        samples = min(_FACE_SAMPLES * rows // (2 * side), 16)
        shown = Scene(environment=Environment(sky=sky))
        return SkyBaker(self._gpu, Bake(supersample=samples)), shown


def _at(scene: Scene, time: float) -> Scene:
    time = checked_argument("the time", number(), time)
    return scene_at(checked_argument("scene", instance_of(Scene), scene), time)
