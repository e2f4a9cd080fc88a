"""Ground truth, as AOVs: depth, distance, normals, labels, instances and optical flow."""

from __future__ import annotations

import math

import numpy as np

from skyvale.gpu import Buffer, Scope, Uniform
from skyvale.gpu.resources import check_buffer_size
from skyvale.gpu.scratch import Scratch, Size
from skyvale.render.frame.drawing import Drawing, Output
from skyvale.render.frame.eye import Eye
from skyvale.render.frame.options import Options
from skyvale.render.frame.view import Stage

# The channels and type of each. Its kernel is `write_NAME`, in write.wgsl.
AOVS = {
    "depth": ((), np.float32),
    "distance": ((), np.float32),
    "normal": ((3,), np.float32),
    "labels": ((), np.uint8),
    "instances": ((), np.uint32),
    "flow": ((2,), np.float32),
    "motion": ((3,), np.float32),  # In the world. A mosaic's face has it in place of flow.
}


def wanted_aovs(options: Options) -> tuple[str, ...]:
    return tuple([name for name in options.outputs if name in AOVS])


def motion_sink(scratch: Scratch, size: Size) -> Scope:
    """It has a view's surfaces store how far they have moved, in `motions`."""
    motions = scratch.texture("motion", size, "rgba32float")
    return Scope("render/sensors/aovs/motion.wgsl", FLOW=True, motion_out=motions, motions=motions)


class WriteAovs(Stage):
    """For a view of the picture's size, without jitter.

    Attributes:
        sink: It has the view's surfaces store their labels and motion, if those are wanted.
        earlier_view: The camera from which flow is measured.
    """

    names: tuple[str, ...]
    sink: Scope
    earlier_view: Uniform | Buffer

    @classmethod
    def of(cls, eye: Eye, scratch: Scratch) -> WriteAovs:
        """`scratch` is the view's."""
        names, size = wanted_aovs(eye.options), eye.size
        if "normal" in names:  # The widest of all. Refuse it before anything is drawn.
            check_buffer_size(eye.world.gpu, 12 * math.prod(size))
        sink = Scope()
        if {"labels", "instances", "flow"} & {*names}:
            labels = scratch.texture("labels", size, "r32uint")
            sink = Scope("render/sensors/aovs/labels.wgsl", labels_out=labels, stored_labels=labels)
        if "flow" in names:
            sink |= motion_sink(scratch, size)
        if eye.role.is_face:
            names = tuple(["motion" if name == "flow" else name for name in names])
        return cls(names, sink, eye.earlier_view())

    def record(self, drawing: Drawing) -> None:
        drawing.commands.step("ground truth")
        path = f"render/sensors/aovs/{'write' if drawing.depth else 'only_sky'}.wgsl"
        width, height = drawing.view.size
        for solids in drawing.solids:
            drawing.scope |= solids.ground_truth()
        for name in self.names:
            channels, dtype = AOVS[name]
            shape, item = (height, width, *channels), np.dtype(dtype).itemsize
            target = drawing.view.scratch.buffer(("aov", name), math.prod(shape) * item)
            drawing.run(
                self.sink
                | Scope(path, earlier_view=self.earlier_view, aov_floats=target, aov_words=target),
                f"write_{name}",
                (width, -(-height * item // 4)),  # A thread writes whole words.
                hooked=name == "instances",
            )
            drawing.recording.aovs[name] = Output(target, shape, dtype)
