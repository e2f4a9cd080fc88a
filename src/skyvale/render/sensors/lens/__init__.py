"""What a camera's lens does to the linear light of its view."""

from __future__ import annotations

from skyvale.render.frame.eye import Eye
from skyvale.render.frame.view import Stage
from skyvale.render.sensors.lens.depth_of_field import DepthOfField, NearestDepth
from skyvale.render.sensors.lens.vignetting import Vignetting


def lens_stages(eye: Eye, samples: int) -> tuple[list[Stage], list[Stage]]:
    """Those for each of the view's samples, and those for the whole picture, in order."""
    each_sample: list[Stage] = []
    after: list[Stage] = []
    if blur := DepthOfField.of(eye):
        after.append(blur)
        if samples > 1:
            each_sample.append(NearestDepth())
    if vignetting := Vignetting.of(eye):
        after.append(vignetting)
    return each_sample, after
