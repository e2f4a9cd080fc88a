"""A finished frame, and in this folder all that the features share while one is made."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from skyvale.core.errors import SkyvaleError
from skyvale.core.files import FileName, checked_path
from skyvale.core.settings import Array
from skyvale.formats.images.png import png_bytes
from skyvale.formats.images.writing import LIGHT_SUFFIXES, save_image
from skyvale.gpu import Readback
from skyvale.render.frame.seen import SeenObject
from skyvale.scene.camera import Camera
from skyvale.world.ecology import Things

Check = Callable[[], None]  # It raises what the GPU found wrong.


class Pending(NamedTuple):
    """A camera's "picture" and other arrays, on their way from the GPU."""

    arrays: dict[str, Readback]
    checks: list[Check]


class Frame:
    """One picture. Its arrays have the top row first, and stay right after later frames.

    Attributes:
        time: The seconds that it was drawn for.
        camera: A copy of the camera that it was drawn with.
        passes: The names of the passes that ran, in order.
        python_seconds: How long Python took to record them, before wgpu and the driver took over.
    """

    def __init__(
        self,
        time: float,
        camera: Camera,
        passes: tuple[str, ...],
        python_seconds: float,
        pending: Pending,
        label_names: Callable[[], tuple[str, ...]],
    ) -> None:
        self.time, self.camera, self.passes = time, camera, passes
        self.python_seconds = python_seconds
        self._results, self._checks = pending
        self._label_names = label_names
        self._objects: tuple[SeenObject, ...] | None = None
        self._far_things: dict[int, Things] = {}  # By the id of each tile's first.
        self._looks_ahead = False  # Whether flow is measured from a later moment.

    @property
    def rgb(self) -> Array:
        """The finished picture: height × width × 3 uint8, sRGB."""
        return self._read("picture")[..., :3]

    @property
    def rgba(self) -> Array:
        """The picture with straight alpha, which is 255 unless the renderer is `transparent`."""
        picture = self._read("picture")
        if picture.shape[2] == 4:
            return picture
        return np.pad(picture, ((0, 0), (0, 0), (0, 1)), constant_values=255)

    @cached_property
    def linear(self) -> Array:
        """Height × width × 4 float32: light after the lens, before bloom, exposure and tone map.

        Alpha is premultiplied. With a `render_scale` it has the size that was drawn.
        """
        return self._read("linear").astype(np.float32)

    @property
    def depth(self) -> Array:
        """Height × width float32: metres along the view axis, and infinite for the sky.

        It is negative for what a fisheye or a panorama shows behind the camera.
        """
        return self._read("depth")

    @property
    def distance(self) -> Array:
        """Height × width float32: metres along each pixel's ray, and infinite for the sky."""
        return self._read("distance")

    @property
    def normal(self) -> Array:
        """Height × width × 3 float32: shading normals in the world, and zero for the sky."""
        return self._read("normal")

    @property
    def labels(self) -> Array:
        """Height × width uint8: indices into `label_names`."""
        return self._read("labels")

    @cached_property
    def label_names(self) -> tuple[str, ...]:
        """The name of each class in `labels`, with those of its scene's own species and layers."""
        return self._label_names()

    @property
    def instances(self) -> Array:
        """Height × width uint32: which countable thing a pixel shows, or 0.

        Models and other meshes count from 1, with each copy; `scene.trees` count from 2²⁴. The
        biome's `Stones` lie from 2²³ to just below that, and the trees beyond `scene.trees` from
        2²⁵ on, each with a number that stays the same.
        """
        return self._read("instances")

    @property
    def flow(self) -> Array:
        """Height × width × 2 float32: pixels right and down that each point has moved.

        It is measured from the `previous` of `Renderer.render`, or from the frame before in
        `Renderer.frames`, and holds the wind's motion as well as the camera's.
        """
        return self._read("flow")

    @property
    def backward_flow(self) -> Array:
        """Pixels right and down to where each point was in the earlier picture. It is `-flow`."""
        if self._looks_ahead:
            raise SkyvaleError("this frame's `previous` is later, so it has only forward_flow")
        return -self.flow

    @property
    def forward_flow(self) -> Array:
        """Pixels right and down to where each point will be, as in a data set's files.

        Draw the frame with the later `Moment` as `previous`.
        """
        if not self._looks_ahead:
            raise SkyvaleError("forward_flow needs a frame drawn with a later Moment as `previous`")
        return -self.flow

    @property
    def objects(self) -> tuple[SeenObject, ...]:
        """The models and other meshes that show, in the order of their numbers in `instances`."""
        if self._objects is None:
            raise SkyvaleError("this frame has no objects; ask for Renderer(outputs=('objects',))")
        return self._objects

    def save(self, path: FileName) -> None:
        """Write the picture as .png, .jpg or .webp, or its linear light as .exr or .hdr."""
        linear = checked_path("path", path).suffix.lower() in LIGHT_SUFFIXES
        picture = self._read("picture")
        save_image(path, self.linear[..., : picture.shape[2]] if linear else picture)

    def wait(self) -> Frame:
        """Wait until the picture is in memory, and raise what went wrong in drawing it."""
        self._read("picture")
        return self

    def _repr_png_(self) -> bytes:
        return png_bytes(self._read("picture"))

    def _read(self, name: str) -> Array:
        if name not in self._results:
            raise SkyvaleError(f"this frame has no {name}; ask for Renderer(outputs=('{name}',))")
        array = self._results[name].get()
        for check in self._checks:
            check()
        self._checks = []
        return array
