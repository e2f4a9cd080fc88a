"""Depth, normals, labels, instances and optical flow."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import DTypeLike

from skyvale.gpu import Buffer
from skyvale.gpu.resources import check_buffer_size
from skyvale.render.frame.plan import Plan
from skyvale.render.frame.pose import Pose
from skyvale.render.frame.view import View
from skyvale.render.frame.world import Job

Output = tuple[Buffer, tuple[int, ...], DTypeLike]  # The arguments of `Commands.read`.

# The channels and type of each output.
TRUTHS = {
    "depth": ((), np.float32),
    "normal": ((3,), np.float32),
    "labels": ((), np.uint8),
    "instances": ((), np.uint32),
    "flow": ((2,), np.float32),
}


def wanted_truths(plan: Plan) -> list[str]:
    return [name for name in plan.options.outputs if name in TRUTHS]


def look_back(job: Job, view: View) -> None:
    """Once the view is aimed: give it the camera from which flow is measured."""
    if "normal" in job.options.outputs:  # The widest of all. Refuse it before anything is drawn.
        check_buffer_size(job.gpu, 12 * math.prod(view.size))
    earlier = Pose.of_camera(job.previous.camera, view.size, job.origin)
    view.uniforms["earlier_view"] = job.vary(earlier.uniform(view.size, job.pose))


def expect_motion(plan: Plan, view: View) -> None:
    """Before the view is resolved: have it store the labels and motion that are wanted."""
    files: tuple[str, ...] = ()
    if {"labels", "instances", "flow"} & {*plan.options.outputs}:
        labels = view.texture("labels", "r32uint")
        view.resources.update(labels_out=labels, stored_labels=labels)
        files += ("render/sensors/aovs/labels.wgsl",)
    if has_flow := "flow" in plan.options.outputs:
        motions = view.texture("motion", "rgba32float")
        view.resources.update(motion_out=motions, motions=motions)
        files += ("render/sensors/aovs/motion.wgsl",)
    view.onward = files, {"FLOW": has_flow}


def write_truths(plan: Plan, view: View) -> dict[str, Output]:
    """The wanted outputs of a view that was drawn without jitter."""
    plan.commands.step("ground truth")
    files = (
        "render/sensors/aovs/write.wgsl",
        *([] if view.has_depth else ["render/sensors/aovs/only_sky.wgsl"]),
    )
    width, height = view.size
    results: dict[str, Output] = {}
    for name in wanted_truths(plan):
        channels, dtype = TRUTHS[name]
        shape = (height, width, *channels)
        size = math.prod(shape) * np.dtype(dtype).itemsize
        target = view.scratch.buffer(("truth", name), size)
        plan.commands.dispatch(
            plan.gpu.kernel(files, f"write_{name}"),
            (width, -(-height // 4) if name == "labels" else height),
            view.resources,
            aov_floats=target,
            aov_words=target,
        )
        results[name] = target, shape, dtype
    return results
