"""The GPU's work on a mosaic: emptying it, adding a face to it, and handing it to a view."""

from __future__ import annotations

import math

import numpy as np

from skyvale.gpu import Buffer, Commands, Plan, Scope, Texture, Threads, Uniform, Work
from skyvale.gpu.scratch import Scratch, Size, shrunk
from skyvale.gpu.wgsl import count_of
from skyvale.render.frame.drawing import Drawing, Output
from skyvale.render.frame.view import Stage
from skyvale.render.sensors.aovs import AOVS

FOLDER = "render/sensors/mosaic/"
_METRES = "depth", "distance"
_COMPUTED = *_METRES, "flow"  # The other ground truth is copied from the faces.
_CELL = count_of(FOLDER + "shifts.wgsl", "CELL")


class Canvas(Plan):
    """The memory of a mosaic with ground truth of `size` and light of `drawn_size`."""

    scratch: Scratch
    size: Size
    drawn_size: Size
    aovs: tuple[str, ...]

    def ways(self, size: Size) -> Texture:
        return self.scratch.texture(("ways", size), size, "rgba32float")

    @property
    def means(self) -> Buffer:
        return self.scratch.buffer("means", 8 * math.prod(self.drawn_size))

    @property
    def weights(self) -> Buffer:
        return self.scratch.buffer("weights", 4 * math.prod(self.drawn_size))

    def output(self, name: str) -> Output:
        channels, dtype = AOVS[name]
        shape = *self.size[::-1], *channels
        size = math.prod(shape) * np.dtype(dtype).itemsize
        return Output(self.scratch.buffer(("aov", name), size), shape, dtype)


def _run(commands: Commands, file: str, entry: str, threads: Threads, scope: Scope) -> None:
    scope |= Scope(FOLDER + file)
    commands.dispatch(scope.kernel(commands.gpu, entry), threads, scope)


class Emptying(Work[None]):
    """`camera` is the `CameraOptics` in the camera's own axes."""

    canvas: Canvas
    camera: Uniform

    def record(self, commands: Commands) -> None:
        canvas = self.canvas
        commands.step("mosaic")
        for buffer in canvas.means, canvas.weights, *(canvas.output(n).buffer for n in canvas.aovs):
            commands.clear(buffer)
        for size in sorted({canvas.drawn_size, canvas.size if canvas.aovs else canvas.drawn_size}):
            scope = Scope(camera=self.camera, ways_out=canvas.ways(size))
            _run(commands, "face.wgsl", "find_ways", size, scope)
        for name in (name for name in _METRES if name in canvas.aovs):
            scope = Scope(ways=canvas.ways(canvas.size), truth_words=canvas.output(name).buffer)
            _run(commands, "truth.wgsl", "empty_metres", canvas.size, scope)


class Adding(Work[None]):
    """Takes in a face that has just been drawn.

    Attributes:
        uniforms: Those of face.wgsl, shifts.wgsl and truth.wgsl.
        aovs: The face's ground truth, by name.
        shifts: The memory of shifts.wgsl, if the face moves or is orthographic.
        picks: Whether this instant has the middle of any row's exposure.
    """

    canvas: Canvas
    size: Size
    uniforms: Scope
    light: Texture
    aovs: tuple[tuple[str, Buffer], ...]
    shifts: Scratch | None
    moves: bool
    picks: bool
    most_taps: float

    def record(self, commands: Commands) -> None:
        canvas, aovs = self.canvas, dict(self.aovs)
        commands.step("mosaic")
        scope = self.uniforms | Scope(MOVES=self.moves)
        if aovs:  # Without motions, kernels still bind some, and do not read them.
            depths = aovs["depth"]
            scope |= Scope(face_depths=depths, face_motions=aovs.get("motion", depths))
        searching = self._find_shifts(commands, self.shifts, scope) if self.shifts else scope
        light = Scope(
            MOST_TAPS=self.most_taps,
            ways=canvas.ways(canvas.drawn_size),
            face_light=self.light,
            linear_clamp=commands.gpu.sampler(),
            means=canvas.means,
            weights=canvas.weights,
        )
        _run(commands, "light.wgsl", "add_light", canvas.drawn_size, searching | light)
        if canvas.aovs and self.picks:
            picks = canvas.scratch.texture("picks", canvas.size, "rgba32uint")
            truth = Scope(ways=canvas.ways(canvas.size), picks=picks, picks_out=picks)
            _run(commands, "truth.wgsl", "pick", canvas.size, searching | truth)
            for name in canvas.aovs:
                self._pick(commands, name, scope | truth, aovs)

    def _find_shifts(self, commands: Commands, scratch: Scratch, scope: Scope) -> Scope:
        cells = shrunk(self.size, _CELL)
        written = {
            "shifts": scratch.texture("shifts", self.size, "rgba32float"),
            "fastest": scratch.buffer("fastest", 8 * math.prod(cells)),
            "passers": scratch.buffer("passers", 4 * math.prod(cells)),
        }
        scope |= Scope(FOLDER + "shifts.wgsl", **written)
        scope |= Scope(**{f"{name}_out": each for name, each in written.items()})
        _run(commands, "shifts.wgsl", "find_shifts", self.size, scope)
        if self.moves:
            commands.clear(scratch.buffer("passers", 4 * math.prod(cells)))
            _run(commands, "shifts.wgsl", "offer_fastest", cells, scope)
        return scope

    def _pick(self, commands: Commands, name: str, scope: Scope, aovs: dict[str, Buffer]) -> None:
        (width, height), (target, shape, dtype) = self.canvas.size, self.canvas.output(name)
        scope |= Scope(truth_words=target)
        if name in _COMPUTED:
            _run(commands, "truth.wgsl", f"pick_{name}", (width, height), scope)
            return
        scope |= Scope(face_words=aovs[name], copying={"words": math.prod(shape[2:])})
        if np.dtype(dtype).itemsize == 1:
            _run(commands, "truth.wgsl", "pick_bytes", (width, -(-height // 4)), scope)
        else:
            _run(commands, "truth.wgsl", "pick_words", (width, height), scope)


class KeepLight(Stage):
    """Ends a face's view, in place of the lens and post-processing."""

    def record(self, drawing: Drawing) -> None:
        drawing.recording.linear = drawing.color


class Assembled(Stage):
    """Gives a view the whole mosaic, with those of its `outputs` that were asked for.

    `focuses_by` names the ground truth that a lens takes for depth, if there is a lens.
    """

    canvas: Canvas
    camera: Uniform
    outputs: tuple[str, ...]
    focuses_by: str | None

    def record(self, drawing: Drawing) -> None:
        canvas, commands, view = self.canvas, drawing.commands, drawing.view
        commands.step("mosaic")
        scope = Scope(means=canvas.means, weights=canvas.weights, light_out=drawing.color)
        _run(commands, "light.wgsl", "finish_light", view.size, scope)
        if self.focuses_by:
            drawing.depth, metres = view.depth, canvas.output(self.focuses_by).buffer
            scope = Scope(camera=self.camera, face_depths=metres, depth_out=view.depth)
            _run(commands, "truth.wgsl", "finish_depth", view.size, scope)
        drawing.recording.aovs.update({name: canvas.output(name) for name in self.outputs})
