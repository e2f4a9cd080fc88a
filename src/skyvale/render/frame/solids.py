"""What terrain, meshes, scattered things and grass have in common while they are drawn."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from skyvale.gpu import Buffer, Commands, Gpu, Plan, Scope, Sealed, Threads
from skyvale.render.frame import Check
from skyvale.render.frame.view import Kind

if TYPE_CHECKING:
    from skyvale.render.frame.drawing import Drawing


class Batch(NamedTuple):
    """A kernel that hands shapes to the functions of shapes.wgsl.

    Attributes:
        usual_tiles: If known, room enough for its large shapes. More are drawn too, but slowly.
    """

    scope: Scope
    entry: str
    threads: Threads
    usual_tiles: int | None = None


class Rasterizer(Sealed, ABC):
    """What draws batches. `render/raster/` has the one there is.

    Attributes:
        depth_bytes: For each pixel of a depth buffer that has ids: see solids.wgsl.
    """

    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self.depth_bytes = 8 if gpu.has_wide_atomics else 4

    @abstractmethod
    def draw(
        self,
        commands: Commands,
        scope: Scope,
        batches: Sequence[tuple[str, Batch]],
        depths: Buffer,
        ids: Buffer | None,
    ) -> None:
        """Draw into cleared buffers. Each batch comes with the name of its step."""

    @abstractmethod
    def overflow_checks(self, commands: Commands) -> list[Check]:
        """After a camera's views. They raise if a shape was left out."""


class Solids(Plan, ABC):
    """A feature's things, as one camera's views draw them. Views take turns at its work lists.

    Attributes:
        name: It names their steps in `frame.passes`.
        views: The kinds that they show in.
        lights_forward: Whether `resolve` is faster with the lighting in its own kernel. That is
            done when nothing else is in view, and nothing else reads the surfaces.
        has_glass: Whether some are see-through, and wait for a `Drawing.layer`.
        is_traced_last: Whether rays pay for them by the metre, and are best cut short first.
    """

    name: ClassVar[str]
    views: ClassVar[tuple[Kind, ...]] = ("camera", "mirror", "shadow", "shelter", "lamp")
    lights_forward: ClassVar[bool] = False
    has_glass: ClassVar[bool] = False
    is_traced_last: ClassVar[bool] = False

    @property
    def triangles(self) -> int:
        """Of the user's, at most. What else is drawn is bounded by the size of the view."""
        return 0

    def begin(self, commands: Commands, scope: Scope) -> None:
        """Before the camera's first view."""

    @abstractmethod
    def cull(self, drawing: Drawing) -> Sequence[Batch]:
        """List what the view shows. The batches are drawn after all solids have had their turn.

        When `drawing.sample` is above 0, only the jitter has changed, and the lists still hold.
        """

    @abstractmethod
    def resolve(self, drawing: Drawing, sink: Scope) -> None:
        """Give `store_surface` each of their pixels, through `drawing.shade` with `sink` added.

        `sink` has the hooks of surface.wgsl, which say what becomes of a surface.
        """

    def ground_truth(self) -> Scope:
        """The hooks and bindings by which `frame.instances` numbers them."""
        return Scope()

    def trace(self, drawing: Drawing) -> None:
        """For the solids of `Feature.plan_rays`: keep what is nearer than each ray has met."""
        raise NotImplementedError

    def blend(self, drawing: Drawing) -> None:
        """Soften their pixels in `drawing.color`, once everything in the view is lit."""


class Traced(Solids, ABC):
    """Solids that only rays meet."""

    def cull(self, drawing: Drawing) -> Sequence[Batch]:
        return ()
