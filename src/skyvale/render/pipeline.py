"""The order of a frame: a world at a time, and then a list of views for each camera.

A batch of cameras and a bundle of rays take the same steps, with less to do for each.
"""

from __future__ import annotations

import contextlib
import math
import warnings
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from skyvale.core.errors import SkyvaleError, SkyvaleWarning
from skyvale.core.settings import Array, Vector3
from skyvale.gpu import Commands, Gpu, Scope, open_gpu
from skyvale.render.camera_views import Scenery, assembled_view, camera_views, mirror_view
from skyvale.render.casting import cast
from skyvale.render.contact import Contact
from skyvale.render.frame import Check, Pending
from skyvale.render.frame.bundle import Bundle, Rays
from skyvale.render.frame.drawing import Views
from skyvale.render.frame.exposure import Exposure, Taking
from skyvale.render.frame.eye import Eye, Shot, Targets
from skyvale.render.frame.feature import Box, Feature
from skyvale.render.frame.history import Turn
from skyvale.render.frame.lights import MOST_LIGHTS
from skyvale.render.frame.prices import Prices
from skyvale.render.frame.solids import Solids
from skyvale.render.frame.stack import Hub, Pinholes, Stack, stack_size, stacks_of
from skyvale.render.frame.view import Stage, View
from skyvale.render.frame.world import World
from skyvale.render.grass import GrassFeature
from skyvale.render.lighting import prepare_lighting
from skyvale.render.lighting.air import Air, prepare_air, shaft_views
from skyvale.render.lighting.lamps import Lamps
from skyvale.render.lighting.land import LandLight
from skyvale.render.lighting.shadows import cascade_views, has_cascades
from skyvale.render.lighting.shadows.batch import BatchCascades
from skyvale.render.meshes import MeshFeature
from skyvale.render.post import PostProcessor
from skyvale.render.raster.rasterizer import ComputeRasterizer, room_for
from skyvale.render.reflections import probe_views
from skyvale.render.scatter import ScatterFeature
from skyvale.render.scatter.collision import CollisionShapes
from skyvale.render.season import SeasonRenderer
from skyvale.render.sensors.mosaic import Mosaic, MosaicPlanner
from skyvale.render.sensors.mosaic.stages import KeepLight
from skyvale.render.sky import Background, SkyRenderer
from skyvale.render.terrain import TerrainFeature
from skyvale.render.terrain.stones import StoneFeature
from skyvale.render.water import WaterRenderer, water_shading
from skyvale.render.weather import prepare_weather
from skyvale.render.weather.shelter import shelter_views
from skyvale.scene.terrain import Terrain, beyond_edge


class _Prepared(NamedTuple):
    """The features that a world has, and its sky."""

    features: list[Feature]
    background: Background
    has_water: bool
    air: Air


