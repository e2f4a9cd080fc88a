"""Depth, normals, labels, instances and optical flow."""

from __future__ import annotations

import math

import numpy as np

from skyvale.gpu import Readback
from skyvale.gpu.wgsl import constants_of
from skyvale.render.job import Job
from skyvale.render.view import Pose, View

# The channels and type of each output.
TRUTHS = {
    "depth": ((), np.float32),
    "normal": ((3,), np.float32),
    "labels": ((), np.uint8),
    "instances": ((), np.uint32),
    "flow": ((2,), np.float32),
}


def label_names() -> tuple[str, ...]:
    """The name of each class in `frame.labels`, by its number."""
    numbers = constants_of("render/common/surface.wgsl", "LABEL_")
    return tuple(sorted(numbers, key=numbers.__getitem__))


def wanted_truths(job: Job) -> list[str]:
    return [name for name in job.options.outputs if name in TRUTHS]


def expect_motion(job: Job, view: View) -> None:
    """Before the view is resolved: have its features store their motion, if flow is wanted."""
    if "flow" in job.options.outputs:
        motions = view.texture("motion", "rgba32float")
        view.resources.update(motion_out=motions, motions=motions)


def read_truths(job: Job, view: View) -> dict[str, Readback]:
    """The wanted outputs of a view that was drawn without jitter."""
    job.commands.step("ground truth")
    files = ("render/truth/truth.wgsl", *([] if view.has_depth else ["render/truth/nothing.wgsl"]))
    earlier = Pose.of_camera(job.previous.camera, view.size).uniform(job, view.size)
    width, height = view.size
    results = {}
    for name in wanted_truths(job):
        channels, dtype = TRUTHS[name]
        shape = (height, width, *channels)
        size = math.prod(shape) * np.dtype(dtype).itemsize
        target = view.scratch.buffer(("truth", name), size)
        job.commands.dispatch(
            job.gpu.kernel(files, f"write_{name}"),
            (width, -(-height // 4) if name == "labels" else height),
            view.resources,
            truth_floats=target,
            truth_words=target,
            earlier_view=earlier,
        )
        results[name] = job.commands.read(target, shape, dtype)
    return results
