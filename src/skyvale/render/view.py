"""Something that is drawn: the camera's picture, its image in the lake, or a shadow cascade."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from skyvale.gpu import Indirect, Texture, Uniform
from skyvale.gpu.scratch import Scratch
from skyvale.gpu.wgsl import Constant, constants_of
from skyvale.render.job import Job
from skyvale.render.rasterizer import Rasterizer, Threads
from skyvale.scene.camera import Camera
from skyvale.scene.settings import Array, Vector2, Vector3

Constants = Mapping[str, Constant]


@dataclass(frozen=True, slots=True)
class Pose:
    """Where a view is and what it takes in. The members are those of WGSL's `View`.

    `axes` holds right, up and back as rows. `depth_range` is that of an orthographic view, in
    metres, and `floor` a height below which nothing is drawn by a view from under it.
    """

    position: Vector3
    axes: Array
    focal: float
    centre: Vector2
    near: float = 1.0
    depth_range: float | None = None
    floor: float | None = None

    @classmethod
    def of_camera(cls, camera: Camera, size: tuple[int, int]) -> Pose:
        width, height = size
        focal = 0.5 * height / camera.half_extents(width / height)[1]
        centre = 0.5 * width - focal * camera.shift[0], 0.5 * height + focal * camera.shift[1]
        return cls(camera.position, camera.axes(), focal, centre, camera.near)

    def uniform(
        self, job: Job, size: tuple[int, int], jitter: Vector2 = (0.0, 0.0), first_texel: int = 0
    ) -> Uniform:
        right, up, back = self.axes.tolist()
        centre = self.centre[0] - jitter[0], self.centre[1] - jitter[1]
        nearest = (0.0, 0.0, 1.0)
        if self.floor is not None:
            # A ray meets the floor at a nearness that is linear in the pixel, as its rise is.
            scale = self.near / (self.floor - self.position[1]) / self.focal
            x, y = right[1] * scale, -up[1] * scale
            nearest = x, y, -back[1] * self.focal * scale - x * centre[0] - y * centre[1]
        camera, (width, height) = job.scene.camera, job.options.drawn_size
        return job.commands.uniform(
            "render/common/view.wgsl:View",
            position=self.position,
            near=self.near,
            right=right,
            orthographic=self.depth_range is not None,
            up=up,
            nearness_per_metre=-1.0 / self.depth_range if self.depth_range else 0.0,
            forward=(-back[0], -back[1], -back[2]),
            focal=self.focal,
            size=size,
            centre=centre,
            nearest=nearest,
            first_texel=first_texel,
            eye=camera.position,
            eye_focal=0.5 * height / camera.half_extents(width / height)[1],
        )


class View:
    """It lives as long as its renderer, and is aimed anew for each frame.

    Attributes:
        resources: The frame's bindings, the `view` uniform, and the view's own targets.
        scratch: The textures and buffers that it keeps until its size changes.
        sample: How often it has been drawn in this frame before, with another jitter.
        has_depth: False when it shows nothing but sky; it then has no depth and no ids.
    """

    pose: Pose
    color: Texture

    def __init__(
        self, name: str, kind: Literal["camera", "mirror", "shadow"], rasterizer: Rasterizer
    ) -> None:
        self.name, self.kind, self.rasterizer = name, kind, rasterizer
        self.size = (0, 0)
        self.sample = 0
        self.has_depth = False
        self.resources: dict[str, Any] = {}
        self.scratch = Scratch(rasterizer.gpu)

    @property
    def position(self) -> Vector3:
        return self.pose.position

    @property
    def axes(self) -> Array:
        return self.pose.axes

    @property
    def depth(self) -> Texture:
        """r32float metres along the view axis, water included; 1e9 for the sky."""
        depth: Texture = self.resources["depth_map"]
        return depth

    @property
    def blocks(self) -> tuple[int, int]:
        """How many of the 4 × 2 blocks of `common/pixels.wgsl` cover it, across and down."""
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
        jitter: Vector2 = (0.0, 0.0),
        first_texel: int = 0,
    ) -> None:
        """Start the view afresh. `jitter` moves each pixel's sample from its centre."""
        if size != self.size:
            self.scratch = Scratch(self.rasterizer.gpu)
        self.size, self.pose = size, pose
        self.resources = {**job.resources, "view": pose.uniform(job, size, jitter, first_texel)}
        job.aimed.append(self.resources)
        self.has_depth = False

    def splat(
        self,
        job: Job,
        path: str,
        entry: str,
        threads: Threads,
        constants: Constants | None = None,
        /,
        **own: Any,
    ) -> None:
        """From `Feature.splat`: draw shapes with a kernel that uses `common/splat.wgsl`.

        `path` is the kernel's file; the frame's hooks are added. `own` are more bindings.
        """
        self.rasterizer.add((path, *job.hooks), entry, threads, constants or {}, own)

    def shade(
        self,
        job: Job,
        paths: str | tuple[str, ...],
        entry: str,
        pixels: str,
        constants: Constants | None = None,
        source: str = "",
        /,
        **own: Any,
    ) -> None:
        """Run a kernel that uses `common/pixels.wgsl` over one list of pixels.

        `pixels` is "sky", "terrain", "mesh", "tree", "grass", "dry" (all solids in the air),
        "bed" (those under water) or "water". A kernel with generated `source` gets no hooks.
        """
        files = (paths,) if isinstance(paths, str) else paths
        constants = constants or {}
        if not source:
            files += job.hooks
        if "motion_out" in self.resources and pixels in ("terrain", "mesh", "tree", "grass"):
            files += ("render/truth/motion.wgsl",)
            constants = {**constants, "FLOW": True}
        threads: Threads = (8 * self.blocks[0], self.blocks[1])
        if self.has_depth:
            files += ("render/visibility/listed.wgsl",)
            index = int(constants_of("render/visibility/lists.wgsl", "LIST_")[pixels])
            threads = Indirect(self.resources["pixel_counts"], 16 * index)
            own["pixel_list"] = {"index": index}
        kernel = job.gpu.kernel(files, entry, source, **constants)
        job.commands.dispatch(kernel, threads, self.resources, **own)
