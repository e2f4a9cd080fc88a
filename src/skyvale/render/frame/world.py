"""One frame in the making: what every stage is handed while it prepares."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from skyvale.core.settings import Array, Vector2
from skyvale.gpu import Buffer, Commands, uniform_of
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.horizon import light_rank
from skyvale.render.frame.labels import label_names
from skyvale.render.frame.moment import Moment
from skyvale.render.frame.options import Options
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.wind import wind_members
from skyvale.scene.origin import origin_of
from skyvale.scene.scene import Scene

MOST_LIGHTS = count_of("render/frame/lights.wgsl", "MOST_LIGHTS")
_NO_LIGHT = ((0.0, 1.0, 0.0), 0.0, (0.0, 0.0, 0.0))


class Job(Plan):
    """A frame's scene and time, from which its stages make the plan.

    Attributes:
        time: Seconds, after the renderer's `time_scale`.
        lights: Those that light the world, with the one that casts shadows first.
        land: The revisions of the terrain and of its surroundings.
        origin: The place in the world that the GPU's positions are measured from.
    """

    def __init__(
        self,
        commands: Commands,
        options: Options,
        scene: Scene,
        time: float,
        previous: Moment | None = None,
    ) -> None:
        self.scene, self.time = scene, time * options.time_scale
        self.previous = previous or Moment(scene.camera, time)
        self.origin = origin_of(scene)
        lit = [
            light for light in scene.world_lights() if light.sky_mode != "sky_only" and light.energy
        ]
        lit.sort(key=functools.partial(light_rank, scene))
        self.lights = lit[:MOST_LIGHTS]
        self.land = [level.revision for level in scene.terrain.levels()] if scene.terrain else []
        super().__init__(commands, options, scene.environment, len(self.lights), bool(self.land))
        self.resources = {
            "linear_clamp": self.gpu.sampler(),
            "linear_repeat": self.gpu.sampler(wrap="repeat"),
            "lights": uniform_of("render/frame/lights.wgsl:Lights", each=self._lights()),
            "winds": uniform_of(
                "render/frame/wind.wgsl:Winds",
                now=wind_members(scene.wind, self.time),
                before=wind_members(scene.wind, self.previous.time * options.time_scale),
            ),
        }

    @functools.cached_property
    def pose(self) -> Pose:
        """The camera's, at the size that is drawn."""
        return Pose.of_camera(self.scene.camera, self.options.drawn_size, self.origin)

    @functools.cached_property
    def labels(self) -> tuple[str, ...]:
        return label_names(self.scene)

    def local(self, xz: Vector2) -> Vector2:
        """A place on the ground, as the GPU knows it."""
        return xz[0] - self.origin[0], xz[1] - self.origin[2]

    @functools.cached_property
    def tree_feet(self) -> Array:
        assert self.scene.trees is not None
        feet = self.scene.trees.positions
        return np.asarray(feet - self.origin if any(self.origin) else feet, np.float32)

    @functools.cached_property
    def given_trees(self) -> dict[str, Any]:
        """The bindings of given_trees.wgsl and the trees' seeds, uploaded when first asked for."""
        assert self.scene.trees is not None
        species, heights, seeds = self.scene.trees.per_tree()
        return {
            "given_count": {"trees": len(species)},
            "tree_feet": Buffer(self.gpu, self.tree_feet),
            "tree_heights": Buffer(self.gpu, heights),
            "tree_species": Buffer(self.gpu, np.pad(species, (0, -len(species) % 4))),
            "tree_seeds": Buffer(self.gpu, seeds),
        }

    def _lights(self) -> list[Any]:
        exposure = self.scene.environment.camera_exposure
        each = [
            (
                light.unit_direction,
                light.angular_diameter * 0.00872665,  # Half of it, in radians.
                [channel * light.energy * exposure for channel in light.color],
            )
            for light in self.lights
        ]
        return [*each, *[_NO_LIGHT] * (MOST_LIGHTS - len(each))]
