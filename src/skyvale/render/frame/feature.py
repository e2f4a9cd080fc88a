"""What terrain, meshes, trees and grass have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod

from skyvale.core.settings import Array
from skyvale.gpu import Gpu
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job


class Feature(ABC):
    """One kind of solid thing. Views are drawn one after another, so they may share work lists."""

    name: str  # It names the feature's steps in `frame.passes`.
    views: tuple[str, ...] = ("camera", "mirror", "shadow")  # The kinds that it shows in.

    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu

    @abstractmethod
    def prepare(self, job: Job) -> bool:
        """Upload what has changed, and add to the plan. False if the scene has none."""

    def casters(self) -> tuple[Array, Array] | None:
        """The lowest and highest corner of what casts shadows, if the feature keeps such a box."""
        return None

    @abstractmethod
    def rasterize(self, plan: Plan, view: View) -> None:
        """Cull for the view, then hand each batch of shapes to `view.rasterize`.

        The batches are drawn after every feature has had its turn. When `view.sample` is above
        0, only the jitter has changed since the last call, and the culled lists still hold.
        """

    @abstractmethod
    def resolve(self, plan: Plan, view: View) -> None:
        """Store a `Surface` for each of the feature's pixels, through `view.shade`."""

    def blend(self, plan: Plan, view: View) -> None:  # noqa: B027
        """Soften the feature's pixels in `view.color`, once everything in the view is lit."""
