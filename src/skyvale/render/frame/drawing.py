"""Recording a camera's list of views. Nothing here can see a scene, a camera or a time."""

from __future__ import annotations

import copy
import functools
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from numpy.typing import DTypeLike

from skyvale.gpu import Buffer, Commands, Indirect, Kernel, Scope, Texture, Threads, Work
from skyvale.gpu.scope import Value
from skyvale.gpu.scratch import Scratch
from skyvale.gpu.wgsl import constants_of
from skyvale.render.frame import Check
from skyvale.render.frame.prices import Prices
from skyvale.render.frame.solids import Rasterizer, Solids
from skyvale.render.frame.view import View


class Output(NamedTuple):
    """An array to read back: the arguments of `Commands.read`."""

    buffer: Buffer
    shape: tuple[int, ...]
    dtype: DTypeLike


@dataclass
class Recording:
    """What a camera's views leave behind.

    Attributes:
        aovs: Ground truth, by the names of `Options.outputs`.
        picture: A mosaic's face has none.
        linear: The light that `picture` was made from. Cast rays have none.
        culled_views: How many each of the solids has been culled for so far, by its name.
    """

    picture: Output | None = None
    linear: Texture | None = None
    aovs: dict[str, Output] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)
    culled_views: Counter[str] = field(default_factory=Counter)


class Views(Work[Recording]):
    """All that is drawn for one camera, in order."""

    views: tuple[View, ...]
    solids: tuple[Solids, ...]
    rasterizer: Rasterizer
    scope: Scope
    prices: Prices = Prices()

    def record(self, commands: Commands) -> Recording:
        recording, triangles = Recording(), sum(each.triangles for each in self.solids)
        for solids in self.solids:
            solids.begin(commands, self.scope)
        for view in self.views:
            with commands.pace.each_step(functools.partial(self.prices.of_step, view, triangles)):
                for sample in range(len(view.uniforms)):
                    drawing = Drawing(commands, self, recording, view, sample)
                    for stage in view.stages:
                        stage.record(drawing)
                for stage in view.after:
                    stage.record(drawing)
        return recording


class Drawing:
    """One sample of one view, as its stages hand it on.

    Attributes:
        solids: Those that show in this view.
        scope: What its kernels can bind. Stages add their results to it.
        depth: As `View.depth`, or None while the view shows nothing but sky.
        pixel_counts: The lengths of the lists of lists.wgsl. They come with `depth`.
        covering: The hook and the bindings of frame/water.wgsl's `covering_of`.
        peeled: Of a `layer`: its index, and the depth of the solids behind it.
    """

    def __init__(
        self, commands: Commands, plan: Views, recording: Recording, view: View, sample: int
    ) -> None:
        self.gpu, self.commands, self.recording = commands.gpu, commands, recording
        self.view, self.sample, self.rasterizer = view, sample, plan.rasterizer
        self.solids = [each for each in plan.solids if view.kind in each.views]
        self.scope = plan.scope | Scope(view=view.uniforms[sample])
        self.depth: Texture | None = None
        self.pixel_counts: Buffer | None = None
        self.covering = Scope()
        self.peeled: tuple[int, Texture] | None = None

    @functools.cached_property
    def color(self) -> Texture:
        """The light so far. A stage that cannot work in place assigns another texture."""
        return self.view.color(self.sample)

    @property
    def lists_impostors(self) -> bool:
        """Whether they have a list apart from the trees'. A CPU would shade a pixel both ways."""
        return self.gpu.profile.runs_both_branches

    def layer(self, scratch: Scratch, index: int) -> Drawing:
        """The same sample, for the glass that lies behind `index` others. It starts empty."""
        layer = copy.copy(self)
        layer.view = replace(self.view, scratch=scratch)
        layer.solids = [each for each in self.solids if each.has_glass]
        layer.color, layer.covering = layer.view.color(), Scope()
        layer.peeled = index, self.view.depth
        return layer

    def step(self, name: str) -> None:
        self.commands.step(self.view.step(name))

    def dispatch(self, kernel: Kernel, threads: Threads, /, **own: Value) -> None:
        self.commands.dispatch(kernel, threads, self.scope, **own)

    def run(self, own: Scope, entry: str, threads: Threads, *, hooked: bool = False) -> None:
        """Run a kernel of `own`. If it calls other features' functions, it must be `hooked`."""
        scope = self.scope | own
        kernel = (scope if hooked else own).kernel(self.gpu, entry)
        self.commands.dispatch(kernel, threads, scope)

    def shade(self, own: Scope, entry: str, pixels: str, source: str = "") -> None:
        """Run a kernel that uses pixels.wgsl over one list of pixels.

        `pixels` is "sky", "terrain", "mesh", "tree", "impostor", "grass", "stone", "dry" (all
        solids in the air), "bed" (those under water), "water" (lakes and rivers) or "sea". It is
        hooked unless it has generated `source`.
        """
        across, down = self.view.blocks
        threads: Threads = 8 * across, down
        if self.pixel_counts:
            index = int(constants_of("render/frame/lists.wgsl", "LIST_")[pixels])
            threads = Indirect(self.pixel_counts, 16 * index)
            own |= Scope("render/frame/listed.wgsl", pixel_list={"index": index})
        scope = self.scope | own
        kernel = (own if source else scope).kernel(self.gpu, entry, source)
        self.commands.dispatch(kernel, threads, scope)

    def rasterize(self, depths: Buffer, ids: Buffer | None) -> None:
        """Cull and rasterise the solids into cleared buffers. A shadow has no `ids`."""
        batches = []
        for solids in self.solids:
            self.step(f"{solids.name} culling")
            step = self.view.step(f"{solids.name} raster")
            batches += [(step, batch) for batch in solids.cull(self)]
            self.recording.culled_views[solids.name] += self.sample == 0
        self.rasterizer.draw(self.commands, self.scope, batches, depths, ids)
