"""Something that is drawn: the camera's picture, its image in the lake, or a shadow cascade."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from skyvale.core.settings import Vector2
from skyvale.gpu import Indirect, Texture, Uniform
from skyvale.gpu.scratch import Scratch
from skyvale.gpu.wgsl import Constant, constants_of
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.pose import CENTRE, Pose
from skyvale.render.frame.world import Job
from skyvale.render.raster.rasterizer import Rasterizer, Threads

Constants = Mapping[str, Constant]


class View:
    """It lives as long as its renderer, and is aimed anew for each frame and then drawn.

    Attributes:
        jittered: The `view` uniform of each sample.
        uniforms: Its own bindings that vary, besides `view`.
        resources: The frame's bindings, its uniforms, and its own targets.
        lists_impostors: Whether impostors' pixels have a list apart from the trees'. A software
            driver would shade each pixel both ways.
        scratch: The textures and buffers that it keeps until its size changes.
        sample: How often it has been drawn in this frame before, with another jitter.
        has_depth: False when it shows nothing but sky; it then has no depth and no ids.
        onward: Files and constants for `shade` to add, which say what becomes of a surface.
    """

    color: Texture

    def __init__(
        self, name: str, kind: Literal["camera", "mirror", "shadow"], rasterizer: Rasterizer
    ) -> None:
        self.name, self.kind, self.rasterizer = name, kind, rasterizer
        self.size = (0, 0)
        self.sample = 0
        self.has_depth = False
        self.lists_impostors = rasterizer.gpu.profile.runs_both_branches
        self.jittered: list[Uniform] = []
        self.uniforms: dict[str, Uniform] = {}
        self.resources: dict[str, Any] = {}
        self.onward: tuple[tuple[str, ...], Constants] = (), {}
        self.scratch = Scratch(rasterizer.gpu)

    @property
    def depth(self) -> Texture:
        """r32float metres along the view axis, water included; 1e9 for the sky."""
        depth: Texture = self.resources["depth_map"]
        return depth

    @property
    def spare(self) -> Texture:
        """Colours that one stage after another works in: the lake's bed, grass, the tone map."""
        return self.texture("spare")

    @property
    def blocks(self) -> tuple[int, int]:
        """How many of the 4 × 2 blocks of `frame/pixels.wgsl` cover it, across and down."""
        return -(-self.size[0] // 4), -(-self.size[1] // 2)

    def step(self, name: str) -> str:
        """The name of a step of this view, in `frame.passes`."""
        return name if self.kind == "camera" else f"{self.kind} {name}"

    def texture(self, name: str, format: str = "rgba16float") -> Texture:
        """A kept texture of the view's size."""
        return self.scratch.texture(name, self.size, format)

    def aim(
        self,
        job: Job,
        size: tuple[int, int],
        pose: Pose,
        *,
        jitters: Sequence[Vector2] = (CENTRE,),
        first_texel: int = 0,
    ) -> None:
        """Each of `jitters` moves one sample of every pixel from its centre."""
        if size != self.size:
            self.scratch = Scratch(self.rasterizer.gpu)
            job.commands.forget_tapes()
        self.size, self.uniforms = size, {}
        job.note(self.name, size)
        self.jittered = [
            job.vary(pose.uniform(size, job.pose, each, first_texel)) for each in jitters
        ]

    def begin(self, plan: Plan, sample: int = 0) -> None:
        """Start drawing it afresh."""
        self.sample, self.has_depth, self.onward = sample, False, ((), {})
        self.resources = {**plan.resources, **self.uniforms, "view": self.jittered[sample]}
        plan.begun.append(self.resources)

    def rasterize(
        self,
        plan: Plan,
        path: str,
        entry: str,
        threads: Threads,
        constants: Constants | None = None,
        /,
        **own: Any,
    ) -> None:
        """From `Feature.rasterize`: draw shapes with a kernel that uses `raster/rasterize.wgsl`.

        `path` is the kernel's file; the frame's hooks are added. `own` are more bindings.
        """
        has_ids = self.kind != "shadow"
        self.rasterizer.add((path, *plan.hooks), entry, threads, constants or {}, own, has_ids)

    def shade(
        self,
        plan: Plan,
        paths: str | tuple[str, ...],
        entry: str,
        pixels: str,
        constants: Constants | None = None,
        source: str = "",
        /,
        **own: Any,
    ) -> None:
        """Run a kernel that uses `frame/pixels.wgsl` over one list of pixels.

        `pixels` is "sky", "terrain", "mesh", "tree", "impostor", "grass", "dry" (all solids in the
        air), "bed" (those under water) or "water". A kernel with generated `source` gets no hooks.
        """
        files = (paths,) if isinstance(paths, str) else paths
        constants = constants or {}
        if not source:
            files += plan.hooks
        if pixels in ("terrain", "mesh", "tree", "impostor", "grass"):
            files += self.onward[0]
            constants = {**constants, **self.onward[1]}
        threads: Threads = (8 * self.blocks[0], self.blocks[1])
        if self.has_depth:
            files += ("render/frame/listed.wgsl",)
            index = int(constants_of("render/frame/lists.wgsl", "LIST_")[pixels])
            threads = Indirect(self.resources["pixel_counts"], 16 * index)
            own["pixel_list"] = {"index": index}
        kernel = plan.gpu.kernel(files, entry, source, **constants)
        plan.commands.dispatch(kernel, threads, self.resources, **own)
