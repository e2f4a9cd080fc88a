"""Casting rays: the pixels of a view without light, whose solids are traced and not rasterised."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator

import numpy as np

from skyvale.core.settings import Array
from skyvale.gpu import Buffer, Commands, Readback, Scope, Threads, uniform_of
from skyvale.render.frame.bundle import Bundle
from skyvale.render.frame.drawing import Drawing, Output, Recording, Views
from skyvale.render.frame.prices import price_of_rays
from skyvale.render.frame.solids import Rasterizer, Solids
from skyvale.render.frame.view import Stage, View
from skyvale.render.raster.visibility import Surfaces, Visibility
from skyvale.render.sensors.aovs import WriteAovs
from skyvale.render.water.stages import WaterFinding, Waters, WaterSurfaces

_RAY = "render/frame/ray.wgsl"
_REFLECTANCE = "render/sensors/lidar/reflectance.wgsl"
RAY_OUTPUTS = ("depth", "normal", "labels", "instances")


def cast(
    bundle: Bundle,
    solids: tuple[Solids, ...],
    waters: Waters | None,
    rasterizer: Rasterizer,
    reflectance: bool,
) -> dict[str, Array]:
    """The bundle's outputs for each ray. The host reads one pass while the GPU traces the next."""
    found: dict[str, Array] = {}
    earlier: tuple[int, dict[str, Readback]] = 0, {}

    def keep(first: int, arrays: dict[str, Readback]) -> None:
        for name, array in arrays.items():
            if name not in found:
                shape = len(bundle.rays.directions), *array.shape[1:]
                found[name] = commands.staging.array(shape, array.dtype)
            array.copy_to(found[name][first : first + array.shape[0]])
        if arrays:  # The ground and the water are traced to any distance.
            depths = arrays["depth"].get()
            beyond = first + np.flatnonzero((depths > bundle.rays.farthest) & (depths < math.inf))
            for name, whole in found.items():
                whole[beyond] = math.inf if name == "depth" else 0

    view = _view(bundle, waters, reflectance)
    commands = bundle.world.commands
    for first, count, rays in _passes(bundle, view):
        aovs = commands.run(_Casting((view,), solids, rasterizer, bundle.scope | rays)).aovs
        arrays = {
            name: commands.read(buffer, (count, *shape[2:]), dtype)
            for name, (buffer, shape, dtype) in aovs.items()
        }
        commands.submit()
        keep(*earlier)
        earlier = first, arrays
    keep(*earlier)
    return found


def _view(bundle: Bundle, waters: Waters | None, reflectance: bool) -> View:
    scratch = bundle.targets.scratch("rays", bundle.size)
    aovs = WriteAovs.of(bundle, scratch)
    finding = WaterFinding(waters) if waters else None
    stages: list[Stage] = [Visibility(finding), Surfaces(aovs.sink)]
    if waters:
        stages.append(WaterSurfaces(waters, aovs.sink))
    if reflectance:
        stages.append(_Reflectance())
    uniforms = bundle.uniforms(bundle.pose, bundle.size)
    return View("camera", bundle.size, scratch, uniforms, tuple(stages), (aovs,), is_unlit=True)


def _passes(bundle: Bundle, view: View) -> Iterator[tuple[int, int, Scope]]:
    """Uploads some rays at a time, and gives the first, their count and their bindings."""
    (origins, directions, farthest), origin = bundle.rays, bundle.world.origin
    room = math.prod(view.size)
    starts, ways = (view.scratch.buffer(name, 12 * room) for name in ("origins", "directions"))
    for first in range(0, max(len(directions), 1), room):
        own = slice(first, first + room)
        places = origins[own] if len(origins) > 1 else origins
        starts.write(np.asarray(places - origin if any(origin) else places, np.float32))
        ways.write(np.asarray(directions[own], np.float32))
        count = len(directions[own])
        casting = uniform_of(
            f"{_RAY}:Casting",
            size=view.size,
            count=count,
            origin_step=len(origins) > 1,
            farthest=min(farthest, 1e8),
        )
        yield first, count, Scope(casting=casting, ray_origins=starts, ray_directions=ways)


class _Casting(Views):
    def record(self, commands: Commands) -> Recording:
        recording, (view,) = Recording(), self.views
        drawing = _Tracing(commands, self, recording, view, 0)
        drawing.scope |= Scope(_RAY)
        with commands.pace.each_step(functools.partial(price_of_rays, math.prod(view.size))):
            for stage in view.stages:
                stage.record(drawing)
        # Ground truth reads no ray, so it is written by the kernels that a camera uses.
        plain = Drawing(commands, self, recording, view, 0)
        plain.scope, plain.depth = drawing.scope.without(_RAY), drawing.depth
        for stage in view.after:
            stage.record(plain)
        return recording


class _Tracing(Drawing):
    def run(self, own: Scope, entry: str, threads: Threads, *, hooked: bool = False) -> None:
        super().run(own, entry, threads, hooked=True)

    def rasterize(self, depths: Buffer, ids: Buffer | None) -> None:
        for solids in sorted(self.solids, key=lambda each: each.is_traced_last):
            self.step(f"{solids.name} trace")
            solids.trace(self)


class _Reflectance(Stage):
    def record(self, drawing: Drawing) -> None:
        drawing.step("reflectance")
        width, height = drawing.view.size
        target = drawing.view.scratch.buffer("reflectance", 4 * width * height)
        own = Scope(_REFLECTANCE, reflectances=target)
        drawing.run(own, "write_reflectance", (width, height))
        drawing.recording.aovs["reflectance"] = Output(target, (height, width), np.float32)
