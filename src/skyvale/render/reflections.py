"""The views from within glossy objects, which their probes are made of."""

from __future__ import annotations

import math
from collections.abc import Sequence

from skyvale.gpu import Scope, uniform_of
from skyvale.render.frame.drawing import Drawing
from skyvale.render.frame.eye import Eye, Shot
from skyvale.render.frame.feature import Feature
from skyvale.render.frame.lights import has_global_illumination
from skyvale.render.frame.pose import CUBE_FACES
from skyvale.render.frame.solids import Solids
from skyvale.render.frame.view import Stage, View
from skyvale.render.lighting import Lighting
from skyvale.render.lighting.catcher import Catcher
from skyvale.render.lighting.probes import StoreFace, offer_probes, probes_uniform
from skyvale.render.lighting.probes.choice import Probe, probes_for
from skyvale.render.raster.visibility import Blending, Surfaces, Visibility
from skyvale.render.water import water_shading, waters_of
from skyvale.render.water.stages import WaterFinding
from skyvale.scene.camera import Camera

_TEXELS_A_ROW = {"low": 0.4, "medium": 0.5, "high": 1.0}  # Of a probe's side, before rounding.
_SMALLEST_SIDE, _LARGEST_SIDE = 64, 1024  # Four of the largest fit a buffer of 128 MiB.
_NEAR_SHARE = 0.02  # Of an object's size.


def probe_views(eye: Eye, features: Sequence[Feature], solids: Sequence[Solids]) -> list[View]:
    """They come after the shadows, and before the views whose meshes mirror them."""
    world = eye.world
    if not (world.placed and len(world.placed.glossy) and has_global_illumination(world.scene)):
        return []
    if not (probes := probes_for(eye, world.placed)):
        return []
    rows = _TEXELS_A_ROW[eye.options.quality] * eye.rows
    side = min(max(1 << math.ceil(math.log2(max(rows, 1))), _SMALLEST_SIDE), _LARGEST_SIDE)
    texels, size = offer_probes(eye, probes, side), (side // 2, side // 2)
    scratch = eye.targets.scratch("probe faces", size)
    unmirrored = Scope(probes=probes_uniform([], side))  # The maps are not ready.

    waters = waters_of(world, wading=False) if world.scene.has_water else None
    stages: list[Stage] = [Visibility(WaterFinding(waters) if waters else None), Surfaces()]
    stages.append(Lighting.of(eye, "probe", has_bed=bool(waters)))
    stages += [water_shading(eye, waters, None), Blending()] if waters else [Blending()]

    catcher, views = Catcher.of(world), []
    ground = catcher.in_probes if catcher else Scope()
    for number, probe in enumerate(probes):
        host = uniform_of(
            "render/meshes/outside_probe.wgsl:ProbeHost", low=probe.low, high=probe.high
        )
        for index in range(len(CUBE_FACES)):
            face = _face_of(eye, probe, index, size)
            # What only a camera shows, the grass, is grown again round the probe.
            shown = tuple(
                each if "mirror" in each.views else feature.plan(face)
                for feature, each in zip(features, solids, strict=True)
            )
            enter = _Enter(shown, face.scope | unmirrored | Scope(probe_host=host))
            is_last = (number + 1, index + 1) == (len(probes), len(CUBE_FACES))
            store = StoreFace(texels, side, number, index, is_last, ground)
            uniforms = face.uniforms(face.pose, size)
            views.append(View("probe", size, scratch, uniforms, (enter, *stages, store)))
    return views


def _face_of(eye: Eye, probe: Probe, index: int, size: tuple[int, int]) -> Eye:
    """Its scope holds only what features add for it."""
    _, up, back = CUBE_FACES[index]
    x, y, z = (a + b for a, b in zip(probe.position, eye.world.origin, strict=True))
    position, target = (x, y, z), (x - back[0], y - back[1], z - back[2])
    near = _NEAR_SHARE * math.dist(probe.low, probe.high)
    camera = Camera(position, target, fov=90.0, up=up, near=near)
    face = Eye(eye.world, Shot(camera, size, camera), eye.targets)
    face.scope, face.drawn_size, face.pose = Scope(), size, face.pose_at(size)
    return face


class _Enter(Stage):
    solids: tuple[Solids, ...]
    scope: Scope

    def record(self, drawing: Drawing) -> None:
        drawing.solids = list(self.solids)
        drawing.scope |= self.scope
