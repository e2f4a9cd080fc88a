"""A world at a time: what all the cameras of a frame share."""

from __future__ import annotations

import functools

import numpy as np

from skyvale.core.settings import Array, Vector2, Vector3
from skyvale.gpu import Buffer, Commands, Scope
from skyvale.render.frame import Check
from skyvale.render.frame.given_trees import given_trees
from skyvale.render.frame.labels import label_names
from skyvale.render.frame.lights import lights_of, lights_uniform
from skyvale.render.frame.moment import Moment
from skyvale.render.frame.options import Options
from skyvale.render.frame.placed import Placed
from skyvale.render.frame.wind import winds_uniform
from skyvale.scene.origin import origin_of
from skyvale.scene.scene import Scene
from skyvale.world.ecology import Things


class World:
    """A scene at a time, for which each feature prepares once. Nothing here reads a camera.

    Attributes:
        time: Seconds, after the renderer's `time_scale`.
        previous: When flow is measured from, and where meshes stood then.
        viewpoint: The one place from which the sky is seen, which is its shader's POSITION.
        origin: The place in the world that the GPU's positions are measured from.
        lights: Those that light the world, with the one that casts shadows first.
        lights_left_out: How many more there are.
        land: The revisions of the terrain and of its surroundings.
        season: The scene's, unless it is summer.
        paths: The terrain's `path_index`, once that is prepared, if it has paths.
        ground: The part of `scope` that answers frame/ground.wgsl, once the terrain is prepared.
        ground_cover: Stays equal while what lies on that ground does.
        scope: The hooks and resources that features offer to every kernel. They add to it.
        placed: Where the meshes stand, once they are prepared, if there are any.
        wants_shelter: Whether a feature calls `open_above`, of shelter.wgsl.
        hides_suns: Whether the sky leaves out the discs of the lights, which a bake adds itself.
        meter_bias: The factor by which an automatic exposure is to be raised.
        stack: How many cameras are to be drawn at once, for a batch.
        checks: Run when a frame is first read; they raise what the GPU found wrong.
    """

    def __init__(
        self,
        commands: Commands,
        options: Options,
        scene: Scene,
        time: float,
        viewpoint: Vector3,
        previous: Moment,
    ) -> None:
        self.gpu, self.commands, self.options = commands.gpu, commands, options
        self.scene, self.time, self.previous = scene, time * options.time_scale, previous
        self._given_time = time
        self.viewpoint, self.origin = viewpoint, origin_of(scene, viewpoint)
        self.lights, self.lights_left_out = lights_of(scene)
        self.land = [level.revision for level in scene.terrain.levels()] if scene.terrain else []
        self.season = None if scene.season is None or scene.season.is_summer else scene.season
        self.paths: Buffer | None = None
        self.placed: Placed | None = None
        self.wants_shelter = self.hides_suns = False
        self.meter_bias = 1.0
        self.ground = Scope()
        self.ground_cover: object = None
        self.stack = 0
        self.checks: list[Check] = []
        self.scope = Scope(
            linear_clamp=self.gpu.sampler(), linear_repeat=self.gpu.sampler(wrap="repeat")
        )

    def seen_from(self, viewpoint: Vector3, options: Options) -> World:
        """The same scene at the same time, before it is prepared."""
        return World(self.commands, options, self.scene, self._given_time, viewpoint, self.previous)

    def lights_and_wind(self) -> Scope:
        """The bindings of lights.wgsl and wind.wgsl, which a sky alone does without."""
        before = self.previous.time * self.options.time_scale
        return Scope(
            lights=lights_uniform(self.lights, self.scene.environment.camera_exposure),
            winds=winds_uniform(self.scene.wind, self.time, before),
        )

    @functools.cached_property
    def labels(self) -> tuple[str, ...]:
        return label_names(self.scene)

    @property
    def has_stones(self) -> bool:
        """They come with the undergrowth, so a terrain without any is exactly its `height_at`."""
        scene = self.scene
        return bool(
            scene.terrain and scene.biome.stones and scene.trees and scene.trees.undergrowth
        )

    def local(self, xz: Vector2) -> Vector2:
        """A place on the ground, as the GPU knows it."""
        return xz[0] - self.origin[0], xz[1] - self.origin[2]

    @functools.cached_property
    def tree_feet(self) -> Array:
        assert self.scene.trees is not None
        feet = self.scene.trees.positions
        return np.asarray(feet - self.origin if any(self.origin) else feet, np.float32)

    @functools.cached_property
    def given_trees(self) -> Scope:
        """The bindings of given_trees.wgsl and the trees' seeds, uploaded when first asked for."""
        assert self.scene.trees is not None
        things = Things(self.tree_feet, *self.scene.trees.per_tree())
        return given_trees(self.commands, things, self.scene.trees.species_list, self.paths)