class Pipeline:
    """Records frames. It keeps uploads and commands, and nothing of earlier pictures."""

    def __init__(self, gpu: Gpu) -> None:
        self.commands = Commands(gpu)
        terrain, self.meshes = TerrainFeature(), MeshFeature()
        self.scatter = ScatterFeature(gpu, ComputeRasterizer)
        self._features: tuple[Feature, ...] = (  # In the order that they are prepared and drawn.
            terrain,
            StoneFeature(terrain),
            self.scatter,
            self.meshes,
            GrassFeature(gpu),
        )
        self._sky, self._water = SkyRenderer(self.commands), WaterRenderer()
        self._lamps, self._contact = Lamps(gpu), Contact(gpu)
        self._season = SeasonRenderer()
        self._land_light = LandLight()
        self._post = PostProcessor()
        self._targets = Targets(self.commands)
        self._rasterizer = ComputeRasterizer(gpu)
        self._mosaics = MosaicPlanner(self.commands, self._targets)
        self._checks: list[Check] = []  # Of the frame so far.
        self._stacked: tuple[tuple[int, int], Targets, ComputeRasterizer] | None = None
        self._told_of_lights = self._told_of_ground = False
        self.last_scope = Scope()  # That of the camera which was planned last, with its shadows.

    def record_frame(
        self,
        exposure: Exposure,
        takings: Sequence[Taking],
        unread: Collection[str],
        turn: Turn | None = None,
    ) -> list[tuple[Shot, Pending]]:
        """Record each instant of a frame: one, unless a camera has a shutter.

        Its outputs and its "linear" light are read back, but for those that are `unread`.
        """
        options, instants = exposure.instants(takings, turn)
        for index, (offset, shots) in enumerate(instants):
            if index:  # The next world's uploads would come before this one's commands.
                self.commands.submit()
            world = exposure.world(self.commands, options, offset)
            pending = self.record(world, shots, unread, goes_on=index > 0)
        return list(zip(shots, pending, strict=True))

    def record(
        self, world: World, shots: Sequence[Shot], unread: Collection[str], goes_on: bool = False
    ) -> list[Pending]:
        """Prepare the world once, draw each shot of it, and read back the pictures that are whole.

        With `goes_on`, this is another instant of the frame that was recorded last.
        """
        if not goes_on:
            self._targets.begin_frame()
        mosaics = [self._mosaics.plan(world, shot) for shot in shots]
        faces = [face.size for mosaic in mosaics if mosaic for face in mosaic.faces]
        pixels = max(map(math.prod, [*faces, *(shot.size for shot in shots)]))
        if self._rasterizer.room != room_for(world.gpu, pixels):
            self._rasterizer = ComputeRasterizer(world.gpu, pixels)
        prepared, pending = self._prepare(world), []
        self._checks = [*(self._checks if goes_on else ()), *world.checks]
        for shot, mosaic in zip(shots, mosaics, strict=True):
            self._warn_of_ground(world.scene.terrain, shot.camera.position)
            if mosaic is None:
                views = self._plan(Eye(world, shot, self._targets), prepared)
                pending.append(self._draw(views, prepared, unread))
            elif whole := self._add_faces(mosaic, prepared):
                pending.append(self._draw(whole, prepared, unread))
        return pending

    def _prepare(self, world: World) -> _Prepared:
        self._warn_of_lights(world)
        features, has_water = self._prepare_solids(world)
        air = Air.of(world)
        has_air = has_water or bool(features) or air.covers_sky or world.hides_suns
        if lit := has_air or world.options.debug == "radiance":
            world.scope |= world.lights_and_wind()
        summit = max((feature.summit(world) for feature in features), default=-math.inf)
        background = self._sky.prepare(world, lit, summit)
        if has_air:
            prepare_air(world, air)
            prepare_weather(world)
            prepare_lighting(world)
            self._land_light.prepare(world)
            self._lamps.prepare(world)
        return _Prepared(features, background, has_water, air)

    def _prepare_solids(self, world: World) -> tuple[list[Feature], bool]:
        """The features that the world has, and whether it has water."""
        self._season.prepare(world)
        features = [feature for feature in self._features if feature.prepare(world)]
        return features, self._water.prepare(world)

    def _warn_of_lights(self, world: World) -> None:
        if world.lights_left_out and not self._told_of_lights:
            self._told_of_lights = True
            warnings.warn(
                f"the scene has {MOST_LIGHTS + world.lights_left_out} lights, and only the "
                f"{MOST_LIGHTS} strongest light it",
                SkyvaleWarning,
                stacklevel=1,
            )

    def _warn_of_ground(self, terrain: Terrain | None, position: Vector3) -> None:
        if terrain is None or self._told_of_ground:
            return
        x, y, z = position
        ground = terrain.height_at(x, z)
        if y < ground and beyond_edge(terrain.levels()[-1], x, z) <= 0:
            self._told_of_ground = True
            warnings.warn(
                f"the camera is under the ground: its y is {y:,.2f}, and the ground's is "
                f"{ground:,.2f} there; measure its height from scene.ground_at(x, z)",
                SkyvaleWarning,
                stacklevel=1,
            )

    def _plan(self, eye: Eye, prepared: _Prepared) -> Views:
        """One camera's views, in the order that they are drawn."""
        features, background, has_water, air = prepared
        solids = tuple([feature.plan(eye) for feature in features])
        waters, mirror = self._water.plan(eye) if has_water else (None, None)
        views: list[View] = []
        overlays: tuple[Stage, ...] = ()
        if solids or waters:
            self._contact.draw(eye, solids, self._rasterizer)
            cascades = cascade_views(eye, _casters(features, solids))
            own = shaft_views(eye, air) + shelter_views(eye, solids)
            lamp_faces, overlays = self._lamps.plan(eye, bool(solids))
            probes = probe_views(eye, features, solids)
            views = own if eye.role.reuses_maps else [*cascades, *own, *lamp_faces, *probes]
        scenery = Scenery(solids, background, air, overlays)
        if mirror:
            views.append(mirror_view(eye, scenery, mirror))
        water = water_shading(eye, waters, mirror and (mirror, views[-1])) if waters else None
        end = KeepLight() if eye.role.is_face else self._post.plan(eye, background.night)
        views += camera_views(eye, scenery, water, end)
        self.last_scope = eye.scope
        return Views(tuple(views), solids, self._rasterizer, eye.scope, Prices.of(eye.world))

    def _add_faces(self, mosaic: Mosaic, prepared: _Prepared) -> Views | None:
        """It gives the view that finishes the picture, unless more instants are to come."""
        mosaic.begin(self.commands)
        for face in mosaic.faces:
            eye = mosaic.eye_for(face)
            recording = self.commands.run(self._plan(eye, prepared))
            self._checks += [*recording.checks, *self._rasterizer.overflow_checks(self.commands)]
            mosaic.add(self.commands, face, eye, recording)
        if not mosaic.is_last:
            return None
        eye, assembled = mosaic.assembled()
        view = assembled_view(eye, assembled, self._post.plan(eye, prepared.background.night))
        return Views((view,), (), self._rasterizer, Scope(linear_clamp=self.commands.gpu.sampler()))

    def _draw(self, views: Views, prepared: _Prepared, unread: Collection[str]) -> Pending:
        commands = self.commands
        recording = commands.run(views)
        assert recording.picture and recording.linear
        arrays = {
            name: commands.read(*x) for name, x in recording.aovs.items() if name not in unread
        }
        arrays["picture"], nan_checks = prepared.background.read_checked(recording.picture)
        overflows = views.rasterizer.overflow_checks(commands)
        if "linear" not in unread:
            if commands.gpu.has_helpers:  # It is the largest, and is seldom looked at.
                commands.split()
            arrays["linear"] = commands.read_texture(recording.linear)
        return Pending(arrays, [*self._checks, *recording.checks, *overflows, *nan_checks])

    def record_stacks(
        self, world: World, shot: Shot, pinholes: Pinholes, most: int
    ) -> Iterator[tuple[Pending, int]]:
        """Draw what the cameras share, round that of `shot`, and then a stack of them at a time.

        Each stack has at most `most` cameras, and comes with their number. It must be submitted
        before the next is asked for.
        """
        gpu, count, pixels = world.gpu, len(pinholes.positions), math.prod(shot.size)
        most = int(min(most, *(feature.most_stacked(world) for feature in self._features)))
        world.stack = stack = stack_size(gpu, pixels, count, most)
        if self._stacked is None or self._stacked[0] != (stack, pixels):
            self._stacked = None  # To free its memory first.
            rasterizer = ComputeRasterizer(gpu, pixels, stack)
            self._stacked = (stack, pixels), Targets(self.commands, stack), rasterizer
        _, targets, rasterizer = self._stacked
        self._targets.begin_frame()
        prepared = self._prepare(world)
        features, background, has_water, air = prepared
        hub = Hub(world, shot, self._targets).gather(pinholes)
        cascades, overlays = self._draw_shared(hub, prepared)
        self._checks = [*world.checks, *self._rasterizer.overflow_checks(self.commands)]
        unread = {"linear"} - {*world.options.outputs}
        for cameras in stacks_of(pinholes, stack):
            targets.begin_frame()
            eye = Stack(hub, cameras, targets)
            solids = tuple([feature.plan(eye) for feature in features])
            waters = self._water.plan(eye)[0] if has_water else None
            views = cascades.views_for(eye) if cascades else []
            views += shaft_views(eye, air) if solids or waters else []
            water = water_shading(eye, waters, None) if waters else None
            scenery = Scenery(solids, background, air, overlays)
            views += camera_views(eye, scenery, water, self._post.plan(eye, background.night))
            plan = Views(tuple(views), solids, rasterizer, eye.scope, Prices.of(world))
            yield self._draw(plan, prepared, unread), stack

    def _draw_shared(
        self, hub: Hub, prepared: _Prepared
    ) -> tuple[BatchCascades | None, tuple[Stage, ...]]:
        """The maps that all of a batch's cameras read. It also gives the lamps' overlays."""
        features = prepared.features
        solids = tuple([feature.plan(hub) for feature in features])
        if not (solids or prepared.has_water):
            return None, ()
        self._contact.draw(hub, solids, self._rasterizer)
        casters = _casters(features, solids)
        cascades = BatchCascades(hub, casters) if has_cascades(hub, casters) else None
        views, overlays = self._lamps.plan(hub, bool(solids))
        views += shelter_views(hub, solids) + (cascades.views if cascades else [])
        if probes := probe_views(hub, features, solids):
            views += cascade_views(hub, casters) + probes
        prices = Prices.of(hub.world)
        self.commands.run(Views(tuple(views), solids, self._rasterizer, hub.scope, prices))
        return cascades, overlays

    def cast(self, world: World, rays: Rays, reflectance: bool) -> dict[str, Array]:
        """What the rays meet, as the world's outputs. No sky is prepared, and nothing is lit."""
        self._targets.begin_frame()
        features, has_water = self._prepare_solids(world)
        world.scope |= world.lights_and_wind()
        bundle = Bundle(world, self._targets, rays)
        solids = tuple(filter(None, [feature.plan_rays(bundle) for feature in features]))
        roofs = tuple([each for each in solids if each.name == "mesh"])
        self._contact.draw(bundle, roofs, self._rasterizer)
        if shelters := tuple(shelter_views(bundle, roofs)):
            self.commands.run(Views(shelters, roofs, self._rasterizer, bundle.scope))
        waters = self._water.plan_rays(world) if has_water else None
        return cast(bundle, solids, waters, self._rasterizer, reflectance)

    def collision_shapes(self, world: World, trees: Array, thinnest: float) -> CollisionShapes:
        """Those of some of `scene.trees`."""
        self._prepare_solids(world)
        return self.scatter.collision_shapes(world, trees, thinnest)


def _casters(features: list[Feature], solids: tuple[Solids, ...]) -> list[Box | None]:
    pairs = zip(features, solids, strict=True)
    return [feature.casters() for feature, own in pairs if "shadow" in own.views]


class Keeper:
    """Keeps a `pipeline` from one use to the next, unless a use fails or the device is lost."""

    def __init__(self, gpu: Gpu) -> None:
        self.gpu, self._is_closed = gpu, False
        self.pipeline: Pipeline | None = None

    @contextlib.contextmanager
    def working(self) -> Iterator[Pipeline]:
        """Have the device, and the pipeline."""
        if self._is_closed:
            raise SkyvaleError("this renderer is closed")
        if self.gpu.is_lost:
            self.gpu, self.pipeline = open_gpu(adapter=self.gpu.adapter.index), None
        with self.gpu.working():
            # After an error, what was recorded never runs, so nothing that counts on it is kept.
            pipeline, self.pipeline = self.pipeline or Pipeline(self.gpu), None
            pipeline.commands.steps = {}
            yield pipeline
            self.pipeline = None if self._is_closed else pipeline

    def close(self) -> None:
        self._is_closed, self.pipeline = True, None
