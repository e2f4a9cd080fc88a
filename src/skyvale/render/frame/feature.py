"""What terrain, meshes, scattered things and grass have in common while a frame is planned."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod

from skyvale.render.frame.bundle import Bundle
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.solids import Solids
from skyvale.render.frame.world import World

Box = tuple[list[float], list[float]]  # Its lowest and highest corner.


class Feature(ABC):
    """One kind of solid thing. It lives as long as its renderer, and keeps its uploads."""

    @abstractmethod
    def prepare(self, world: World) -> bool:
        """Once a frame: upload what has changed. False if the scene has nothing of it to draw."""

    @abstractmethod
    def plan(self, eye: Eye) -> Solids:
        """Then once for each camera, in the order that they are drawn."""

    def plan_rays(self, bundle: Bundle) -> Solids | None:
        """In place of `plan`, for rays. The solids must have `trace`."""
        return self.plan(bundle)

    def most_stacked(self, world: World) -> float:
        """How many cameras it can draw at once. It is asked before `prepare`."""
        return math.inf

    def casters(self) -> Box | None:
        """The box round what casts shadows, if the feature keeps one."""
        return None

    def summit(self, world: World) -> float:
        """The height of its highest thing that a cloud could hide."""
        box = self.casters()
        return box[1][1] if box else -math.inf
