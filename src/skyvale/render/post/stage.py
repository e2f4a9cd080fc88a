"""The order of the finish."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from skyvale.gpu import Buffer, Gpu, Indirect, Texture
from skyvale.gpu.scratch import Scratch, Size
from skyvale.gpu.wgsl import count_of
from skyvale.render.post.chain import FOLDER, Development
from skyvale.render.post.glow import add_glow
from skyvale.render.post.pyramid import Pyramid
from skyvale.scene.environment import Adjustments, Environment

if TYPE_CHECKING:
    from skyvale.render.frame.plan import Plan

_EDGES = FOLDER + "edges.wgsl"
_EDGE_LISTS = count_of(_EDGES, "LISTS")
_EDGE_COUNTS_BYTES = 16 + 128 * _EDGE_LISTS
# Under one by the error of half floats, so that a colour which 8 bits hold stays flat.
_DITHER_STEPS = 0.88
_UNTOUCHED = Environment(debanding=False)


class Finisher:
    """Turns a frame's linear light into the bytes of its picture."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._scratch = Scratch(gpu)
        self.lists_edges = gpu.profile.runs_both_branches
        self._table: tuple[int, Texture] | None = None

    def apply(self, plan: Plan, color: Texture, size: Size, spare: Callable[[], Texture]) -> Buffer:
        """Rows of sRGB bytes, top first and unpadded: RGB, or straight RGBA if transparent.

        `color` has premultiplied alpha, and is enlarged if it is smaller than `size`. The buffer
        is written again by the next call. `spare` gives a texture like `color` to work in.
        """
        options, commands = plan.options, plan.commands
        environment = _UNTOUCHED if options.debug == "wind" else plan.environment
        development = Development(commands, color, environment, options.transparent)
        self._add_stages(development, environment, plan.resources.get("night_sky"))

        width, height = size
        channels = 4 if options.transparent else 3
        picture = self._scratch.buffer("picture", (width * height + 3) * channels)
        development.resources["picture"] = picture
        development.resources["output"] = {
            "size": size,
            "sharpen": options.sharpen,
            "dither": _DITHER_STEPS * environment.debanding,
        }
        fxaa = options.antialiasing == "fxaa"
        commands.step("tonemap")
        if not fxaa and not options.sharpen and color.size == size:
            development.run(
                development.kernel(
                    "develop.wgsl", "develop_to_bytes", WHOLE_QUADS=_has_whole_quads(size)
                ),
                _quads(size),
            )
            return picture

        display = spare()
        develop = development.kernel("develop.wgsl", "develop")
        development.run(develop, (color.width, -(-color.height // 4)), developed_out=display)
        if color.size != size:
            display, fxaa = self._enlarged(development, display, size, fxaa), False
        self._write_bytes(development, display, fxaa)
        return picture

    def _add_stages(
        self, development: Development, environment: Environment, night_sky: Buffer | None
    ) -> None:
        commands, pyramid = development.commands, Pyramid(development, self._scratch)
        if environment.bloom:
            commands.step("bloom")
            pyramid.add_bloom(environment.bloom)
        if environment.auto_exposure:
            commands.step("exposure")
            pyramid.add_auto_exposure(night_sky)
        if environment.glow:
            commands.step("glow")
            add_glow(development, self._scratch, environment.glow)
        if environment.adjustments:
            self._add_adjustments(development, environment.adjustments)

    def _add_adjustments(self, development: Development, adjustments: Adjustments) -> None:
        table = adjustments.color_correction
        revision = table.revision if table else 0
        if not self._table or self._table[0] != revision:
            texels = next(table.levels()) if table else np.zeros((1, 1, 1, 4))
            texels = texels / 255.0 if texels.dtype == np.uint8 else texels
            volume = Texture(self._gpu, texels.shape[2::-1], "rgba16float", volume=True)
            self._table = revision, volume.write(texels)
        development.constants["CORRECTION_AXES"] = {"2d": 1, "3d": 3}[table.kind] if table else 0
        development.add(
            "adjust.wgsl",
            correction_table=self._table[1],
            adjustments={
                "brightness": adjustments.brightness,
                "contrast": adjustments.contrast,
                "saturation": adjustments.saturation,
            },
        )

    def _enlarged(
        self, development: Development, display: Texture, size: Size, fxaa: bool
    ) -> Texture:
        transparent = development.constants["TRANSPARENT"]
        if fxaa:
            development.commands.step("fxaa")
            smoothed = self._scratch.texture("smoothed", display.size)
            smooth = self._gpu.kernel(_EDGES, "smooth_all", TRANSPARENT=transparent)
            development.run(smooth, display.size, display=display, smoothed_out=smoothed)
            display = smoothed
        development.commands.step("enlarge")
        enlarged = self._scratch.texture("enlarged", size)
        enlarge = self._gpu.kernel(FOLDER + "enlarge.wgsl", "enlarge", TRANSPARENT=transparent)
        development.run(enlarge, size, display=display, enlarged_out=enlarged)
        return enlarged

    def _write_bytes(self, development: Development, display: Texture, fxaa: bool) -> None:
        commands, resources = development.commands, development.resources
        transparent = development.constants["TRANSPARENT"]
        listed = fxaa and self.lists_edges
        # A row's last quad may reach three pixels into the next.
        longest = (display.width + 3) * -(-display.height // _EDGE_LISTS) if listed else 0
        counts = self._scratch.buffer("edge counts", _EDGE_COUNTS_BYTES)
        resources |= {
            "display": display,
            "edge_counts": counts,
            "counted_edges": counts,
            "edge_pixels": self._scratch.buffer("edge pixels", 4 * _EDGE_LISTS * longest),
            "picture_bits": resources["picture"],
        }
        commands.step("fxaa" if fxaa else "sharpen")
        if listed:
            development.run(self._gpu.kernel(_EDGES, "empty_lists"), _EDGE_LISTS)
        in_place = fxaa and not listed
        entry = "smooth_to_bytes" if in_place else "sharpen_to_bytes"
        sharpen = self._gpu.kernel(
            _EDGES,
            entry,
            SMOOTH_IN_PLACE=in_place,
            LIST_EDGES=listed,
            TRANSPARENT=transparent,
            WHOLE_QUADS=_has_whole_quads(display.size),
        )
        development.run(sharpen, _quads(display.size))
        if listed:
            smooth = self._gpu.kernel(_EDGES, "smooth_edges", TRANSPARENT=transparent)
            commands.dispatch(smooth, Indirect(counts), resources)


def _has_whole_quads(size: Size) -> bool:
    return size[0] % 4 == 0


def _quads(size: Size) -> Size:
    """Threads for a kernel that writes four pixels each."""
    return -(-size[0] // 4), size[1]
