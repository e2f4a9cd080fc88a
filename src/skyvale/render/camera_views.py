"""The stages of the views that show the world: the camera's, the mirror's and ground truth's."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from skyvale.gpu import Scope
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.pose import CENTRE
from skyvale.render.frame.solids import Solids
from skyvale.render.frame.view import Stage, View
from skyvale.render.lighting import Lighting
from skyvale.render.lighting.air import Air
from skyvale.render.lighting.catcher import Catcher
from skyvale.render.lighting.glass import Glazing
from skyvale.render.raster.samples import Averaging, Sampling
from skyvale.render.raster.visibility import Blending, Surfaces, Visibility
from skyvale.render.sensors.aovs import WriteAovs, motion_sink, wanted_aovs
from skyvale.render.sensors.lens import lens_stages
from skyvale.render.sky import Background
from skyvale.render.temporal import gathering_views
from skyvale.render.water.mirror import Mirror
from skyvale.render.water.stages import WaterFinding, Waters, WaterShading, WaterSurfaces
from skyvale.render.weather.streaks import streak_stages

_SMALL_MIRROR = 320  # Pixels across. All its heights together then take some 40 MiB.
_HEIGHT_STEPS = 24  # Of the picture's rows: twelve of a mirror at half scale.


class Scenery(NamedTuple):
    """What a camera's views show. `overlays` are added to each once it is lit."""

    solids: tuple[Solids, ...]
    background: Background
    air: Air
    overlays: tuple[Stage, ...]


def camera_views(eye: Eye, scenery: Scenery, water: WaterShading | None, end: Stage) -> list[View]:
    """The camera's own view, and one for ground truth if that cannot come from it.

    `end` is the last stage, which takes the light.
    """
    size, has_depth = eye.drawn_size, bool(scenery.solids or water)
    waters = water.waters if water else None
    scratch = eye.targets.scratch("camera", (size, eye.size))
    jitters, shares_shading = Sampling.of(eye.options, has_depth, eye.turn)
    # Glass is lit as plainly as a mirror image. It needs every sample of what lies behind it,
    # and hides that from ground truth.
    glass = Glazing.of(eye, scenery.solids, Visibility(), Surfaces(), Lighting.of(eye, "mirror"))
    shares_shading &= not glass

    # Ground truth needs a sample at the centre of every pixel of the finished picture.
    wants_aovs = bool(wanted_aovs(eye.options))
    is_centred = jitters == (CENTRE,) and size == eye.size and not (glass or eye.turn)
    aovs = WriteAovs.of(eye, scratch) if wants_aovs and is_centred else None
    motions = motion_sink(scratch, size) if eye.turn else None
    if water and aovs:
        water = replace(water, keeps_bed=True)

    stages = _sample_stages(eye, scenery, water, glass, aovs.sink if aovs else motions)
    if len(jitters) > 1:
        stages.append(Averaging())
    whole = eye.enlarged() if eye.turn else eye
    lens_samples, lens = lens_stages(whole, len(jitters))
    after = *_aov_stages(aovs, waters), *streak_stages(whole), *lens, end
    uniforms = eye.uniforms(eye.pose, size, jitters)
    view = View("camera", size, scratch, uniforms, (*stages, *lens_samples), after, shares_shading)

    views = [view] if motions is None else gathering_views(eye, view, motions)
    if wants_aovs and not is_centred:
        views.append(_aov_view(eye, has_depth, waters))
    return views


def _sample_stages(
    eye: Eye,
    scenery: Scenery,
    water: WaterShading | None,
    glass: Glazing | None,
    sink: Scope | None,
) -> list[Stage]:
    """Those that draw one sample of each pixel. A `sink` stores more of each surface."""
    solids, background, air, overlays = scenery
    forward = len(solids) == 1 and solids[0].lights_forward and not water and sink is None
    stages: list[Stage] = []
    if solids or water:
        stages.append(Visibility(WaterFinding(water.waters) if water else None))
    if solids and not forward:
        stages.append(Surfaces(Scope() if sink is None else sink))
    stages.append(background.plan(eye, "camera", eye.pose, eye.drawn_size))
    stages += air.sky_stages(eye, "camera")
    if solids:
        stages.append(Lighting.of(eye, "camera", has_bed=bool(water), forward=forward))
    if water:
        stages.append(water)
    if solids:
        stages.append(Blending())
    if solids and (catcher := Catcher.of(eye.world)):
        stages.append(catcher)
    if glass:
        stages.append(glass)
    return [*stages, *overlays]


def mirror_view(eye: Eye, scenery: Scenery, mirror: Mirror) -> View:
    solids, background, air, overlays = scenery
    pose, size = mirror.pose, mirror.size
    stages = [Visibility(), Surfaces(), background.plan(eye, "mirror", pose, size)]
    stages += air.sky_stages(eye, "mirror")
    if solids:
        stages += Lighting.of(eye, "mirror"), Blending()
    # Its height changes as the camera turns. While they are small, the targets of each are kept.
    height = round(_HEIGHT_STEPS * size[1] / eye.drawn_size[1]) if size[0] <= _SMALL_MIRROR else 0
    scratch = eye.targets.scratch(f"mirror {height}", size)
    return View("mirror", size, scratch, eye.uniforms(pose, size), (*stages, *overlays))


def assembled_view(eye: Eye, assembled: Stage, post: Stage) -> View:
    """The view that finishes a mosaic's picture, once its faces are in it."""
    size, scratch = eye.drawn_size, eye.targets.scratch("whole", (eye.drawn_size, eye.size))
    after = *lens_stages(eye, 1)[1], post
    return View("camera", size, scratch, eye.uniforms(eye.pose, size), (assembled,), after)


def _aov_view(eye: Eye, has_depth: bool, waters: Waters | None) -> View:
    """The camera's view once more, at the picture's size, without jitter and unlit."""
    scratch = eye.targets.scratch("ground truth", eye.size)
    aovs = WriteAovs.of(eye, scratch)
    visibility = Visibility(WaterFinding(waters) if waters else None)
    stages = (visibility, Surfaces(aovs.sink)) if has_depth else ()
    uniforms = eye.uniforms(eye.pose_at(eye.size), eye.size)
    after = _aov_stages(aovs, waters)
    return View("camera", eye.size, scratch, uniforms, stages, after, is_unlit=True)


def _aov_stages(aovs: WriteAovs | None, waters: Waters | None) -> tuple[Stage, ...]:
    if aovs is None:
        return ()
    return (WaterSurfaces(waters, aovs.sink), aovs) if waters else (aovs,)
