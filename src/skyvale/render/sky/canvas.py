"""Running a sky shader's passes over an image. passes.wgsl is the other half."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import numpy as np

from skyvale.core.rotations import euler_basis
from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Commands, Indirect, Scope, Texture, Uniform, uniform_of
from skyvale.gpu.pacing import Area
from skyvale.gpu.scratch import Scratch
from skyvale.render.frame import Check
from skyvale.render.sky.inputs import SLOTS, Inputs, Vector4, names_lights
from skyvale.render.sky.nans import Place
from skyvale.render.sky.paint import Paint, Pass, Shading
from skyvale.scene.environment import Environment, Fog
from skyvale.sky.panorama import LEAST_SUN_CONE

Columns = Sequence[Vector4]

_MOST_HIDDEN_RADIUS = math.radians(15.0)
_NO_SUN = (0.0, 1.0, 0.0, 2.0)
_NO_FOG = Fog()


@functools.lru_cache(16)
def world_to_sky(rotation: Vector3 = (0.0, 0.0, 0.0)) -> Columns:
    """A `mat3x4f` that undoes `sky_rotation`."""
    return as_columns(euler_basis(rotation).T)


def as_columns(matrix: Array) -> Columns:
    return [(x, y, z, 0.0) for x, y, z in matrix.T.tolist()]


def suns_to_hide(paint: Paint, inputs: Inputs, rotation: Vector3) -> tuple[Vector4, ...]:
    """Where the sky may show a light that also lights the world, with the cosine of a radius.

    A shader draws its discs at LIGHTn_DIRECTION; a photograph's sun turns with the sky.
    """
    drawn = names_lights(paint.program.builtins)
    if not drawn and not paint.sun_width:
        return ()
    suns = []
    for slot in inputs.slots:
        if slot.lights_world:
            x, y, z, diameter = slot.direction
            if not drawn:
                x, y, z = ((x, y, z) @ euler_basis(rotation)).tolist()
            radius = min(max(diameter, LEAST_SUN_CONE), _MOST_HIDDEN_RADIUS)
            suns.append((x, y, z, math.cos(radius)))
    return tuple(suns)


def canvas_uniform(
    gain: float | Array = 1.0,
    *,
    unit: float = 1.0,
    rays: Columns | None = None,
    suns: Sequence[Vector4] = (),
    environment: Environment | None = None,
    has_ground: bool = False,
    dither: float = 0.0,
) -> Uniform:
    """WGSL's `SkyCanvas`, with the fog of `environment`."""
    fog = (environment and environment.fog) or _NO_FOG
    return uniform_of(
        "render/sky/passes.wgsl:SkyCanvas",
        rays=world_to_sky() if rays is None else rays,
        gain=gain if isinstance(gain, np.ndarray) else (gain, gain, gain),
        unit=unit,
        fog_color=[channel * fog.energy for channel in fog.color],
        fog_share=fog.sky_affect,
        fog_perspective=fog.aerial_perspective,
        fog_scatter=fog.sun_scatter if environment and environment.scatters_sun else 0.0,
        dither=dither,
        has_ground=float(has_ground),
        suns=[*suns, *[_NO_SUN] * (SLOTS - len(suns))],
    )


def screen_effects(paint: Paint | None, environment: Environment) -> Scope:
    """The constants for fog, as the screen shows it."""
    fogged = paint is None or "disable_fog" not in paint.program.render_modes
    return Scope(
        SKY_FOG=fogged and environment.fog is not None,
        SKY_FOG_OUTPUT=fogged and paint is not None and "FOG" in paint.program.builtins,
    )


def debands(paint: Paint | None) -> bool:
    return paint is not None and "use_debanding" in paint.program.render_modes


def dither_share(environment: Environment) -> float:
    """How much of `use_debanding`'s noise to add. It is made for a picture that nothing brightens.

    Under a gain it fades faster than it is magnified, and the picture's own dither takes over.
    """
    gain, grading = max(environment.exposure, 1.0), environment.adjustments
    if environment.auto_exposure or (grading and grading.color_correction):
        return 0.0  # Their gain is known only on the GPU.
    if grading:
        factors = grading.brightness, grading.contrast, grading.saturation
        gain *= math.prod(max(abs(factor), 1.0) for factor in factors)
    return 1.0 / (gain * gain)


@functools.lru_cache(64)
def area_uniform(area: Area, size: tuple[int, int]) -> Uniform:
    return uniform_of("render/sky/passes.wgsl:SkyArea", first=area[0], end=area[1], size=size)


class Canvas:
    """An image of `size` for a shader's passes, laid out by the WGSL file `wgsl`."""

    format = "rgba16float"

    def __init__(self, scratch: Scratch, wgsl: str, size: tuple[int, int], place: Place) -> None:
        self.scratch, self.wgsl, self.size, self._place = scratch, wgsl, size, place

    def image(self, scale: int = 1) -> Texture:
        return self.scratch.texture(("sky", scale), self._size_at(scale), self.format)

    def _size_at(self, scale: int) -> tuple[int, int]:
        width, height = self.size
        return self.size if scale == 1 else (max(width, 4) // scale, max(height, 4) // scale)

    def area(self, scale: int) -> Area:
        """The first texel to draw, and the one past the last."""
        return (0, 0), self.image(scale).size

    def draw(self, commands: Commands, shading: Shading, scope: Scope) -> list[Check]:
        """`scope` holds `sky_inputs` and `sky_canvas`, and whatever else the files need."""
        checks = []
        for each in shading.passes:
            is_reduced = each.scale > 1
            own = scope | Scope(
                self.wgsl,
                SKY_SCALE=each.scale,
                NAN_PLACE=(Place.REDUCED if is_reduced else self._place).index,
                NAN_IN_ALPHA=is_reduced or self._place is Place.TABLE,
                **{name: self.image(scale) for name, scale in each.reads.items()},
            )
            record = functools.partial(self.record, commands, each)
            (left, top), (right, bottom) = self.area(each.scale)
            texels = (right - left) * (bottom - top) * max(self.scratch.stack, 1)
            checks += shading.run(commands, each, texels, own, record)
        return checks

    def area_uniform(self, scale: int) -> Uniform:
        return area_uniform(self.area(scale), self.image(scale).size)

    def _threads(self, scale: int) -> tuple[int, int] | Indirect:
        (left, top), (right, bottom) = self.area(scale)
        return right - left, bottom - top

    def record(self, commands: Commands, each: Pass, scope: Scope) -> None:
        gpu, image = commands.gpu, self.image(each.scale)
        scope |= Scope(sky_area=self.area_uniform(each.scale), linear_clamp=gpu.sampler())
        if each.translation.needs_derivatives:
            entries = "cover_area", "draw_fragments"
            raster = scope.raster(gpu, entries, self.format, each.source)
            commands.draw(raster, 6, image, scope, self.area(each.scale))
        else:
            kernel = scope.kernel(gpu, "draw_texels", each.source)
            commands.dispatch(kernel, self._threads(each.scale), scope, sky_image=image)
